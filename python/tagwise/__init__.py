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
    "HTMLParser",
    "LimitError",
    "Node",
    "Selector",
    "SelectorError",
    "__version__",
    "parse",
    "parse_fragment",
]

TYPE_CHECKING = False  # type checkers go by the name, and `typing` is slow to import too
if TYPE_CHECKING:
    from tagwise.html_parser import HTMLParser
else:

    def __getattr__(name: str) -> object:
        """Loads HTMLParser on first use, since its base class takes long to import."""
        if name != "HTMLParser":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tagwise.html_parser import HTMLParser

        globals()[name] = HTMLParser
        return HTMLParser
