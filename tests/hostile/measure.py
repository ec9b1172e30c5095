#!/usr/bin/env python3
"""Runs every command on every hostile shape at two sizes, and judges how its cost grows.

It prints CPU time and peak memory at n and 10n repeats, and exits with 1 unless each pair is linear
or is refused by a named limit. It needs prlimit and GNU time.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runs import COMMANDS, MIB, run
from shapes import SHAPES

GROWTH = 10
# Caches and sorting make a linear job grow by more than the input does. A square grows by 100.
MOST_GROWTH = 30
# Less than this is the cost of starting, and noise.
LEAST_SECONDS = 0.002
GOOD = ("linear", "refused")


def growth(small, large):
    return large.seconds / max(small.seconds, LEAST_SECONDS), large.peak_bytes / small.peak_bytes


def verdict(small, large):
    if max(small.status, large.status) > 2 or "out of memory" in large.message:
        return "OVER THE CAP"
    if large.limit:
        return f"refused: {large.limit}"
    if max(growth(small, large)) > MOST_GROWTH:
        return "SUPERLINEAR"
    return "linear" if large.status < 2 else f"refused: {large.message.split(': ', 2)[-1][:60]!r}"


def measure(shape, options):
    """Yields a verdict and a row of the table for each command."""
    caps = {"memory": options.memory * MIB, "seconds": options.seconds, "with_peak": True}
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "small.html"), Path(folder, "large.html")]
        for path, repeats in zip(paths, (options.repeats, options.repeats * GROWTH)):
            path.write_bytes(shape.make(repeats))
        size = paths[1].stat().st_size
        for name, arguments in COMMANDS.items():
            if not re.search(options.pattern, f"{shape.name} {name}"):
                continue
            small, large = (run(options.tagwise, arguments, path, **caps) for path in paths)
            judged = verdict(small, large)
            cells = [
                shape.name,
                name,
                f"{size / 1e6:.2f}",
                f"{large.output_bytes / 1e6:.1f}",
                *(f"{outcome.seconds * 1000:.0f}" for outcome in (small, large)),
                *(f"{outcome.peak_bytes / 1e6:.0f}" for outcome in (small, large)),
                *(f"{factor:.1f}" for factor in growth(small, large)),
                judged,
            ]
            yield judged.partition(":")[0], "\t".join(cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for 'SHAPE COMMAND'")
    parser.add_argument("--tagwise", default=Path(__file__).parents[2] / "build" / "tagwise")
    parser.add_argument("--repeats", type=int, default=3000, help="n (default %(default)s)")
    parser.add_argument("--memory", type=int, default=1024, help="the cap on a run, in MiB")
    parser.add_argument("--seconds", type=int, default=10, help="the cap on a run's CPU time")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()

    print(
        "shape\tcommand\tMB in\tMB out\tms at n\tms at 10n\tMB at n\tMB at 10n"
        "\ttime growth\tmemory growth\tverdict"
    )
    verdicts = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for rows in pool.map(lambda shape: list(measure(shape, options)), SHAPES):
            for judged, row in rows:
                verdicts[judged] += 1
                print(row, flush=True)
    print(", ".join(f"{count} {name}" for name, count in verdicts.items()), file=sys.stderr)
    return 0 if verdicts and all(name in GOOD for name in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
