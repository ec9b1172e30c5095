"""Reads HTML as the WHATWG standard says, and shows the markup as written."""

from tagwise._core import (
    KERNEL,
    Document,
    Error,
    LimitError,
    Node,
    Selector,
    SelectorError,
    __version__,
    parse,
    parse_fragment,
)

__all__ = [
    "KERNEL",
    "Document",
    "Error",
    "LimitError",
    "Node",
    "Selector",
    "SelectorError",
    "__version__",
    "parse",
    "parse_fragment",
]
