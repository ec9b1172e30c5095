"""The job on two worker processes, against a single process and against known rows."""

import json
import os
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import fsspec
import pytest
from pyspark.sql import SparkSession
from shaky import Shaky
from tagwise.spark import JobError, run, run_single_process, task
from warcs import member, members, read_tables, record, response

TIDES = """<title>潮</title><base href=/docs/><p><a href=high rel=next>満潮</a>
<a href="http://[">bad</a><table><caption>Times</caption>
<tr><th>Am<th>Pm<tr><td>6<td>12<tr><td colspan=2>Shut"""
FIRST = response("tides", TIDES.encode("cp932"), media="text/html; charset=Shift_JIS")
BROKEN = member(response("broken"))[:-8] + bytes(8)
DEEP = response("deep", b"<div>" * 100_001)


@pytest.fixture
def crawl(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    last = response("last", member(b"<p>Last"), "Content-Encoding: gzip\r\n")
    (folder / "a.warc.gz").write_bytes(member(FIRST) + BROKEN + member(last))
    (folder / "b.warc").write_bytes(DEEP + response("gone", status="410 Gone"))
    many = [response(n, b"<a href=%d>Next</a>" % (n + 1)) for n in range(200)]
    (folder / "c.warc.gz").write_bytes(members(record("c", b"", "warcinfo"), *many))
    (folder / "busy.warc").touch()
    (folder / "warc.paths").write_text("a.warc.gz\nb.warc\nc.warc.gz\nmissing.warc\n")
    return folder


@pytest.fixture
def spark(tmp_path, monkeypatch):
    """Workers find the file system shaky:// as they would any installed one."""
    plugin = tmp_path / "site/shaky-1.dist-info"
    plugin.mkdir(parents=True)
    (plugin / "METADATA").write_text("Name: shaky\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[fsspec.specs]\nshaky = shaky.Shaky\n")
    monkeypatch.setenv("PYTHONPATH", f"{plugin.parent}:{Path(__file__).parent}", prepend=":")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    two_workers_and_retries = SparkSession.builder.master("local[2,3]")
    with two_workers_and_retries.config("spark.ui.enabled", False).getOrCreate() as session:
        yield session


def check_known_rows(tables, folder):
    url, page = "http://example.org/tides", {"record_id": "urn:test:tides"}
    assert tables["pages"][0] == page | {
        "file": f"{folder}/a.warc.gz",
        "offset": 0,
        "url": url,
        "date": datetime(2026, 3, 4, 5, 6, 7, tzinfo=timezone.utc),
        "truncated": False,
        "encoding": "Shift_JIS",
        "title": "潮",
        "text": "満潮 bad\nTimes\nAm\tPm\n6\t12\nShut",
    }
    assert [row["text"] for row in tables["pages"][1:]] == ["Last"] + ["Next"] * 200
    page["page_url"] = url
    assert tables["links"][:2] == [
        page
        | {"url": "http://example.org/docs/high", "href": "high", "text": "満潮", "rel": "next"},
        page | {"url": None, "href": "http://[", "text": "bad", "rel": None},
    ]
    assert [row["url"] for row in tables["links"][2:]] == [
        f"http://example.org/{n}" for n in range(1, 201)
    ]
    rows = [["Am", "Pm"], ["6", "12"], ["Shut", "Shut"]]
    assert tables["tables"] == [
        page | {"index": 1, "caption": "Times", "header_rows": 1, "rows": rows}
    ]
    assert [tuple(row.values())[:4] for row in tables["problems"]] == [
        (f"{folder}/a.warc.gz", len(member(FIRST)), "http://example.org/broken", "damaged"),
        (f"{folder}/b.warc", 0, "http://example.org/deep", "refused"),
        (f"{folder}/missing.warc", 0, None, "unreadable"),
    ]
    causes = ["incorrect data check", "depth limit", "No such file"]
    assert all(c in row["cause"] for c, row in zip(causes, tables["problems"], strict=True))


def test_two_workers_of_which_one_dies(spark, crawl, tmp_path, monkeypatch):
    prefix = f"shaky://{crawl}"
    summary = run(crawl / "warc.paths", tmp_path / "spark", spark=spark, prefix=prefix)
    assert (crawl / "died").exists()
    pids = {int(worker.rpartition(":")[2]) for worker in summary.workers}
    assert len(pids) >= 2 and os.getpid() not in pids

    assert (summary.files, summary.pages, summary.links, summary.tables) == (4, 202, 202, 1)
    assert summary.skipped == {"not a response": 1, "not status 200": 1}
    assert summary.problems == {"damaged": 1, "refused": 1, "unreadable": 1}
    tables = read_tables(tmp_path / "spark")
    check_known_rows(tables, prefix)
    assert not list((tmp_path / "spark").glob("_staging*"))

    fsspec.register_implementation("shaky", Shaky)
    monkeypatch.setattr(task, "BATCH_BYTES", task.BATCH_BYTES)  # Shaky changes it
    assert run_single_process(crawl / "warc.paths", tmp_path / "one", prefix=prefix) == summary
    assert read_tables(tmp_path / "one") == tables

    with pytest.raises(JobError, match="busy.warc, after 7 attempts: OSError: 503"):
        run(f"shaky://{crawl}/busy.warc", tmp_path / "failed", spark=spark)

    # The session is still the user's, and Spark reads what was written.
    [row] = spark.read.parquet(str(tmp_path / "spark/tables")).collect()
    assert row.asDict() == tables["tables"][0]
    first = spark.read.parquet(str(tmp_path / "spark/pages/part-00000.parquet")).first()
    assert first.date.astimezone(timezone.utc) == tables["pages"][0]["date"]


def test_spark_submit(crawl, tmp_path):
    script = subprocess.check_output([sys.executable, "-m", "tagwise.spark", "--script"], text=True)
    programs = Path(sys.executable).parent
    options = ["--master", "local[2]", "--conf", "spark.ui.enabled=false"]
    printed = subprocess.check_output(
        [programs / "spark-submit", *options, script.strip(), "in/warc.paths", "-o", "out"],
        cwd=tmp_path,
        env=os.environ
        | {"PATH": f"{programs}:{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"},
        text=True,
    )
    assert "problems: 3 (1 damaged, 1 refused, 1 unreadable)" in printed
    assert json.loads((tmp_path / "out/_summary.json").read_text())["pages"] == 202
    check_known_rows(read_tables(tmp_path / "out"), crawl)


def test_the_session_that_the_job_starts(crawl, tmp_path):
    """Its workers use this Python, whatever is on the path, and it keeps off the network."""
    program = """
from pyspark.sql import SparkSession
from tagwise.spark import run
pages = run("in", "out").pages
context = SparkSession.active().sparkContext
print(pages, context.uiWebUrl, context.getConf().get("spark.driver.bindAddress"))
"""
    environment = {name: value for name, value in os.environ.items() if name != "PYSPARK_PYTHON"}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, text=True
    )
    assert printed == "202 None 127.0.0.1\n"
