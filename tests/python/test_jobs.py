"""What tables(), lint() and rewrite() have in common: the command's results, threads and memory."""

import base64
import gc
import json
import pickle
import sys
import tarfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby, islice

import pytest
from tagwise import Error, Rewriter, lint, rewrite, tables

RULES = {
    "a[href]": lambda a: a.set("rel", "é→"),
    "h2": lambda h: h.rename("h3").append("<hr>", html=True),
    "img": lambda img: img.remove(),
}
EDITS = "-s a[href] --set rel=é→ -s h2 --rename h3 --append <hr> -s img --remove"
TABLE = "<table><tr><th>Zip<th colspan=2>é<tr><td><a href=x>007</a><td rowspan=2>2<tr></table>"
PAGE = f"<h2>Tïde</h2><div><b>{TABLE}</div><img>"


@pytest.fixture(scope="module")
def cases(shared):
    cases = json.loads((shared / "cases.json").read_text())
    for case in cases:
        encoded = case.get("html_base64")
        case["bytes"] = base64.b64decode(encoded) if encoded else case["html"].encode()
    return cases


def test_user_cases(cases):
    for case in cases:
        source = case["bytes"]
        if "tables" in case:
            assert [table.rows for table in tables(source)] == case["tables"], case["id"]
        if "errors" in case:
            assert bool(lint(source)) == bool(case["errors"]), case["id"]
        if case["area"] == "rewrite":
            rules = {case["selector"]: lambda e, c=case: e.set(c["attribute"], c["value"])}
            assert rewrite(source, rules).decode() == case["output"], case["id"]


@pytest.fixture(scope="module", params=["own", "shared"])
def files(request, tmp_path_factory):
    """Pages by their paths, in one folder."""
    pages = [PAGE.encode(), PAGE.encode("utf-16"), PAGE.encode("cp1252"), b"<td>{% if a %}<b>"]
    if request.param == "shared":
        pages = [case["bytes"] for case in request.getfixturevalue("cases")]
        with tarfile.open(request.getfixturevalue("shared") / "pages/modern.tar.xz") as archive:
            members = (member for member in archive if member.isfile())
            pages += [archive.extractfile(member).read() for member in islice(members, 30)]
    folder = tmp_path_factory.mktemp("pages")
    files = {folder / f"{number:03}.html": page for number, page in enumerate(pages)}
    for path, page in files.items():
        path.write_bytes(page)
    return files


def by_file(records):
    return {file: list(group) for file, group in groupby(records, lambda r: r.pop("file"))}


@pytest.mark.parametrize(
    ("options", "keywords"),
    [("", {}), ("--links --spans blank --drop b", {"links": True, "spans": "blank", "drop": "b"})],
)
def test_tables_agree_with_the_command(tagwise, files, options, keywords):
    arguments = ["tables", *options.split(), *files, "--format"]
    expected = by_file(tagwise(*arguments, "json").json())
    names = ["index", "line", "caption", "header_rows", "title_rows", "rows"]
    records = []
    for path, page in files.items():
        found = tables(page, **keywords)
        assert [[getattr(table, name) for name in names] for table in found] == [
            [table[name] for name in names] for table in expected.get(str(path), [])
        ]
        records += [record for table in found for record in table.records()]
    assert records == tagwise(*arguments, "jsonl").json_lines()


def test_lint_agrees_with_the_command(tagwise, files):
    done = tagwise("lint", "--enable", "style", "--format", "jsonl", *files, status=1)
    expected = by_file(done.json_lines())
    names = ["line", "column", "code", "severity", "message", "effect", "fix"]
    for path, page in files.items():
        assert [[getattr(f, name) for name in names] for f in lint(page, enable="style")] == [
            [f[name] for name in names] for f in expected.get(str(path), [])
        ]


@pytest.mark.filterwarnings("ignore::tagwise.RewriteWarning")
def test_rewrite_agrees_with_the_command(tagwise, files, tmp_path):
    for path, page in files.items():
        (tmp_path / path.name).write_bytes(page)
    tagwise("rewrite", *EDITS.split(), "--in-place", tmp_path)
    for path, page in files.items():
        assert rewrite(page, RULES) == (tmp_path / path.name).read_bytes(), path.name


def all_jobs(source):
    rewriter = Rewriter(RULES)
    return (
        [pickle.loads(pickle.dumps(t)).records() for t in tables(source, base="http://a.example")],
        lint(source, enable=["style"]),
        rewrite(source, RULES, text={"h2": lambda t: t.after(str(t.start))}),
        rewrite(source, {"td": lambda td: td.set("t", f"{td.node.text} {td.attributes}")}),
        rewriter.feed(source) + rewriter.finish(),
    )


def test_threads_get_the_same_results():
    sources = [PAGE * count for count in (1, 60, 200)] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(all_jobs, sources)) == [all_jobs(s) for s in sources[:3]] * 4


@pytest.mark.parametrize("job", [tables, lint, lambda source: rewrite(source, {"nav": print})])
def test_the_gil_is_released(job):
    source, progress = TABLE * 2000, []

    def work():
        # Only the job can let the other thread run, which may need several chances.
        for _ in range(2000):
            if progress:
                return True
            job(source)
        return False

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            outcome = pool.submit(work)
            progress.append("this thread ran")
            assert outcome.result()
    finally:
        sys.setswitchinterval(interval)


def test_no_objects_leak():
    def work():
        for source in (PAGE, PAGE.encode("utf-16"), b"<meta charset=sjis>" + PAGE.encode()):
            all_jobs(source)
            for job in (tables, lint, rewrite):
                with suppress(Error):
                    job(source, max_depth=2)
            with suppress(Error):
                rewrite(source, {"img": lambda img: img.append("x")})

    def traced_after_work():
        for _ in range(30):
            work()
        gc.collect()
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = traced_after_work()
        assert traced_after_work() - before < 30 * 28  # the smallest object, once a round
    finally:
        tracemalloc.stop()
