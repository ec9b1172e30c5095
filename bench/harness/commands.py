"""Jobs that time whole commands, on one thread, reading files that the system has cached."""

import csv
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from . import build, corpora
from .measure import OURS, Counts, FailedError, Settings, cross_check
from .report import Result, Speeds

ROUNDS = 7
TABLE_ROWS = 20_000
ENVIRONMENT = os.environ | {"GOMAXPROCS": "1", "OMP_NUM_THREADS": "1"}

Command = Sequence[str | Path]


def tagwise(name: str, *arguments: str | Path) -> Command:
    return [build.OUR_COMMAND, name, "-j1", *arguments]


def _execute(command: Command, statuses: Container[int] = (0, 1), *, keep: bool = False) -> bytes:
    """Runs a command, and returns what it printed if asked to keep that."""
    output = subprocess.PIPE if keep else subprocess.DEVNULL
    done = subprocess.run(command, stdout=output, stderr=output, env=ENVIRONMENT, check=False)
    if done.returncode not in statuses:
        words = shlex.join(map(str, command[:7]))
        reason = (done.stderr or b"").decode(errors="replace")[-2000:]
        raise FailedError(f"`{words} ...` ended with status {done.returncode}\n{reason}")
    return done.stdout or b""


def _seconds(commands: Iterable[Command], statuses: Container[int] = (0, 1)) -> float:
    start = time.perf_counter()
    for command in commands:
        _execute(command, statuses)
    return time.perf_counter() - start


def _size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """In memory where possible, so that no disk is timed."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


class CommandJob:
    peers: tuple[str, ...]
    page_step = 1  # thins out the named corpora, for slow peers

    def prepare(self, settings: Settings) -> None:
        self.inputs(settings)
        settings.peers(self.peers)
        build.build_our_command()

    def inputs(self, settings: Settings) -> dict[str, list[Path]]:
        return {
            name: corpora.pages(folder)[:: self.page_step if name in corpora.PAGE_CORPORA else 1]
            for name, folder in settings.corpora(corpora.PAGE_CORPORA).items()
        }


class Select(CommandJob):
    """pup and htmlq read one page a process, so tagwise is timed both that way and its own."""

    peers = ("pup", "htmlq")
    page_step = 2
    PER_PAGE = "tagwise, per page"

    def run(self, settings: Settings) -> Iterator[Result]:
        links = tagwise("select", "a[href]", "--attr", "href")
        options = {
            "pup": ["--plain", "a[href] attr{href}", "--file"],
            "htmlq": ["a[href]", "--attribute", "href", "--filename"],
        }
        peers = settings.peers(self.peers)
        together = Speeds("select-command", "print each link; tagwise takes all pages in one call")
        apart = Speeds("select-command-per-page", "the same, with every side started for each page")
        for corpus, pages in self.inputs(settings).items():
            sides: dict[str, list[Command]] = {
                OURS: [[*links, *pages]],
                self.PER_PAGE: [[*links, page] for page in pages],
            }
            ours = self._links(sides[OURS])
            for name, built in peers.items():
                sides[name] = [[built.path, *options[name], page] for page in pages]
                cross_check(name, corpus, ours, self._links(sides[name]), {"links": 0.01})
            best = settings.race({n: partial(_seconds, c) for n, c in sides.items()}, ROUNDS)
            per_page = best.pop(self.PER_PAGE)
            together.add(corpus, _size(pages), best)
            apart.add(corpus, _size(pages), best | {OURS: per_page})
        yield together
        yield apart

    @staticmethod
    def _links(commands: list[Command]) -> Counts:
        return {"links": sum(len(_execute(command, keep=True).split()) for command in commands)}


class Lint(CommandJob):
    """The two report different things by design, so there are no counts to compare."""

    peers = ("tidy",)

    def run(self, settings: Settings) -> Iterator[Result]:
        speeds = Speeds("lint", "report the faults of all pages in one call")
        for corpus, pages in self.inputs(settings).items():
            sides = {OURS: partial(_seconds, [tagwise("lint", *pages)])}
            for name, built in settings.peers(self.peers).items():
                tidy: Command = [built.path, "-quiet", "-errors", "-utf8", *pages]
                sides[name] = partial(_seconds, [tidy], statuses=(0, 1, 2))  # 2: it found errors
            speeds.add(corpus, _size(pages), settings.race(sides, ROUNDS))
        yield speeds


def _our_tables(pages: list[Path], folder: str) -> float:
    return _seconds([tagwise("tables", "--format", "csv", "-o", f"{folder}/", *pages)])


def _peer_tables(name: str, pages: list[Path], folder: str) -> float:
    command: Command = [build.peer(name).path, build.SIDES / "tables.py", name, folder, *pages]
    return float(_execute(command, statuses=(0,), keep=True))


def _into_scratch(convert: Callable[[str], float]) -> float:
    with scratch_folder() as folder:
        return convert(folder)


def _count_tables(convert: Callable[[str], float]) -> Counts:
    counts = {"tables": 0, "rows": 0}
    csv.field_size_limit(1 << 30)
    with scratch_folder() as folder:
        convert(folder)
        for path in Path(folder).rglob("*.csv"):
            with path.open(newline="", encoding="utf-8") as file:
                counts["tables"] += 1
                counts["rows"] += sum(1 for _ in csv.reader(file))
    return counts


class Tables(CommandJob):
    peers = ("pandas", "turbohtml")
    page_step = 2

    def inputs(self, settings: Settings) -> dict[str, list[Path]]:
        one_table = {} if settings.corpus_choices else {"one table": [corpora.table(TABLE_ROWS)]}
        return super().inputs(settings) | one_table

    def run(self, settings: Settings) -> Iterator[Result]:
        speeds = Speeds("tables", "write each table to a CSV file")
        for corpus, pages in self.inputs(settings).items():
            sides = {OURS: partial(_our_tables, pages)}
            ours = _count_tables(sides[OURS])
            for name in settings.peers(self.peers):
                sides[name] = partial(_peer_tables, name, pages)
                cross_check(
                    name, corpus, ours, _count_tables(sides[name]), {"tables": 0, "rows": 0}
                )
            timed = {name: partial(_into_scratch, convert) for name, convert in sides.items()}
            speeds.add(corpus, _size(pages), settings.race(timed, ROUNDS))
        yield speeds
