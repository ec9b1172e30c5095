"""Each limit of docs/limits.md refuses by name, and lets through what is below it."""

import gzip
import shlex

import pytest

DEEP = "<div>x" * 2000
NESTED_TABLES = "<table><td>some text " * 1000
SMALL_OUTPUT = ["--max-output", "1K"]


def grid(rows, columns):
    return "<table>" + "<td colspan=1000>" * (columns // 1000) + "<tr>" * (rows - 1) + "</table>"


# ---- Output ----


@pytest.mark.parametrize(
    ("command", "page"),
    [
        ("tree --format html5lib", DEEP),
        ("trace --format jsonl", DEEP),
        ("select div", DEEP),
        ("select div --text --format csv", DEEP),
        ("tables", NESTED_TABLES),
        ("tables --format jsonl", "<table><th>" + "k" * 5000 + "<tr><td>1" * 1000),
        ("tables --format csv", "<table><td rowspan=0>" + "x" * 5000 + "<tr>" * 1000),
        ("tables --format markdown", grid(1000, 1000)),
        ("tables --format xlsx --spans repeat", "<table>" + "<tr><td colspan=1000>x" * 20),
        ("select body --base http://h/", f"<base href={'b' * 4000}/>" + "<a href=x></a>" * 1000),
    ],
    ids=lambda value: value[:30],
)
def test_results_that_outgrow_the_input_are_refused(tagwise, tmp_path, command, page):
    out = tmp_path / "out"
    out.write_text("precious")
    arguments = shlex.split(command)
    result = tagwise(*arguments, *SMALL_OUTPUT, input=page, status=2)
    assert "(the output limit); --max-output raises it" in result.err
    assert len(result.stdout) < 110 * len(page) + 200_000
    if command != "tables":  # which writes the tables that fit
        tagwise(*arguments, *SMALL_OUTPUT, "-o", out, input=page, status=2)
        assert out.read_text() == "precious"
    assert tagwise(*arguments, input=page).err == ""


def test_each_input_has_its_own_allowance(tagwise, tmp_path):
    pages = [tmp_path / name for name in "abc"]
    for page, html in zip(pages, ["<div>" * 2000, "<div>x</div>" * 20_000, "<div>last"]):
        page.write_text(html)
    result = tagwise("select", "div", *SMALL_OUTPUT, "-j1", *pages, status=2)
    assert result.err.count("output limit") == 1
    assert result.out.endswith("<div>x</div>\n" * 20_000 + "<div>last</div>\n")


def test_files_of_tables_count_as_output(tagwise, tmp_path):
    page = "<table><th>" + "k" * 5000 + "<tr><td>1" * 1000
    arguments = ["tables", "--format", "jsonl", *SMALL_OUTPUT, "-o", tmp_path]
    assert "output limit" in tagwise(*arguments, input=page, status=2).err
    assert not list(tmp_path.iterdir())


def test_a_span_that_is_not_repeated_costs_nothing(tagwise):
    page = "<table><td rowspan=0>" + "x" * 5000 + "<tr>" * 1000
    result = tagwise("tables", "--format", "csv", "--spans", "blank", *SMALL_OUTPUT, input=page)
    assert result.out == "x" * 5000 + "\n" + '""\n' * 1000


# ---- Tables and links ----


def test_the_tables_of_a_page_share_the_grid_limit(tagwise):
    page = grid(6000, 10_000) * 2 + grid(4000, 10_000) + "<table>" + "<tr><td>a<td>b" * 9000
    sizes = [line.split()[2:5] for line in tagwise("tables", "--list", input=page).out.splitlines()]
    assert [size[2][-1] == "+" for size in sizes[1:]] == [False, True, False, False]
    assert "(the grid limit)" in tagwise("tables", "--index", 2, input=page, status=2).err


@pytest.mark.parametrize("command", ["select a --attr href", "tables --links --format csv"])
def test_a_long_base_is_refused(tagwise, command):
    def page(length):
        return f"<base href={'b' * length}><table><td><a href=x>y</a>"

    arguments = [*shlex.split(command), "--base", "http://h/"]
    assert "http://h/x" in tagwise(*arguments, input=page(4096)).out
    assert "(the base limit)" in tagwise(*arguments, input=page(4097), status=2).err


def test_a_base_cannot_blow_up_a_list_of_links(tagwise):
    page = f"<base href={'b' * 4000}/><img srcset='{'a, ' * 5000}'>"
    arguments = ["select", "img", "--attr", "srcset", "--base", "http://h/"]
    assert "(the base limit)" in tagwise(*arguments, input=page, status=2).err


# ---- Selectors ----


@pytest.mark.parametrize(
    ("selector", "cause"),
    [
        (":has(" * 20 + "a" + ")" * 20, "cannot stand inside :has()"),
        (":not(" * 5000 + "a" + ")" * 5000, "32"),
        ("a " * 5000, "256"),
    ],
    ids=["has", "parentheses", "chain"],
)
def test_costly_selectors_are_refused(tagwise, selector, cause):
    assert cause in tagwise("select", selector, input=DEEP, status=2).err.splitlines()[0]


# ---- Errors ----


@pytest.mark.parametrize(
    "mistake",
    ["</x>", "<br a a>", "x\0", "<b></i></b>", "x\xed\xa0\x80"],
    ids=["tree", "tags", "text", "nesting", "surrogates"],
)
def test_lint_holds_a_limited_number_of_errors(tagwise, tmp_path, mistake):
    page = (mistake * 1000).encode("latin-1")
    allowed = 1000 - len(page) // 16
    arguments = ["lint", "--encoding", "utf-8", "--format", "gnu", "--max-errors"]
    assert tagwise(*arguments, allowed, input=page, status=1).out
    (tmp_path / "next.html").write_text("</y>")
    result = tagwise(*arguments, allowed - 1, "-j1", "-", tmp_path, input=page, status=2)
    assert "(the error limit); --max-errors raises it" in result.err
    assert len(result.out.splitlines()) == 1


def test_omitted_end_tags_are_not_errors(tagwise):
    tagwise("lint", "--max-errors", 1, input="<ul>" + "<li>x" * 1000 + "</ul>")


@pytest.mark.parametrize("command", ["tokens --errors", "lint --max-errors 9000000"])
def test_one_token_holds_a_limited_number_of_errors(tagwise, command):
    page = b"<!-- " + b"\0" * 2_000_001 + b"-->"
    assert "2 million errors" in tagwise(*shlex.split(command), input=page, status=2).err


# ---- gzip ----


def test_gzip_may_expand_a_thousandfold_while_it_is_small(tagwise):
    assert tagwise("text", input=gzip.compress(b" " * (8 << 20) + b"x")).out == "x\n"
