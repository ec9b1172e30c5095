"""tagwise tree and trace."""

import random

import pytest


def test_the_outline_marks_what_the_parser_added(tagwise):
    html = (
        "<!DOCTYPE html>\n<b id=x><p>a</b> <!--c--></p>\n"
        "<table>b</table><template><svg/></template>"
    )
    assert tagwise("tree", input=html).out.splitlines() == [
        "           #document",
        "    1:1    ├─ <!DOCTYPE html>",
        "           └─ html  (implied)",
        "              ├─ head  (implied)",
        "              └─ body  (implied)",
        '    2:1          ├─ b id="x"',
        "    2:9          ├─ p",
        '    2:1          │  ├─ b id="x"  (a copy)',
        '    2:12         │  │  └─ "a"',
        '    2:17         │  ├─ " "',
        "    2:18         │  └─ <!--c-->",
        r'    2:30         ├─ "\nb"',
        "    3:1          ├─ table",
        "    3:17         └─ template",
        "                    └─ #contents",
        "    3:27               └─ svg  (SVG)",
    ]


def test_the_outline_hides_indentation_unless_asked(tagwise):
    arguments = ["tree", "--fragment", "ul"]
    html = "\n  <li></li>\n"
    assert tagwise(*arguments, input=html).out == "           #fragment\n    2:3    └─ li\n"
    assert r'├─ "\n  "' in tagwise(*arguments, "--keep-blank", input=html).out


def test_a_deep_outline_stays_narrow(tagwise):
    lines = tagwise("tree", input="<div>" * 20_000).out.splitlines()
    assert lines[-1].endswith("[depth 20002] div")
    assert max(map(len, lines)) < 200


def test_html5lib_and_html(tagwise):
    html = "<td b=1 a=2>x<template>y"
    assert tagwise("tree", "--fragment", "tr", "--format", "html5lib", input=html).out == (
        '| <td>\n|   a="2"\n|   b="1"\n|   "x"\n|   <template>\n|     content\n|       "y"\n'
    )
    assert tagwise("tree", "--format", "html", input="<p>a<p>&lt;").out == (
        "<html><head></head><body><p>a</p><p>&lt;</p></body></html>"
    )
    scripted = tagwise("tree", "--format", "html5lib", "--scripting", input="<noscript><b>").out
    assert '"<b>"' in scripted


def test_html_reads_back_whatever_the_page_declares(tagwise):
    once = tagwise("tree", "--format", "html", input=b"<meta charset=latin1>caf\xe9").stdout
    assert once.startswith(b"\xef\xbb\xbf<html>")
    assert "café".encode() in once
    assert tagwise("tree", "--format", "html", input=once).stdout == once


def test_json(tagwise):
    document = tagwise("tree", "--format", "json", input="<!doctype html>\n<p a=1>x<?t d>").json()
    assert (document["type"], document["mode"]) == ("document", "no-quirks")
    doctype, html = document["children"]
    assert (doctype["type"], doctype["name"], doctype["public_id"]) == ("doctype", "html", "")
    assert html["implied"]
    text = {"type": "text", "data": "x"}
    instruction = {"type": "processing-instruction", "name": "t", "data": "d"}
    assert html["children"][1]["children"] == [
        {
            "type": "element",
            "name": "p",
            "namespace": "html",
            "attributes": {"a": "1"},
            "implied": False,
            "line": 2,
            "column": 1,
            "start": 16,
            "end": 30,
            "children": [
                {**text, "line": 2, "column": 8, "start": 23, "end": 24},
                {**instruction, "line": 2, "column": 9, "start": 24, "end": 30},
            ],
        }
    ]


def soup(seed, count):
    names = "a b p li table tr td select option svg math template body head form h1 h2 br col"
    parts = [form.format(name) for name in names.split() for form in ("<{}>", "</{}>", "<{}/>")]
    parts += ["é😀" * 20, "\r\n", " ", "\0", "<!doctype x>", "<image>", "<pre>\n", "<frameset>"]
    return "".join(random.Random(seed).choices(parts, k=count))


def test_positions_are_right_when_nodes_are_out_of_order(tagwise):
    source = "".join(f"<table><td>é\r\n{'😀' * i}</td><b>moved</table></b>" for i in range(150))
    nodes = [tagwise("tree", "--format", "json", input=source).json()]
    for node in nodes:
        nodes += node.get("children", [])
    encoded = source.encode()
    assert len(nodes) > 1000
    for node in nodes[1:]:
        lines = encoded[: node["start"]].decode().split("\r\n")
        assert (node["line"], node["column"]) == (len(lines), len(lines[-1]) + 1)


# ---- trace ----


@pytest.fixture
def steps(tagwise):
    def run(html, *options):
        return tagwise("trace", "--format", "jsonl", *options, input=html).json_lines()

    return run


def test_the_trace_shows_the_stack_after_each_token(tagwise):
    assert tagwise("trace", input="<ul><li>first<li>second</ul>").out.splitlines() == [
        " line:col  token                     open elements after it",
        "    1:1    <ul>                      html > body > ul",
        "             - chose quirks mode (the rules for old pages): no <!DOCTYPE html> came first",
        "             - opened an implied <html>, which every page has",
        "             - opened an implied <head>, which every page has",
        "             - closed <head>, because <ul> belongs after it",
        "             - opened an implied <body>, which every page has",
        "    1:5    <li>                      html > body > ul > li",
        '    1:9    "first"                   html > body > ul > li',
        "    1:14   <li>                      html > body > ul > li",
        "             - closed <li>, because a sibling <li> began",
        '    1:18   "second"                  html > body > ul > li',
        "    1:24   </ul>                     html > body",
        "             - closed <li> too, because it was still open inside <ul>",
        "    1:29   (end of input)            (none)",
    ]


def test_the_trace_keeps_its_columns(tagwise):
    lines = tagwise("trace", "--fragment", "p", input="表" * 20 + "<i>" * 14).out.splitlines()
    assert lines[1] == f'    1:1    "{"表" * 11}…  html'
    assert "  (3 more) > i > " in tagwise("trace", input="<i>" * 13).out


def test_trace_jsonl(steps):
    assert steps("<td>", "--fragment", "tbody")[0] == {
        "token": "<start-tag td>",
        "line": 1,
        "column": 1,
        "mode": "in cell",
        "stack": ["html", "tr", "td"],
        "notes": ["opened an implied <tr>, which the table needs around <td>"],
    }


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Measurement <b>stopped</b></p>", []),
        (
            "<p>Measurement <b><i>stopped</b></i>",
            [
                "closed <i> too, because it was still open inside <b>",
                "</i> closes nothing, but without it later text would have reopened <i>",
                "closed <p>, which was left open at the end",
            ],
        ),
        ("<p>text</span></p>", ["ignored </span>: no <span> is open"]),
        ("<span><p></span></p></span>", ["ignored </span>: an open <span> cannot be closed"]),
        ("<br>", ["kept <br> off the stack: it is void"]),
        ("</br>", ["read </br> as <br>", "kept <br> off the stack"]),
        ("<image>", ["read <image> as <img>", "kept <img> off the stack"]),
        ("<svg/>", ["kept <svg> off the stack: in SVG and MathML"]),
        ("<div/></div>", ["left <div> open"]),
        ("</p>", ["opened an implied <p>, so that </p> has something to close"]),
        ("<p><div></div>", ["closed <p>, because <div> cannot go inside it"]),
        ("<p><b></p>x</b>", ["closed <b> too", "reopened <b> as a copy"]),
        ("<b><p></b></p>", ["moved <p> out of <b>", "wrapped its content", "closed the copy"]),
        ("<table>x<i></i></table>", ["moved text out of the table", "moved <i> out of the table"]),
        ("<h1></h2>", ["let </h2> close <h1>"]),
        ("<td>", ["ignored <td>, which needs its place in a table"]),
        ("<head>", ["ignored <head>, which cannot appear here"]),
        ("<!doctype html>", ["ignored the doctype"]),
        ("<body a>", ["gave any new attributes to the first <body>"]),
        ("<pre>\n</pre>", ["dropped the line break"]),
        ("a\0", ["dropped a NUL character"]),
        ("</body>x", ["kept <body> open", "went back into <body>, where text belongs"]),
    ],
)
def test_each_recovery_is_put_in_words(steps, html, expected):
    notes = [note for step in steps(f"<!DOCTYPE html><body>{html}")[2:] for note in step["notes"]]
    assert len(notes) == len(expected), notes
    assert [note[: len(start)] for note, start in zip(notes, expected)] == expected


def test_any_soup_gives_whole_sentences_and_valid_json(tagwise, tmp_path):
    for seed in range(300):
        (tmp_path / f"{seed}.html").write_bytes(soup(seed, 40).encode())
    records = tagwise("trace", "--format", "jsonl", tmp_path).json_lines()
    notes = {note for record in records for note in record["notes"]}
    assert len(notes) > 100
    assert [note for note in notes if "<>" in note or "%" in note] == []
    assert len(tagwise("tree", "--format", "json", tmp_path).json_lines()) == 300
