import html
import io
import resource
import signal
import zipfile

import openpyxl
import pytest


@pytest.fixture
def convert(tagwise):
    def run(page, *options, **keywords):
        result = tagwise("tables", "--format", "xlsx", *options, input=page, **keywords)
        return openpyxl.load_workbook(io.BytesIO(result.stdout))

    return run


def table_of(*rows, caption=""):
    body = "".join("<tr>" + "".join(f"<td>{html.escape(v)}" for v in row) for row in rows)
    return f"<table><caption>{html.escape(caption)}</caption>{body}</table>"


def values(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def merges(sheet):
    return sorted(map(str, sheet.merged_cells.ranges))


# Enough cells to be written in constant memory, where merging and strings work differently.
BALLAST = "<table>" + ("<tr>" + "<td>1" * 100) * 501 + "</table>"
SPANS = """<table><caption>Stock</caption>
<tr><td colspan=3>Week 9
<tr><th rowspan=2>Depot<th colspan=2>Crates<tr><th>In<th>Out
<tr><td rowspan=2>North<br>Quay<td>12<td>9<tr><td>3<td>4</table>"""


@pytest.mark.parametrize("ballast", ["", BALLAST], ids=["small", "large"])
def test_layout(convert, ballast):
    sheet = convert(SPANS + ballast)["Stock"]
    assert values(sheet) == [
        ["Week 9", None, None],
        ["Depot", "Crates", None],
        [None, "In", "Out"],
        ["North\nQuay", 12, 9],
        [None, 3, 4],
    ]
    assert merges(sheet) == ["A1:C1", "A2:A3", "A4:A5", "B2:C2"]
    assert sheet.freeze_panes == "A4"
    assert [sheet[name].font.b for name in ("A1", "B3", "A4")] == [True, True, False]
    assert sheet["A4"].alignment.wrap_text


def test_repeated_spans(convert):
    sheet = convert(SPANS, "--spans", "repeat").active
    assert merges(sheet) == []
    assert values(sheet)[4] == ["North\nQuay", 3, 4]


def test_overlapping_cells_give_no_overlapping_merges(convert):
    sheet = convert("<table><tr><td>a<td rowspan=2>b<tr><td colspan=2>c").active
    assert merges(sheet) == ["B1:B2"]
    assert values(sheet) == [["a", "b"], ["c", None]]


def test_columns_are_fitted(convert):
    sheet = convert(table_of(["a", "b", "c"], ["x", "x" * 30, "long " * 100])).active
    widths = [sheet.column_dimensions[letter].width for letter in "ABC"]
    assert widths[0] < 10 < 30 < widths[1] < widths[2] < 70
    assert sheet["C2"].alignment.wrap_text
    assert sheet.row_dimensions[2].height >= 8 * 15


def test_text_keeps_its_distance_from_a_number(convert):
    sheet = convert(table_of(["a", "b", "c"], ["1", "007", "x"])).active
    assert [cell.alignment.indent for cell in sheet[2]] == [0, 1, 0]


def test_numbers_show_as_written(convert):
    written = ["0", "-12", "1.50", "0.001", "123456789012345", "", "-0.123456789012345"]
    sheet = convert(table_of(["2024"], *([v] for v in written))).active
    assert [(row[0].value, row[0].number_format) for row in sheet.iter_rows()] == [
        ("2024", "General"),
        (0, "General"),
        (-12, "General"),
        (1.5, "0.00"),
        (0.001, "0.000"),
        (123456789012345, "0"),
        (None, "General"),
        (-0.123456789012345, "0.000000000000000"),
    ]


def test_all_text(convert):
    page = table_of(["n", "d"], ["1", "2024-01-31"])
    assert values(convert(page, "--all-text").active) == [["n", "d"], ["1", "2024-01-31"]]


@pytest.mark.parametrize(
    ("written", "pattern"),
    [
        ("$1,200.50", '"$"#,##0.00'),
        ("$(1,200)", '"$"#,##0;"$("#,##0")"'),
        ("(4)%", '0%;"("0")"%'),
        ("−2.5", '0.0;"−"0.0'),
        ("-2.5", "0.0"),
        ("-$2", '"$"0;"-$"0'),
        ("(0.0)", '"("0.0")"'),
        ("+3.0 %", '"+"0.0" "%'),
        (".254", "#.000"),
        ("12 EUR", '0" EUR"'),
        ("2024-01-31", "yyyy-mm-dd"),
        ("2024-01-31T08:30", "yyyy-mm-dd hh:mm"),
        ("1899-12-31", "General"),
    ],
)
def test_values_are_formatted_as_written(convert, written, pattern):
    sheet = convert(table_of(["n"], ["1"], [written]), "--decimal", ".").active
    assert sheet["A3"].number_format == pattern
    assert isinstance(sheet["A3"].value, str) == (pattern == "General")


def test_excel_gets_no_more_formats_than_it_holds(convert):
    cells = [f"{a}{b}$1" for a in "ABCDEFGHIJ" for b in "ABCDEFGHIJKLMNOPQRSTU"]
    sheet = convert(table_of(["n"], *([cell] for cell in cells))).active
    assert [row[0] for row in values(sheet)[1:]] == [1] * 200 + cells[200:]


def test_a_heading_names_the_sheet(convert):
    assert convert("<h2>Tides</h2><p>Text" + table_of(["a"]) * 2).sheetnames == [
        "Tides",
        "Tides (2)",
    ]


@pytest.mark.parametrize(
    ("mark", "written", "read"),
    [
        (".", ["1,234.50", "1 234", "1'234'567", "2.5"], [1234.5, 1234, 1234567, 2.5]),
        (",", ["1.234,50", "1\u202f234", "-7,25", "1.234"], [1234.5, 1234, -7.25, 1234]),
        (".", ["7,25", "1,234 567", "0,123", "1234,567", "1,234,"], None),
        (",", ["1.5", "3,4,9", "01,5"], None),
    ],
)
def test_decimal_mark(convert, mark, written, read):
    sheet = convert(table_of(written, written), "--decimal", mark, "--header", 1).active
    assert values(sheet)[1] == (read or written)
    assert sheet["A2"].number_format == ("#,##0.00" if read else "General")


@pytest.mark.parametrize("ballast", ["", BALLAST], ids=["small", "large"])
def test_text_stays_text(tagwise, ballast):
    written = ["=1+1", "{=A1}", "<r><t>a</t></r>", "#N/A", "a\uffffb", "_x0041_", "a\x01b"]
    page = table_of(written) + ballast
    book = io.BytesIO(tagwise("tables", "--format", "xlsx", input=page).stdout)
    cells = openpyxl.load_workbook(book).active[1]
    assert [cell.data_type for cell in cells] == ["s"] * len(written)
    assert [cell.value for cell in cells[:5]] == [*written[:4], "a\ufffdb"]
    with zipfile.ZipFile(book) as archive:
        xml = archive.read("xl/worksheets/sheet1.xml" if ballast else "xl/sharedStrings.xml")
    assert b">_x005F_x0041_<" in xml
    assert b">a_x0001_b<" in xml


def test_sheet_names(convert):
    captions = ["'a/b: [c]\x01'", "Été", "ÉTÉ", "history", "", "?", "x" * 40, "x" * 41, "😀" * 20]
    page = "".join(table_of(["a"], caption=caption) for caption in captions)
    assert convert(page + "<table><td colspan=2>Title<tr><td>a<td>b").sheetnames == [
        "a b c",
        "Été",
        "ÉTÉ (2)",
        "history (2)",
        "Table 5",
        "Table 6",
        "x" * 31,
        "x" * 27 + " (2)",
        "😀" * 15,
        "Title",
    ]


def test_links(tagwise, tmp_path):
    links = ["a b", "/external:c", "mailto:a@example.org", "file:///c", "javascript:f", "x" * 2100]
    page = "<table><tr><th>n" + "".join(f"<tr><td><a href='{link}'>7</a>" for link in links)
    out = tmp_path / "out.xlsx"
    result = tagwise("tables", "--links", "--base", "https://example.org/", "-o", out, input=page)
    cells = [row[0] for row in openpyxl.load_workbook(out).active.iter_rows(min_row=2)]
    assert [cell.value for cell in cells] == [7] * len(links)
    assert [cell.hyperlink and cell.hyperlink.target for cell in cells] == [
        "https://example.org/a%20b",
        "https://example.org/external%3Ac",
        "mailto:a@example.org",
        None,
        None,
        None,
    ]
    assert "2,079" in result.err
    assert "--base" in tagwise("tables", "--links", "-o", out, input=page).err


def count_in_sheets(book, mark):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        names = sorted(n for n in archive.namelist() if n.startswith("xl/worksheets/sheet"))
        return [archive.read(name).count(mark) for name in names]


def test_links_past_the_limit_continue_on_another_sheet(tagwise):
    page = "<table>" + ("<tr>" + "<td><a href=http://example.org>a</a>" * 10) * 6554
    book = tagwise("tables", "--format", "xlsx", "--links", input=page).stdout
    assert count_in_sheets(book, b"<hyperlink ") == [65530, 10]


def test_rows_past_the_limit_continue_under_the_same_header(tagwise):
    page = "<table><tr><th>n<th>m" + "<tr>" * 1048573 + "<tr><td rowspan=4>a<tr><tr><tr><td>last"
    book = io.BytesIO(tagwise("tables", "--format", "xlsx", input=page).stdout)
    first, second = openpyxl.load_workbook(book).worksheets
    assert (first["A1048575"].value, merges(first)) == ("a", ["A1048575:A1048576"])
    assert values(second) == [["n", "m"], ["a", None], [None, "last"]]
    assert (second.title, second.freeze_panes, merges(second)) == ("Table 1 (2)", "A2", ["A2:A3"])


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (table_of(["x" * 32768]), "32,767"),
        (table_of(["😀" * 16384]), "32,767"),
        ("<table><tr>" + "<td colspan=1000>" * 17 + "</table>", "16,384"),
    ],
    ids=["characters", "surrogates", "columns"],
)
def test_what_excel_cannot_hold_is_refused(tagwise, convert, tmp_path, page, words):
    out = tmp_path / "out.xlsx"
    out.write_text("kept")
    assert words in tagwise("tables", "-o", out, input=page, status=2).err
    assert out.read_text() == "kept"
    longest = "x" * 32767
    assert values(convert(page + table_of([longest]), status=2)["Table 2"]) == [[longest]]


def test_more_sheets_than_open_files(tagwise):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    page = table_of(["a"]) * 120 + BALLAST
    book = tagwise("tables", "--format", "xlsx", input=page, preexec_fn=limit).stdout
    assert len(count_in_sheets(book, b"<row")) == 121


def test_a_full_disk_is_a_failure(tagwise, tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    out = tmp_path / "out.xlsx"
    assert "large" in tagwise("tables", "-o", out, input=BALLAST, preexec_fn=limit, status=2).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("encoding", "start"),
    [("utf-16", ""), ("cp1252", ""), ("shift_jis", "<meta charset=shift_jis>")],
)
def test_xls_that_is_html(tagwise, tmp_path, encoding, start):
    word = "表" if start else "Café"
    (tmp_path / "bank.xls").write_bytes((start + table_of([word], ["007"])).encode(encoding))
    tagwise("tables", tmp_path / "bank.xls", "--format", "xlsx", "-o", tmp_path)
    assert values(openpyxl.load_workbook(tmp_path / "bank.xlsx").active) == [[word], ["007"]]


def test_the_input_is_never_replaced(tagwise, tmp_path):
    page = tmp_path / "bank.xlsx"
    page.write_text(SPANS)
    assert "input" in tagwise("tables", page, "--format", "xlsx", "-o", tmp_path, status=2).err
    assert page.read_text() == SPANS
