"""--compact, and the other things that the command says or is told about a table's layout."""

import random
import re

import pytest

STATEMENT = """<table><tr><td><td><td><td><td><td><td><td>
<tr><td><td colspan=7>Years ended
<tr><td>(in millions)<td colspan=3>2024<td>&#8203;<td colspan=3>2023
<tr><td>Sales<td>$<td>1,200<td><td><td>$<td>—<td>
<tr><td colspan=8>&nbsp;
<tr><td>Costs<td colspan=2>900<td><td><td colspan=2>800<td>
<tr><td>Loss<td>$<td>(50<td>)<td><td><td>(4.5<td>)%
<tr><td>Margin<td><td>7<td>%<td><td><td><td></table>"""


def compact(tagwise, page, *options):
    return tagwise("tables", "--compact", "--format", "json", *options, input=page).json()[0]


def test_one_year_is_one_column(tagwise):
    table = compact(tagwise, STATEMENT)
    assert table["rows"] == [
        ["", "Years ended", "Years ended"],
        ["(in millions)", "2024", "2023"],
        ["Sales", "$1,200", "$—"],
        ["Costs", "900", "800"],
        ["Loss", "$(50)", "(4.5)%"],
        ["Margin", "7%", ""],
    ]
    assert table["header_rows"] == 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>a<td>1<td>€<td>2<td>€", [["a", "1€", "2€"]]),
        ("<tr><td>a<td>2024<td>%<tr><td>b<td>1<td>2", [["a", "2024", "%"], ["b", "1", "2"]]),
        ("<tr><td>a<td>$<td>b<td>)", [["a", "$", "b", ")"]]),
        ("<tr><td>2024<td><tr><td>$<td>1<tr><td><td>2", [["2024"], ["$1"], ["2"]]),
        ("<tr><td>a<td>1<td><tr><td>b<td><td>2", [["a", "1", ""], ["b", "", "2"]]),
        ("<tr><td rowspan=3>a<td><td>1<tr><td><tr><td><td>2", [["a", "1"], ["a", "2"]]),
        ("<tr><td><td>", []),
    ],
)
def test_shapes(tagwise, rows, expected):
    assert compact(tagwise, rows)["rows"] == expected


def test_a_long_table_keeps_its_bold_header(tagwise):
    table = compact(tagwise, "<tr><td><tr><td>a<td><b>b</b>" + "<tr><td>c<td>d" * 5000)
    assert (table["header_rows"], len(table["rows"])) == (1, 5001)


def test_no_text_is_lost_or_reordered(tagwise):
    generator = random.Random(5)
    texts = ["", "", "", "$", "(1", "2", ")", "%", "a"]
    spans = ["", "", "", "", " colspan=2", " colspan=3", " rowspan=2"]

    def cell():
        return f"<td{generator.choice(spans)}>{generator.choice(texts)}"

    page = "".join(
        "<table>" + "".join("<tr>" + "".join(cell() for _ in range(6)) for _ in range(3))
        for _ in range(500)
    )

    def lines(*options):
        found = tagwise("tables", "--format", "json", "--spans", "blank", *options, input=page)
        return [[text for row in t["rows"] if (text := "".join(row))] for t in found.json()]

    assert lines("--compact") == lines()


def test_it_is_suggested(tagwise):
    said = tagwise("tables", input=STATEMENT * 3).err
    assert re.search(r"table 1 \(and 2 more tables\): .*--compact", said)
    assert tagwise("tables", "--compact", input=STATEMENT).err == ""
    assert tagwise("tables", input="<tr><td>USD<td>5<td>$5").err == ""


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("<tr><td>Colour<td>Red<tr><td>Size<td>9", "taken as the header"),
        ("<tr><td>Name<td>Port<tr><td>Petrel<td>Oban", "taken as data"),
        ("<tr><td>Paid<td>Yes<tr><td>Count<td>3<tr><td>Sum<td>4", "taken as the header"),
        ("<tr><td>Name<td><b>Crew</b><tr><td>Petrel<td>4<tr><td>Skua<td>5", None),
        ("<tr><td>Name<td>Port<td>Crew<tr><td>Petrel<td>Oban<td>4<tr><td>Skua<td>Uig<td>5", None),
        ("<tr class=a><td>b<td>c<tr><td>d<td>e", "taken as the header"),
        ("<tr><td>b<td><b>c</b><tr><td>d<td>e", None),
        ("<tr><td>Petrel<td>4<tr><td>Skua<td>5", None),
    ],
)
def test_an_unsure_header_is_said(tagwise, rows, words):
    said = tagwise("tables", "--format", "jsonl", input=rows).err
    assert words in said and "--header" in said if words else said == ""
    assert tagwise("tables", "--format", "jsonl", "--header", 1, input=rows).err == ""


@pytest.mark.parametrize(("header", "expected"), [(0, (0, 0)), (2, (1, 3)), (9, (1, 4))])
def test_the_header_can_be_given(tagwise, header, expected):
    page = "<tr><th colspan=2>Title<tr><th>a<th>b<tr><td>c<td>d<tr><td>1<td>2"
    [table] = tagwise("tables", "--format", "json", "--header", header, input=page).json()
    assert (table["title_rows"], table["header_rows"]) == expected


def test_markdown_makes_no_header_of_data(tagwise):
    assert tagwise("tables", "--format", "markdown", input="<tr><td>a<td>1").out == (
        "|  |  |\n| --- | --- |\n| a | 1 |\n"
    )


def test_a_heading_is_matched(tagwise):
    page = "<h2>Tides</h2><table><td>1</table><h2>Winds</h2><table><td>2</table>"
    assert tagwise("tables", "--match", "winds", "--format", "csv", input=page).out == "2\n"


def test_a_large_page_keeps_its_aria_tables_and_headings(tagwise):
    page = "<div><h2>Tides</h2></div>" + "<p>text</p>" * 100_000 + "<table><td>1</table>"
    grid = "<div role=grid><p role=row><i role=cell>2</i></p></div>"
    for html, rows in ((page, [[["1"]]]), (page + grid, [[["1"]], [["2"]]])):
        found = tagwise("tables", "--match", "Tides", "--format", "json", input=html).json()
        assert [table["rows"] for table in found] == rows


def test_a_large_page_warns_of_xhtml_too(tagwise):
    page = '<?xml version="1.0"?><title/>' + "<p>text</p>" * 100_000 + "<table><td>1</table>"
    assert "--xhtml" in tagwise("tables", input=page, status=1).err
    assert tagwise("tables", input="<tr><td>1<script/>").err == ""
