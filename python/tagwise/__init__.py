"""Reads HTML as the WHATWG standard says, and shows the markup as written."""

# ruff: noqa: F403, F405  (__all__ lists the names that come from _core, and mypy checks them)

from tagwise._core import *
from tagwise._core import __version__

__all__ = [
    "KERNEL",
    "RAWTEXT_ELEMENTS",
    "RCDATA_ELEMENTS",
    "Document",
    "ElementEdit",
    "Error",
    "Finding",
    "HTMLParser",
    "LimitError",
    "LintRule",
    "Node",
    "ParseError",
    "RelatedPlace",
    "RewriteError",
    "RewriteWarning",
    "Rewriter",
    "Selector",
    "SelectorError",
    "Table",
    "TextEdit",
    "Token",
    "Tokenizer",
    "TraceStep",
    "__version__",
    "decode",
    "escape",
    "lint",
    "lint_rules",
    "parse",
    "parse_fragment",
    "rewrite",
    "tables",
    "tokenize",
    "trace",
]

TYPE_CHECKING = False  # type checkers go by the name, and `typing` is slow to import too
if TYPE_CHECKING:
    from typing import Any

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
    source: str | bytes, context: str | None, options: "dict[str, Any]"
) -> Document:
    """Pickles name this function. It only parses, so loading one trusts nothing in it."""
    if context is None:
        return parse(source, **options)
    return parse_fragment(source, context, **options)


def _reduce_document(
    source: str | bytes | Document, context: str | None, options: "dict[str, Any]"
) -> tuple[object, ...]:
    """An edited document is stored as its markup, provided that this reads back the same."""
    if isinstance(source, Document):
        source = source.html
        if _restore_document(source, context, options).html != source:
            raise ValueError(
                "the edited document cannot be pickled, since its markup would read back as "
                "another tree"
            )
    return _restore_document, (source, context, options)
