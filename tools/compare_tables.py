#!/usr/bin/env python3
"""Compares the grids of `tagwise tables` with those that Chromium draws.

The tables are random, with spans, row groups and hidden parts. Each is laid out on squares of one
size, and the browser is asked which cell is on top in the middle of each square.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import count

from chromium import Chromium

Grid = list[list[str]]

DRAW = """(html) => {
    const side = 6, most_columns = 60;
    document.open();
    document.write(`<!doctype html><style>
        body { margin: 0; font-size: 0 }
        table { border-spacing: 0; table-layout: fixed; width: ${side * most_columns}px }
        col { width: ${side}px }  tr { height: ${side}px }  td, th { padding: 0 }
        </style><table><col span=${most_columns}>${html}</table>`);
    document.close();
    const length = Math.round(document.querySelector('table').offsetHeight / side);
    return Array.from({length}, (_, row) => Array.from({length: most_columns}, (_, column) =>
        document.elementFromPoint((column + 0.5) * side, (row + 0.5) * side)
            .closest('td, th')?.textContent ?? ''));
}"""

SPANS = [
    "0",
    "1",
    "2",
    "2",
    "2",
    "3",
    "3",
    "4",
    "",
    "x",
    "-2",
    "-0",
    "+2",
    " 2",
    "2px",
    "2.9",
    "02",
]
HIDING = [
    " hidden",
    " style='display:none'",
    " style='DISPLAY : none !important; display: revert'",
    " style='display:none; display:revert'",
    " style='display:none; display:nonsense'",
    " style='/* display:none */'",
]


def random_row(rng: random.Random, names: Iterator[int], hiding: str) -> str:
    cells = []
    for _ in range(rng.randrange(6)):
        spans = [f" {name}='{rng.choice(SPANS)}'" for name in ("colspan", "rowspan")]
        attributes = "".join(span for span in spans if rng.random() < 0.35) + maybe_hiding(rng)
        cells.append(f"<{rng.choice(['td', 'td', 'th'])}{attributes}>{next(names)}")
    return f"<tr{hiding}>{''.join(cells)}</tr>"


def maybe_hiding(rng: random.Random) -> str:
    return rng.choice(HIDING) if rng.random() < 0.12 else ""


def random_table(rng: random.Random) -> str:
    """What goes inside the table's tags. Each cell holds a number of its own."""
    names = count(1)
    groups = []
    for _ in range(rng.randint(1, 4)):
        rows = "".join(random_row(rng, names, maybe_hiding(rng)) for _ in range(rng.randrange(6)))
        tag = rng.choice(["thead", "tbody", "tfoot", ""])
        groups.append(f"<{tag}{maybe_hiding(rng)}>{rows}</{tag}>" if tag else rows)
    return "".join(groups)


def trimmed(grid: Grid) -> Grid:
    width = max((i + 1 for row in grid for i, cell in enumerate(row) if cell), default=0)
    return [row[:width] for row in grid]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/tagwise")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    tables = [random_table(rng) for _ in range(options.count)]
    page = "".join(f"<table>{table}</table>" for table in tables)
    command = [options.program, "tables", "--format", "json"]
    extracted = json.loads(subprocess.check_output(command, input=page, text=True))
    differing = 0
    with Chromium() as browser:
        for table, ours in zip(tables, extracted, strict=True):
            drawn = trimmed(browser.call(DRAW, table))
            if drawn != ours["rows"]:
                differing += 1
                print(f"{table}\n  tagwise:  {ours['rows']}\n  Chromium: {drawn}")
        print(f"{differing} of {len(tables)} grids differ from {browser.version}")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
