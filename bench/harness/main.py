"""Times tagwise against its peers. docs/benchmarks.md describes the jobs and the method."""

import argparse
import resource
import sys
from collections.abc import Iterator
from typing import Protocol

from . import build, commands, corpora, in_memory, scale
from .cache import UnavailableError, say
from .measure import FailedError, Settings
from .report import Result, Speeds, as_json

MEMORY_LIMIT_BYTES = 8 << 30


class Job(Protocol):
    def prepare(self, settings: Settings) -> None:
        """Fetches and builds whatever the job needs."""

    def run(self, settings: Settings) -> Iterator[Result]:
        """Measures, and does nothing slow besides."""


JOBS: dict[str, list[Job]] = {
    "tokenize": [in_memory.TOKENIZE],
    "parse": [in_memory.PARSE, in_memory.ParseMemory()],
    "serialize": [in_memory.SERIALIZE],
    "select": [in_memory.SELECT],
    "rewrite": [in_memory.REWRITE, in_memory.REWRITE_STREAM],
    "select-command": [commands.Select()],
    "tables": [commands.Tables()],
    "lint": [commands.Lint()],
    "xlsx": [scale.Workbook()],
    "tokens-pipe": [scale.TOKENS_STREAM],
    "rewrite-pipe": [scale.REWRITE_STREAM],
}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="--job, --corpus and --peer may be repeated. Corpora and peers are kept in "
        "$TAGWISE_BENCH_CACHE, or else .cache/bench.",
    )
    add = parser.add_argument
    add("--job", action="append", choices=JOBS, metavar="NAME", help=", ".join(JOBS))
    add(
        "--corpus",
        action="append",
        default=[],
        metavar="DIR",
        help=f"a folder of pages in place of the usual ones, or one of {', '.join(corpora.NAMES)}",
    )
    add(
        "--peer",
        action="append",
        default=[],
        choices=[*build.PEER_NAMES, "none"],
        metavar="NAME",
        help=f"{', '.join(build.PEER_NAMES)}; or none, to time or profile tagwise alone",
    )
    add("--rounds", type=_positive, metavar="N", help="give every side exactly N rounds")
    step = parser.add_mutually_exclusive_group().add_argument
    step("--build-only", action="store_true", help="fetch and build, and time nothing")
    step("--no-build", action="store_true", help="time what the last build left")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print the speeds as JSON, and the tables to stderr")
    form("--markdown", action="store_true", help="print the tables as Markdown")
    return parser.parse_args()


def _limit_memory() -> None:
    """A side that runs away on some page should fail before it exhausts the machine."""
    if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, resource.RLIM_INFINITY))


def _run(arguments: argparse.Namespace) -> None:
    settings = Settings(arguments.corpus, arguments.peer, arguments.rounds)
    jobs = [job for name in arguments.job or JOBS for job in JOBS[name]]
    if not arguments.no_build:
        for job in jobs:
            job.prepare(settings)
    if arguments.build_only:
        return
    _limit_memory()
    results = []
    for job in jobs:
        for result in job.run(settings):
            results.append(result)
            table = result.table() if isinstance(result, Speeds) else result
            text = table.markdown() if arguments.markdown else table.text()
            print(text, file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if arguments.json:
        print(as_json(results))


def main() -> int:
    try:
        _run(_arguments())
    except (UnavailableError, FailedError, OSError) as error:
        say(str(error))
        return 1
    return 0
