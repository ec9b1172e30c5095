"""Reads HTML as the WHATWG standard says, and shows the markup as written."""

from typing import Any

from tagwise._core import (
    KERNEL,
    RAWTEXT_ELEMENTS,
    RCDATA_ELEMENTS,
    Document,
    Error,
    LimitError,
    Node,
    ParseError,
    Selector,
    SelectorError,
    Token,
    Tokenizer,
    __version__,
    decode,
    escape,
    parse,
    parse_fragment,
    tokenize,
)

__all__ = [
    "KERNEL",
    "RAWTEXT_ELEMENTS",
    "RCDATA_ELEMENTS",
    "Document",
    "Error",
    "HTMLParser",
    "LimitError",
    "Node",
    "ParseError",
    "Selector",
    "SelectorError",
    "Token",
    "Tokenizer",
    "__version__",
    "decode",
    "escape",
    "parse",
    "parse_fragment",
    "tokenize",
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


def _restore_document(
    source: str | bytes, context: str | None, options: dict[str, Any]
) -> Document:
    """What the pickle of a Document calls."""
    if context is None:
        return parse(source, **options)
    return parse_fragment(source, context, **options)
