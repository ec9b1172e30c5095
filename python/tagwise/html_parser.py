"""A faster base class for programs written for html.parser.HTMLParser."""

import copy
import html.parser
from typing import Any

from tagwise._core import _EventReader

__all__ = ["HTMLParser"]

_Standard = html.parser.HTMLParser

# The steps of the standard library's own scanner, which tagwise's never takes.
_SCANNER_STEPS = frozenset(
    name
    for name in dir(_Standard)
    if name.startswith("parse_") or name in ("check_for_whole_start_tag", "goahead", "updatepos")
)
_READER = "_HTMLParser__reader"


class _ReaderAttribute:
    """An attribute of a parser whose value its reader keeps."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, parser: object, owner: type | None = None) -> Any:
        return self if parser is None else getattr(getattr(parser, _READER), self.name)

    def __set__(self, parser: object, value: object) -> None:
        if not hasattr(parser, _READER):  # a subclass may set it before calling __init__()
            setattr(parser, _READER, _EventReader())
        setattr(getattr(parser, _READER), self.name, value)


class HTMLParser(html.parser.HTMLParser):
    """Calls its handle_* methods for the markup that it is fed, as html.parser.HTMLParser does.

    >>> class Links(HTMLParser):
    ...     def handle_starttag(self, tag, attrs):
    ...         print(self.getpos(), tag, attrs)
    >>> Links().feed('Tides:\\n<A href="?day=1&amp;port=2" download>')
    (2, 0) a [('href', '?day=1&port=2'), ('download', None)]
    """

    # The lists of Python 3.15, whatever version is running. Some stubs call them final.
    CDATA_CONTENT_ELEMENTS: Any = (  # type: ignore[misc]
        ("script", "style", "xmp", "iframe", "noembed", "noframes")
    )
    RCDATA_CONTENT_ELEMENTS: Any = ("textarea", "title")  # type: ignore[misc]
    scripting = False

    rawdata: Any = _ReaderAttribute()
    lineno: Any = _ReaderAttribute()
    offset: Any = _ReaderAttribute()
    lasttag: Any = _ReaderAttribute()
    cdata_elem: Any = _ReaderAttribute()

    # A class written for the standard library may call its feed() by name, and that needs the
    # standard reset() and close() to go with it.
    __has_standard_ancestor = False
    __reader: _EventReader

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.__has_standard_ancestor = any(
            issubclass(base, _Standard) and not issubclass(base, HTMLParser)
            for base in cls.__mro__
            if base is not _Standard
        )
        if any(getattr(cls, step) is not getattr(HTMLParser, step) for step in _SCANNER_STEPS):
            _use_standard_scanner(cls)

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs = convert_charrefs
        self.scripting = scripting
        self.reset()

    def reset(self) -> None:
        """Starts another document. From a callback, it also ends the feed() in progress."""
        abandoned = getattr(self, _READER, None)
        if abandoned is not None:
            abandoned.rawdata = ""
        self.__reader = _EventReader()
        if self.__has_standard_ancestor:
            super().reset()

    def feed(self, data: str) -> None:
        """Reads more text, cut anywhere. From a callback, it is read after all fed so far."""
        self.__reader.feed(self, data)

    def close(self) -> None:
        """Reports what was held back in case more followed."""
        if self.__has_standard_ancestor:
            super().close()
        else:
            self.__reader.close(self)

    def goahead(self, end: bool) -> None:
        """Reads `rawdata`. The standard library's feed() and close() end here."""
        if end:
            self.__reader.close(self)
        else:
            self.__reader.feed(self, "")

    def getpos(self) -> tuple[int, int]:
        """The line, from 1, and the column, from 0, at which the current event starts."""
        return self.__reader.getpos()

    def get_starttag_text(self) -> str | None:
        """The latest start tag as it was written."""
        return self.__reader.starttag_text

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Reads all up to the end tag of `elem` as text, with references if it is `escapable`."""
        self.__reader.cdata_elem = elem.lower()
        self.__reader.is_escapable = bool(escapable)

    def clear_cdata_mode(self) -> None:
        """Goes back to reading markup."""
        self.__reader.cdata_elem = None

    def __enter_element(self, tag: str) -> None:
        """The reader calls this after a start tag whose content may be text."""
        if (
            tag in self.CDATA_CONTENT_ELEMENTS
            or tag == "plaintext"
            or (tag == "noscript" and self.scripting)
        ):
            self.set_cdata_mode(tag)
        elif tag in self.RCDATA_CONTENT_ELEMENTS:
            self.set_cdata_mode(tag)  # an override written for an older Python takes no keyword
            self.__reader.is_escapable = True

    def __setstate__(self, state: Any) -> None:
        """Restores as usual, but gives even a shallow copy its own place in the input."""
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(self).update(attributes or {})
        for name, value in slots.items():
            setattr(self, name, value)
        if hasattr(self, _READER):
            self.__reader = copy.copy(self.__reader)


_EventReader.note_defaults(HTMLParser)


class _StandardScanner(HTMLParser):
    """Undoes HTMLParser, for a subclass that changes how the standard library scans."""


for _name, _value in vars(HTMLParser).items():
    if isinstance(_value, _ReaderAttribute):
        setattr(_StandardScanner, _name, None)
    elif hasattr(_Standard, _name) and (_name == "__init__" or not _name.startswith("_")):
        setattr(_StandardScanner, _name, getattr(_Standard, _name))


def _use_standard_scanner(cls: type) -> None:
    if not issubclass(cls, _StandardScanner):
        bases = tuple(_StandardScanner if base is HTMLParser else base for base in cls.__bases__)
        cls.__bases__ = bases if _StandardScanner in bases else (*bases, _StandardScanner)
