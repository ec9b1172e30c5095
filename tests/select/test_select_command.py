"""tagwise select."""

import csv
import gzip
import io
import json
import os

import pytest

SHOP = """<!doctype html><title>Shop</title>
<div class=card data-id=007><h2>Tea <b>pot</b></h2><p class=price>7,25 €</p><a href=tea></a></div>
<div class=card><h2>=1+1, "cup"</h2><span hidden>old</span><img src=/c.png alt=cup></div>
"""
FIELDS = ("--field", "name=h2", "--field", "price=.price", "--field", "link=a@href")


def test_shared_cases(tagwise, shared):
    cases = json.loads((shared / "cases.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if case["area"] == "select"]
    assert cases
    for case in cases:
        result = tagwise("select", case["selector"], "--text", "--format=jsonl", input=case["html"])
        assert [match["value"] for match in result.json_lines()] == case["texts"], case["id"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), '<li a="&lt;">x  <b hidden="">y</b></li>\n<li></li>\n'),
        (("--inner-html",), 'x  <b hidden="">y</b>\n\n'),
        (("--text",), "x\n\n"),
        (("--text", "--keep-hidden"), "x y\n\n"),
        (("--text-content",), "x  y\n\n"),
        (("--attr", "A"), "<\n\n"),
        (("--count",), "2\n"),
        (("--text", "--limit", "1"), "x\n"),
        (("--text", "--positions"), "-:1:1:x\n-:1:31:\n"),
        (("--drop", "b", "--drop", "li + li"), '<li a="&lt;">x  </li>\n'),
        (("--attr", "a", "--format", "csv"), "file,line,column,value\n-,1,1,<\n-,1,31,\n"),
        (("--count", "--format", "jsonl"), '{"file":"-","count":2}\n'),
        (("--count", "--format", "csv"), "file,count\n-,2\n"),
    ],
)
def test_one_result_for_each_match(tagwise, options, expected):
    html = "<LI   a='<'>x  <b hidden>y</b><li>"
    assert tagwise("select", "li", *options, input=html).out == expected


def test_no_match_exits_with_one(tagwise):
    assert tagwise("select", "video", input=SHOP, status=1).out == ""
    assert tagwise("select", "video", "--count", input=SHOP, status=1).out == "0\n"


def test_json_lines_tell_missing_from_empty(tagwise):
    html = "<a href=''>é</a>\r\n é<a>"
    assert tagwise("select", "a", "--attr=href", "--format=jsonl", input=html).json_lines() == [
        {"file": "-", "line": 1, "column": 1, "value": ""},
        {"file": "-", "line": 2, "column": 3, "value": None},
    ]


def test_positions_of_elements_that_the_parser_moved(tagwise):
    html = "<table>\n<tr>\n<p>"
    matches = tagwise("select", "table, tr, p", "--format=jsonl", input=html).json_lines()
    assert [match["line"] for match in matches] == [3, 1, 2]


def test_fields_as_csv(tagwise):
    assert list(csv.reader(io.StringIO(tagwise("select", ".card", *FIELDS, input=SHOP).out))) == [
        ["name", "price", "link"],
        ["Tea pot", "7,25 €", "tea"],
        ['\'=1+1, "cup"', "", ""],
    ]
    verbatim = tagwise("select", ".card", *FIELDS, "--verbatim", "--positions", input=SHOP).out
    assert verbatim.splitlines()[::2] == [
        "file,line,column,name,price,link",
        '-,3,1,"=1+1, ""cup""",,',
    ]


def test_fields_in_other_formats(tagwise):
    records = tagwise("select", ".card", *FIELDS, "--format=jsonl", input=SHOP).json_lines()
    assert records[1] == {
        "file": "-",
        "line": 3,
        "column": 1,
        "fields": {"name": '=1+1, "cup"', "price": None, "link": None},
    }
    text = tagwise("select", ".card", *FIELDS, "--format=text", "--limit=1", input=SHOP).out
    assert text == "name: Tea pot\nprice: 7,25 €\nlink: tea\n\n"


def test_fields_reach_the_match_and_its_siblings(tagwise):
    html = "<dl><dt id=t>A<dd><a href='mailto:x@y'>one</a><dt>B<dd>two</dl>"
    fields = ["term=", "id=@id", "self=:scope@id", "meaning=+ dd", 'mail=+ dd [href$="@y"]@href']
    out = tagwise("select", "dt", *(f"--field={field}" for field in fields), input=html).out
    assert out == "term,id,self,meaning,mail\nA,t,t,one,mailto:x@y\nB,,,two,\n"


def test_the_format_follows_the_output_file(tagwise, tmp_path):
    for name in ("a.csv", "b.jsonl"):
        tagwise("select", ".price", "--field=p=", "-o", tmp_path / name, input=SHOP)
    assert (tmp_path / "a.csv").read_bytes() == '\ufeffp\n"7,25 €"\n'.encode()
    assert json.loads((tmp_path / "b.jsonl").read_bytes())["fields"] == {"p": "7,25 €"}


def test_base_makes_links_absolute(tagwise):
    def select(*arguments, html=SHOP):
        return tagwise("select", *arguments, "--base=https://h.org/shop/", input=html)

    assert select("a, img", "--attr=href").out == "https://h.org/shop/tea\n\n"
    assert select("img").out == '<img src="https://h.org/c.png" alt="cup">\n'
    assert select("img", "--field=s=@src", "--field=a=@alt").out == "s,a\nhttps://h.org/c.png,cup\n"
    moved = "<base href=/other/><a href=x>"
    assert select("a", "--attr=href", "--drop=head", html=moved).out == "https://h.org/other/x\n"
    assert "leaves 'alt'" in select("img", "--attr=alt").err


@pytest.mark.parametrize("part", ["tr", "td", "tbody", "table"])
def test_parts_of_a_table_can_be_piped_back_in(tagwise, part):
    parts = tagwise("select", part, input="<table><tr><td>a<td>b<tr><td>c</table>").stdout
    assert tagwise("select", "td", "--text", input=parts).out == "a\nb\nc\n"


def test_fragment(tagwise):
    out = tagwise("select", ":scope > *", "--fragment=tr", input="<td><b>a</b><th>").out
    assert out == "<td><b>a</b></td>\n<th></th>\n"


def test_many_inputs_keep_their_order_and_share_a_header(tagwise, tmp_path):
    for number in range(20):
        (tmp_path / f"{number:02}.html").write_text(f"<p>{number}" * (number % 3))
    out = tagwise("select", "p", "--field=n=", "-j4", tmp_path).out
    assert out.split() == ["n", *(str(n) for n in range(20) for _ in range(n % 3))]
    counts = tagwise("select", "p", "--count", tmp_path).out.splitlines()
    assert counts[:2] == [f"{tmp_path}/00.html:0", f"{tmp_path}/01.html:1"]
    result = tagwise("select", "p", "--text", "missing.html", tmp_path / "01.html", status=2)
    assert (result.out, "missing.html" in result.err) == ("1\n", True)


@pytest.mark.parametrize(
    "saved",
    [
        SHOP.encode("utf-8-sig"),
        SHOP.encode("utf-16"),
        SHOP.encode("cp1252"),
        SHOP.replace("\n", "\r\n").encode(),
        gzip.compress(SHOP.encode()),
    ],
    ids=["bom", "utf-16", "windows-1252", "crlf", "gzip"],
)
def test_however_the_page_was_saved(tagwise, saved):
    assert tagwise("select", "p:contains('25 €')", "--text", input=saved).out == "7,25 €\n"


def test_a_bad_selector_gets_a_caret(tagwise):
    assert tagwise("select", "#日本 > > b", status=2).err.splitlines()[1:3] == [
        "  #日本 > > b",
        "          ^",
    ]
    for arguments in (
        ["x" * 200 + "[a=1]" + ".y" * 200],
        ["a", "--drop=[a=1]"],
        ["a", "--field=f=[a=1]@b"],
    ):
        _, line, caret = tagwise("select", *arguments, status=2).err.splitlines()
        assert line[caret.index("^")] == "1"
        assert len(line) <= 80


def test_a_forgotten_selector_does_not_wait_for_the_keyboard(tagwise, tmp_path):
    (tmp_path / "page.html").touch()
    keyboard, terminal = os.openpty()
    result = tagwise("select", "page.html", stdin=terminal, cwd=tmp_path, status=2)
    os.close(keyboard)
    os.close(terminal)
    assert "put a selector before it" in result.err


def test_a_dropped_alternative_is_reported(tagwise):
    result = tagwise("select", ":is(p:frist-child, b)", "--text", input="<p>a<b>b")
    assert result.out == "b\n"
    assert "ignoring part of a selector" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--text", "--attr=a"], "--text and --attr"),
        (["--count", "--field=a=b"], "--count and --field"),
        (["--attr=a", "--attr=b"], "use --field"),
        (["--field=h2"], "needs a name"),
        (["--field=a[b=c]"], "needs a name"),
        (["--field=a=b@"], "attribute's name"),
        (["--field=a=b", "--field=a=i"], "two fields"),
        (["--base=example.org"], "whole address"),
        (["-o", "out.xlsx"], "cannot write .xlsx"),
        (["--limit=0"], "--limit"),
    ],
)
def test_usage_errors_name_the_cause(tagwise, tmp_path, arguments, cause):
    result = tagwise("select", "p", *arguments, cwd=tmp_path, status=2)
    assert (result.out, cause in result.err) == ("", True)
