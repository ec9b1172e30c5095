"""The URL parser with Python's libraries behind its hooks."""

import json
import os
import subprocess

import pytest
import tagwise
from tagwise._core import _resolve_links
from tagwise.spark import extract_page


def test_every_case_of_web_platform_tests(conformance):
    cases = json.loads((conformance / "url/urltestdata.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if isinstance(case, dict)]
    assert len(cases) > 800
    for case in cases:
        urls = _resolve_links(case["base"] or "", None, "utf-8", (case["input"],))
        assert urls == [case.get("href")], case


def test_a_failure_of_the_host_library_is_raised(monkeypatch):
    monkeypatch.setattr("tagwise._idna.domain_to_ascii", lambda domain: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        extract_page("<meta charset=utf-8><a href=//é.example>".encode(), "https://example.org/")


def test_without_an_address_only_absolute_links_resolve():
    links = extract_page(b"<a href=a></a><a href=HTTP://h></a>", "no address").links
    assert [link[0] for link in links] == [None, "http://h/"]


def test_a_long_base_is_refused():
    with pytest.raises(tagwise.LimitError, match="4096"):
        extract_page(b"<base href=" + b"b" * 4097 + b">", "https://example.org/")


def resolve_everywhere(page):
    """The link of a page's one cell: from `select`, from `tables` in Python, and from the crawl."""
    base = "https://example.org/"
    command = [os.environ["TAGWISE"], "select", "a", "--attr", "href", "--base", base]
    selected = subprocess.run(command, input=page, capture_output=True, check=True).stdout
    in_table = tagwise.tables(page, base=base)[0].links[0][0]
    return selected.decode().rstrip("\n"), in_table, extract_page(page, base).links[0][0]


def page_with(link, encoding="utf-8"):
    page = f"<meta charset={encoding}><table><td><a href='{link}'>x</a></table>"
    return page.encode("ascii", "xmlcharrefreplace")


@pytest.mark.parametrize(
    ("encoding", "link", "expected"),
    [
        ("windows-1252", "//h/é?é€#é", "https://h/%C3%A9?%E9%80#%C3%A9"),
        ("shift_jis", "//h/?≡ ‽", "https://h/?%81%DF%20%26%238253%3B"),
        ("iso-2022-jp", "//h/?¥", "https://h/?%1B(J\\%1B(B"),
        ("iso-2022-jp", "//h/?Γ", "https://h/?%1B$B&%23%1B(B"),
        ("windows-1252", "wss://h/?é", "wss://h/?%C3%A9"),
        ("windows-1252", "app://h/?é", "app://h/?%C3%A9"),
    ],
)
def test_a_query_is_in_the_encoding_of_its_page(encoding, link, expected):
    assert resolve_everywhere(page_with(link, encoding)) == (expected,) * 3


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("Faß.example", "xn--fa-hia.example"),
        ("☕.example", "xn--53h.example"),
        ("-é_.ab--c..example", "xn---_-bja.ab--c..example"),
        ("é.XN--fhre-loa", "xn--9ca.xn--fhre-loa"),
        ("é." + "a" * 300, "xn--9ca." + "a" * 300),
        ("é" + "a" * 1023, None),
        ("é.xn--8i7caa", None),
        ("\u05d0.example", "xn--4db.example"),
        ("\u05d0a.example", None),
        ("\u05d0.1a", None),
        ("a\u200db.example", None),
        ("\u0301a.example", None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_icu_and_idna_agree_on_hosts(host, expected):
    url = expected and f"https://{expected}/"
    assert resolve_everywhere(page_with(f"//{host}")) == (url or f"//{host}",) * 2 + (url,)
