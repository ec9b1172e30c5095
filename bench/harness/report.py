"""Results, and their three renderings."""

import json
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from . import build
from .corpora import PAGE_CORPORA
from .measure import OURS

MB = 1e6


@dataclass
class Table:
    title: str
    rows: list[list[str]]  # the first is the header

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in self.rows
        ]
        return "\n".join([self.title, *lines, ""])

    def markdown(self) -> str:
        rule = ["---"] + ["---:"] * (len(self.rows[0]) - 1)
        lines = [f"| {' | '.join(row)} |" for row in (self.rows[0], rule, *self.rows[1:])]
        return "\n".join([self.title, "", *lines, ""])


def label(side: str) -> str:
    return side if side == OURS else f"{side} {build.peer(side).version}"


@dataclass
class Speeds:
    """MB of input a second, by corpus and then by side."""

    job: str
    description: str
    by_corpus: dict[str, dict[str, float]] = field(default_factory=dict)

    def add(self, corpus: str, size: int, seconds: Mapping[str, float]) -> None:
        self.by_corpus[corpus] = {side: size / MB / best for side, best in seconds.items()}

    def _row(self, side: str) -> list[str]:
        speeds = {corpus: sides[side] for corpus, sides in self.by_corpus.items()}
        cells = [f"{speed:,.{0 if speed >= 10 else 1}f}" for speed in speeds.values()]
        if side == OURS:
            return [side, *cells, ""]
        ratios = {corpus: self.by_corpus[corpus][OURS] / speed for corpus, speed in speeds.items()}
        cells = [f"{cell} ({r:.2f}x)" for cell, r in zip(cells, ratios.values(), strict=True)]
        counted = [ratio for corpus, ratio in ratios.items() if corpus in PAGE_CORPORA]
        mean = f"{statistics.geometric_mean(counted):.2f}x" if counted else ""
        return [label(side), *cells, mean]

    def table(self) -> Table:
        sides = next(iter(self.by_corpus.values()))
        title = f"{self.job}: {self.description}. MB/s (and how many times faster tagwise is)."
        return Table(title, [["", *self.by_corpus, "geomean"], *map(self._row, sides)])

    def records(self) -> list[dict[str, str | float]]:
        return [
            {
                "job": self.job,
                "corpus": corpus,
                "peer": peer,
                "ours_mb_s": round(sides[OURS], 2),
                "peer_mb_s": round(speed, 2),
            }
            for corpus, sides in self.by_corpus.items()
            for peer, speed in sides.items()
            if peer != OURS
        ]


Result = Speeds | Table


def as_json(results: Iterable[Result]) -> str:
    speeds = (result for result in results if isinstance(result, Speeds))
    return json.dumps([record for result in speeds for record in result.records()], indent=1)
