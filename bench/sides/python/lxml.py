# mypy: disable-error-code="import-not-found, import-untyped"
import threading
from typing import Any

from lxml import etree

from . import EXPRESSIONS, Page, absolute, soup_with

_HREFS = etree.XPath("//a/@href", smart_strings=False)
_LINKS = etree.XPath("//a/@href | //area/@href", smart_strings=False)
_EXPRESSIONS = [etree.XPath(text, smart_strings=False) for text in EXPRESSIONS]


class _Parsers(threading.local):
    """A parser is reused, and serves one thread at a time."""

    def __init__(self) -> None:
        self.tree = etree.HTMLParser(encoding="utf-8", collect_ids=False, huge_tree=True)


class _Target:
    """It has no tokenizer of its own to call; a target gets the events without a tree."""

    def start(self, tag: str, attributes: object) -> None:
        pass

    def end(self, tag: str) -> None:
        pass

    def data(self, data: str) -> None:
        pass

    def close(self) -> None:
        pass


_PARSERS = _Parsers()
_EVENTS = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Target())


def _source(page: Page) -> Page:
    """It refuses a `str` that has an XML declaration."""
    return page.encode() if page[:5] == "<?xml" and isinstance(page, str) else page


def tokenize(page: Page) -> None:
    etree.fromstring(_source(page), _EVENTS)


def start_tags(page: str) -> list[str]:
    return [element.tag for element in parse(page).iter(etree.Element)]


def parse(page: Page) -> Any:
    return etree.fromstring(_source(page), _PARSERS.tree)


def count_elements(root: Any) -> int:
    return sum(1 for _ in root.iter(etree.Element))


def serialize(root: Any) -> Any:
    return etree.tostring(root, method="html", encoding=str)


def select(page: Page) -> Any:
    return _HREFS(parse(page))


def xpath(root: Any) -> list[Any]:
    return [expression(root) for expression in _EXPRESSIONS]


def links(page: Page) -> Any:
    return [absolute(link) for link in _LINKS(parse(page))]


def text_content(page: Page) -> Any:
    return etree.tostring(parse(page), method="text", encoding=str)


def soup(page: Page) -> Any:
    return soup_with("lxml", page)
