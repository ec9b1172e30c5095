# mypy: disable-error-code="import-not-found, import-untyped"
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from . import Page, absolute

_WITHOUT_EVENTS = LexborDocumentOptions.WO_EVENTS.value


def parse(page: Page) -> Any:
    return LexborHTMLParser(page, options=_WITHOUT_EVENTS)


def count_elements(document: Any) -> int:
    return len(document.css("*"))


def serialize(document: Any) -> Any:
    return document.html


def select(page: Page) -> list[str]:
    return [link.attrs["href"] for link in parse(page).css("a[href]")]


def links(page: Page) -> Any:
    return [absolute(link.attrs["href"]) for link in parse(page).css("a[href], area[href]")]


def text_content(page: Page) -> Any:
    return parse(page).root.text_lexbor()
