"""Numbers and dates in tables. Each case must come out the same in a workbook and in pandas."""

import io
import pickle
import warnings
from datetime import datetime

import openpyxl
import pandas
import pytest
from tagwise import tables

EXCEL = """<html xmlns:x="urn:schemas-microsoft-com:office:excel"><style><!--
.text, td.code {mso-number-format:"\\@";} .day {color:red; mso-number-format:"Short Date"}
--></style>"""


def page_of(cells, start=""):
    """Cells are text, or whole `td` elements."""
    rows = (f"<tr><td>a{'' if cell.startswith('<td') else '<td>'}{cell}" for cell in cells)
    return f"{start}<table><tr><th>k<th>v{''.join(rows)}</table>"


@pytest.fixture
def read(tagwise):
    """Gives the last column of the last table, and what the command said."""

    def run(page, decimal=None):
        options = ["--decimal", decimal] if decimal else []
        result = tagwise("tables", "--format", "xlsx", *options, input=page)
        sheet = openpyxl.load_workbook(io.BytesIO(result.stdout)).worksheets[-1]
        cells = [row[-1] for row in sheet.iter_rows(min_row=2, values_only=True)]
        for table in (tables(page)[-1], pickle.loads(pickle.dumps(tables(page)[-1]))):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                series = table.to_pandas(decimal=decimal)["v"]
            for cell, value in zip(cells, series, strict=True):
                assert isinstance(cell, str) if pandas.isna(value) else cell == value
            assert bool(caught) == bool(result.err)
            for warning in caught:
                assert str(warning.message).split(";")[0] in result.err
        return cells, result.err

    return run


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["9.99", "12.5", "4.50"], [9.99, 12.5, 4.5]),
        (["$4.50", "$ (3.00)", "($1,200)", "-$.25", "$—"], [4.5, -3, -1200, -0.25, "$—"]),
        (["1.234,50 €", "12,50- €", "1 234 €"], [1234.5, -12.5, 1234]),
        (["5%", "(4)%", "+0.5 %"], [0.05, -0.04, 0.005]),
        (["−2", "–3", "(4)", "+5", "–", "n/a", "6"], [-2, -3, -4, 5, "–", "n/a", 6]),
        (["1,234,567", "12,500", "1,23,456"], [1234567, 12500, 123456]),
        (["12.500", "7,25"], [12500, 7.25]),
        (["&ensp;8", "32&#8288;", "&#8203;–"], [8, 32, "\u200b–"]),
        (["12.500", "0.125"], [12.5, 0.125]),
        (["1", "2", "Total"], [1, 2, "Total"]),
        (["2024-02-29", "2024-03-01 08:30"], [datetime(2024, 2, 29), datetime(2024, 3, 1, 8, 30)]),
    ],
)
def test_values(read, cells, values):
    assert read(page_of(cells)) == (values, "")


@pytest.mark.parametrize(
    "cells",
    [
        ["00501", "12345", "54321"],
        ["1234", "5678", "A123"],
        ["1234567890123456", "1", "2"],
        ["+44", "+1"],
        ["+442079460000", "1", "2"],
        ["1917", "Alien", "Heat"],
        ["2023-02-29", "1998–", "- 5", "(-5)"],
    ],
)
def test_codes_and_words_stay_text(read, cells):
    assert read(page_of(cells)) == (cells, "")


@pytest.mark.parametrize(
    ("cells", "start", "words"),
    [
        (["12.500", "950"], "", '"12.500" stays text, since the page does not settle'),
        (["12,500", "950"], "<html lang=de-CH>", "--decimal"),
        (["7,25", "3.5"], "", "--decimal"),
        (["1,2", "3"], "<html lang=en>", "--decimal"),
        (["12.500"], "<html lang=en>" + page_of(["7,25 €"]), "--decimal"),
        (["31.12", "1.10"], "<html lang=de>", "--decimal"),
        (["1.5", "24.06"], "<html lang=fr>", "--decimal"),
        (["3.9", "3.10"], "", "versions"),
        (["192.168.100.200", "10.100.100.100", "10.0.0.1"], "", "no plain number"),
        (["192.168.100.200"], "", "--decimal"),
        (["612 345 678", "913 456 789"], "", "no plain number"),
        (["(1)", "(2)"], "", "brackets"),
        (["01/02/2024", "03/04/2024"], "", "sure order"),
        (["1,200[1]", "900*"], "", "--drop sup"),
    ],
)
def test_a_doubt_leaves_text_and_is_said(read, cells, start, words):
    values, said = read(page_of(cells, start))
    assert values == cells
    assert words in said


@pytest.mark.parametrize(
    ("language", "other"),
    [("en", "1.10"), ("de", "1.13"), ("de", "32.1"), ("de", "0.5"), ("de", "1.0"), ("de", "-1.5")],
)
def test_figures_that_are_no_days_are_numbers(read, language, other):
    page = page_of(["31.12", other], f"<html lang={language}>")
    assert read(page) == ([31.12, float(other)], "")


def test_a_doubtful_cell_leaves_the_others_numbers(read):
    assert read(page_of(["1998", "(1999)"]))[0] == [1998, "(1999)"]
    values, said = read(page_of(["12", "13", "14 (est.)"]))
    assert values == [12, 13, "14 (est.)"]
    assert 'table 1, column 2: "14 (est.)" stays text' in said


@pytest.mark.parametrize(
    ("start", "decimal", "value"),
    [
        ("<html lang=de>", None, 12500),
        ("<html lang=en-GB>", None, 12.5),
        ("<html lang=en><div xml:lang=pt-BR>", None, 12500),
        (page_of(["7,25"]), None, 12500),
        (page_of(["1,234.5"]), None, 12.5),
        ("<html lang=en><table><tr><th>1,4</table>", None, 12.5),
        ('<style>table {mso-displayed-decimal-separator:"\\,"}</style>', None, 12500),
        ("<html lang=de>", ".", 12.5),
        ("", ",", 12500),
    ],
)
def test_what_settles_the_decimal_mark(read, start, decimal, value):
    assert read(page_of(["12.500", "950"], start), decimal) == ([value, 950], "")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("<td x:num=0.33333333>0.33", 0.33333333),
        ("<td x:num=7.0000000000000007E-2>7%", 0.07),
        ("<td x:num=12500>12.500", 12500),
        ("<td sdval=-1234.5>(1,235)", -1234.5),
        ("<td x:num=1234567.5>########", 1234567.5),
        ("<td x:num=123456789012>1.23457E+11", 123456789012),
        ("<td x:num=0>$ -", 0),
        ("<td x:num=45306>1/15/2024", datetime(2024, 1, 15)),
        ("<td class=day x:num=45306>15-Jan", datetime(2024, 1, 15)),
        ("<td class=day x:num=45306>#####", datetime(2024, 1, 15)),
        ("<td x:num=43844>15 Jan 2024", "15 Jan 2024"),  # its days count from 1904
        ("<td x:num=8>0008", "0008"),
        ("<td class='wide text'>1200", "1200"),
        ("<td class=code>1200", "1200"),
        ("<td style='color:red;mso-number-format:\\@'>1200", "1200"),
        ("<td x:str>1200", "1200"),
        ("<td x:num>1200", 1200),
    ],
)
def test_excels_own_values(read, cell, value):
    assert read(page_of([cell], EXCEL)) == ([value], "")


def test_text_that_excel_clipped_is_whole(read):
    cell = "A long no<span style='display:none'>te</span>"
    assert read(page_of([cell], EXCEL))[0] == ["A long note"]
    assert read(page_of([cell]))[0] == ["A long no"]


def test_a_raised_mark_is_no_digit(read):
    values, said = read(page_of(["120<sup>1</sup>", "95", "10<sup>3</sup>"]))
    assert values == ["120^1", 95, "10^3"]
    assert "footnote mark" in said


def test_a_stale_value_does_not_replace_the_text(read):
    values, said = read(page_of(["<td x:num=0.5>0.3"], EXCEL))
    assert values == ["0.3"]
    assert "Excel's value" in said


def test_excel_can_make_text_the_default(read):
    page = page_of(["1", "<td x:num>2"])
    assert read(page.replace("<table", "<table x:str"))[0][0] == "1"
    assert read("<style>td {mso-number-format:'\\@'}</style>" + page)[0] == ["1", "2"]
