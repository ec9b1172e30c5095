"""Jobs that show how the command's time and memory behave on huge inputs. They have no peers."""

import contextlib
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from . import build, corpora
from .commands import Command, scratch_folder, tagwise
from .measure import FailedError, Settings
from .report import MB, Result, Table

STREAM_BYTES = 1_000_000_000
WORKBOOK_ROWS = (250_000, 1_000_000)


def _seconds_and_peak(command: Command, chunks: Iterable[bytes] = ()) -> tuple[float, int]:
    """GNU time starts the command, since a child of this process would inherit its peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        measured = [build.gnu_time(), "--format=%M", "--output", report.name, *command]
        start = time.perf_counter()
        process = subprocess.Popen(measured, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        assert process.stdin
        with contextlib.suppress(BrokenPipeError), process.stdin as pipe:
            pipe.writelines(chunks)
        if process.wait() != 0:
            raise FailedError(f"tagwise {command[1]} ended with status {process.returncode}")
        return time.perf_counter() - start, 1024 * int(report.read())


@dataclass(frozen=True)
class Stream:
    """The page corpora, end to end and over again, through a pipe."""

    name: str
    arguments: tuple[str, ...]

    def prepare(self, settings: Settings) -> None:
        settings.corpora(corpora.PAGE_CORPORA)
        build.gnu_time()
        build.build_our_command()

    def run(self, settings: Settings) -> Iterator[Result]:
        folders = settings.corpora(corpora.PAGE_CORPORA).values()
        pages = b"".join(page for folder in folders for page in corpora.load(folder))
        repeats = -(-STREAM_BYTES // len(pages))
        seconds, peak = _seconds_and_peak(tagwise(*self.arguments), (pages for _ in range(repeats)))
        size = repeats * len(pages) / MB
        figures = [f"{size:,.0f}", f"{seconds:.1f}", f"{size / seconds:,.0f}", f"{peak / MB:.1f}"]
        rows = [
            ["", "input MB", "seconds", "MB/s", "peak MB"],
            [self.arguments[0], *figures],
        ]
        yield Table(self.name, "pages through a pipe", rows)


TOKENS_STREAM = Stream("tokens-pipe", ("tokens",))
REWRITE_STREAM = Stream(
    "rewrite-pipe", ("rewrite", "--stream", "-s", "a[href]", "--set", "rel=nofollow")
)


def _rows_in(workbook: Path) -> int:
    mark = b"</row>"
    rows, tail = 0, b""
    with zipfile.ZipFile(workbook) as archive, archive.open("xl/worksheets/sheet1.xml") as sheet:
        while chunk := sheet.read(1 << 20):
            rows += (tail + chunk).count(mark)
            tail = chunk[1 - len(mark) :]
    return rows


class Workbook:
    def prepare(self, _settings: Settings) -> None:
        for count in WORKBOOK_ROWS:
            corpora.table(count)
        build.gnu_time()
        build.build_our_command()

    def run(self, _settings: Settings) -> Iterator[Result]:
        rows = [["rows", "input MB", "seconds", "microseconds a row", "peak MB", "peak / input"]]
        for count in WORKBOOK_ROWS:
            page = corpora.table(count)
            with scratch_folder() as folder:
                workbook = Path(folder, "table.xlsx")
                seconds, peak = _seconds_and_peak(tagwise("tables", page, "-o", workbook))
                if (written := _rows_in(workbook)) != count + 1:
                    raise FailedError(f"the workbook has {written:,} rows, not {count + 1:,}")
            size = page.stat().st_size
            times = [f"{seconds:.2f}", f"{seconds / count * 1e6:.2f}"]
            memory = [f"{peak / MB:.0f}", f"{peak / size:.2f}"]
            rows.append([f"{count:,}", f"{size / MB:.0f}", *times, *memory])
        yield Table("xlsx", "one table of ten columns to a workbook", rows)
