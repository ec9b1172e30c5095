"""The URL parser with Python's libraries behind its hooks."""

import json

import pytest
import tagwise
from tagwise._core import _link_resolver
from tagwise.spark import extract_page


def test_every_case_of_web_platform_tests(conformance):
    cases = json.loads((conformance / "url/urltestdata.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if isinstance(case, dict)]
    assert len(cases) > 800
    for case in cases:
        resolve = _link_resolver(case["base"] or "", None, "utf-8")
        assert resolve(case["input"]) == case.get("href"), case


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
