"""The whole way from WARC files to Parquet, in one process and on Spark. It has no peers."""

import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import build, corpora
from .cache import ROOT, UnavailableError, cached, call, say
from .measure import FailedError, Settings
from .report import MB, Result, Table

CORPORA = ("web", "modern")
FILES = 2
HTML_BYTES_PER_FILE = 100_000_000


def _environment() -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extra = project["optional-dependencies"]["spark"]

    def install(folder: Path) -> None:
        call(sys.executable, "-m", "venv", folder)
        call(folder / "bin/pip", "install", "--no-compile", *extra)

    digest = hashlib.sha256(" ".join([sys.version, *extra]).encode()).hexdigest()[:12]
    return cached(f"peers/spark-{digest}", install)


def _member(kind: str, url: str, block: bytes) -> bytes:
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, kind + url)}>\r\n"
        f"WARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(header.encode() + block + b"\r\n\r\n", 6, mtime=0)


def _capture(number: int, page: bytes) -> bytes:
    """Three records, as Common Crawl has for each page."""
    url = f"https://site{number}.example/section/page.html"
    fields = "".join(f"X-Field-{n}: an ordinary value\r\n" for n in range(15))
    response = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n{fields}\r\n"
    return (
        _member("request", url, b"GET /section/page.html HTTP/1.1\r\n\r\n")
        + _member("response", url, response.encode() + page)
        + _member("metadata", url, b"fetchTimeMs: 100\r\n")
    )


def _write_warcs(corpus: Path, folder: Path) -> None:
    pages = corpora.load(corpus, HTML_BYTES_PER_FILE)
    repeats = max(1, round(HTML_BYTES_PER_FILE / sum(map(len, pages))))
    captures = b"".join(_capture(number, page) for number, page in enumerate(pages))
    for number in range(FILES):
        (folder / f"{number}.warc.gz").write_bytes(captures * repeats)
    totals = [FILES * repeats * total for total in (len(pages), sum(map(len, pages)))]
    (folder / "totals.json").write_text(json.dumps(totals))


def _warcs(corpus: Path) -> Path:
    files = [(str(page), page.stat().st_mtime_ns) for page in corpora.pages(corpus)]
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    return cached(f"warcs/{digest}", partial(_write_warcs, corpus))


def _measure(folders: list[Path]) -> list[dict[str, dict[str, float]]]:
    """For start-up and then for each folder, the figures of each way to run."""
    with tempfile.TemporaryDirectory() as scratch:
        first = Path(scratch, "first")
        first.mkdir()
        for number in range(FILES):
            (first / f"{number}.warc.gz").write_bytes(_capture(number, b"<a href=a>"))
        done = subprocess.run(
            [
                _environment() / "bin/python",
                "-P",
                build.SIDES / "parquet_job.py",
                scratch,
                first,
                *folders,
            ],
            env=os.environ | {"PYTHONPATH": str(build.OUR_MODULE / "site")},
            capture_output=True,
            text=True,
            check=False,
        )
    if done.returncode != 0:
        raise FailedError(f"the job failed:\n{done.stderr[-4000:]}")
    return [json.loads(line) for line in done.stdout.splitlines()]


class Crawl:
    def _is_available(self) -> bool:
        try:
            if not shutil.which("java"):
                raise UnavailableError("java is not installed")
            _environment()
        except UnavailableError as error:
            say(f"leaving out spark: {error}")
            return False
        return True

    def prepare(self, settings: Settings) -> None:
        if self._is_available():
            for corpus in settings.corpora(CORPORA).values():
                _warcs(corpus)
            build.build_our_module()

    def run(self, settings: Settings) -> Iterator[Result]:
        if not self._is_available():
            return
        folders = {name: _warcs(corpus) for name, corpus in settings.corpora(CORPORA).items()}
        start_up, *runs = _measure(list(folders.values()))
        sizes = ["KB a page", "links a page", "Parquet KB a page"]
        rows = [["", *sizes, "pages a core-second", "MB a core-second"]]
        for (name, folder), ways in zip(folders.items(), runs, strict=True):
            pages, size = json.loads((folder / "totals.json").read_text())
            for way, run in ways.items():
                if run["pages"] != pages:
                    raise FailedError(f"{way} gave {run['pages']:,} of the {pages:,} pages")
                each = (size / 1e3, run["links"], run["written"] / 1e3)
                figures = [*(n / pages for n in each), pages / run["cpu"], size / MB / run["cpu"]]
                rows.append([f"{name}, {way}", *(f"{figure:,.0f}" for figure in figures)])
        yield Table(
            "spark",
            "gzipped WARC files to Parquet, counting the CPU time of every process; Spark's start "
            f"takes {start_up['Spark']['cpu']:.0f} core-seconds more",
            rows,
        )
