#!/usr/bin/env python3
"""Compares the trees of `tagwise tree` with those of Chromium's DOMParser.

Both read every page in the given folders, and seeded tag soups. Each input on which they differ is
cut down to a minimal one and matched against the known differences, which docs/conformance.md
explains. Exits with 1 if any is not known.
"""

from __future__ import annotations

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

from chromium import Chromium, ChromiumError
from compare_trees_known import KNOWN_DIFFERENCES
from compare_trees_soup import make_soup

TOOLS = Path(__file__).resolve().parent
BATCH_CHARACTERS = 1_000_000
BATCH_INPUTS = 2000

# What minimizing removes, coarsest first: whole tags and runs of text, then words and characters.
UNITS = [r"<[^<>]*>|[^<]+|<", r"&#?\w+;|\w+|."]


@dataclass
class Case:
    name: str
    text: str


def batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_INPUTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Parsers:
    """Both parsers. Each gives trees in the dump format of html5lib-tests."""

    def __init__(self, tagwise: Path, browser: Chromium) -> None:
        self._tagwise = tagwise
        self._browser = browser
        self._script = (TOOLS / "compare_trees.js").read_text()

    def theirs(self, texts: list[str]) -> list[str]:
        trees: list[str] = self._browser.call(self._script, texts)
        return trees

    def ours(self, texts: list[str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            for number, text in enumerate(texts):
                # The mark fixes the encoding, and keeps a leading U+FEFF as text, like DOMParser.
                Path(folder, f"{number:06}.html").write_bytes(text.encode("utf-8-sig"))
            command = [str(self._tagwise), "tree", "--format", "html5lib", folder]
            output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()
        trees = re.split(rf"\n?==> {re.escape(folder)}/\d+\.html <==\n", output)[1:]
        if len(trees) != len(texts):
            sys.exit(f"tagwise gave {len(trees)} trees for {len(texts)} inputs")
        return trees

    def differ(self, texts: list[str]) -> list[bool]:
        return [
            ours.rstrip("\n") != theirs.rstrip("\n")
            for batch in batches(texts)
            for ours, theirs in zip(self.ours(batch), self.theirs(batch))
        ]

    def differing(self, cases: list[Case]) -> list[Case]:
        verdicts = self.differ([case.text for case in cases])
        return [case for case, differs in zip(cases, verdicts) if differs]


def shrink(text: str) -> Generator[str, bool, str]:
    """Yields smaller texts, is told whether each still differs, and returns the smallest."""
    for unit in UNITS:
        parts = re.findall(unit, text, re.DOTALL)
        step = max(len(parts) // 2, 1)
        while step > 0:
            count_before = len(parts)
            start = 0
            while start < len(parts):
                smaller = parts[:start] + parts[start + step :]
                if (yield "".join(smaller)):
                    parts = smaller
                else:
                    start += step
            if step > 1 or len(parts) == count_before:
                step //= 2
        text = "".join(parts)
    return text


def minimize(parsers: Parsers, texts: list[str]) -> list[str]:
    """Shrinks all the texts in step, since asking the parsers costs by the batch."""
    smallest = list(texts)
    searches = [shrink(text) for text in texts]
    attempts = {index: next(search) for index, search in enumerate(searches)}
    while attempts:
        for index, differs in zip(list(attempts), parsers.differ(list(attempts.values()))):
            try:
                attempts[index] = searches[index].send(differs)
            except StopIteration as finished:
                smallest[index] = finished.value
                del attempts[index]
    return smallest


def classify(parsers: Parsers, cases: list[Case]) -> tuple[Counter[str], dict[str, str]]:
    """Counts the known differences, and maps each unknown minimal input to where it came from."""
    counts: Counter[str] = Counter()
    unknown: dict[str, str] = {}
    while cases:
        without_known = []
        for case, minimal in zip(cases, minimize(parsers, [case.text for case in cases])):
            known = next((known for known in KNOWN_DIFFERENCES if known.explains(minimal)), None)
            if known and (rest := known.remove_from(case.text)) != case.text:
                counts[known.name] += 1
                without_known.append(Case(case.name, rest))
            else:
                unknown.setdefault(minimal, case.name)
        # A known difference must not hide another in the same input.
        cases = parsers.differing(without_known)
    return counts, unknown


def print_difference(parsers: Parsers, name: str, text: str) -> None:
    print(f"\n{name}: {text!a}")
    trees = (parsers.ours([text])[0].splitlines(), parsers.theirs([text])[0].splitlines())
    for line in difflib.unified_diff(*trees, "tagwise", "chromium", lineterm=""):
        print(" ", ascii(line)[1:-1])


def read_pages(folder: Path) -> list[Case]:
    """Both parsers get the same characters, so the page's encoding does not matter."""
    pages = [
        Case(str(path), path.read_bytes().decode("utf-8-sig", errors="replace"))
        for path in sorted(folder.rglob("*.html"))
    ]
    if not pages:
        sys.exit(f"{folder} has no .html files")
    return pages


def compare(parsers: Parsers, label: str, cases: list[Case], show: int) -> bool:
    differing = parsers.differing(cases)
    print(f"{label}: {len(cases) - len(differing):,} of {len(cases):,} agree", flush=True)
    counts, unknown = classify(parsers, differing)
    for name, count in counts.most_common():
        print(f"{count:8,}  {name}")
    if unknown:
        print(f"{len(unknown):8,}  UNEXPLAINED minimal inputs")
    for text in sorted(unknown, key=len)[:show]:
        print_difference(parsers, unknown[text], text)
    return not unknown


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="folders of .html files")
    parser.add_argument("--soups", type=int, default=50_000, help="how many (default 50,000)")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=20, help="unexplained inputs to print")
    parser.add_argument("--tagwise", type=Path, default=TOOLS.parent / "build" / "tagwise")
    options = parser.parse_args()

    seeds = range(options.first_seed, options.first_seed + options.soups)
    groups = {str(folder): read_pages(folder) for folder in options.folders}
    groups["soups"] = [Case(f"soup {seed}", make_soup(seed)) for seed in seeds]
    with Chromium() as browser:
        print(browser.version)
        parsers = Parsers(options.tagwise.resolve(), browser)
        results = [compare(parsers, label, cases, options.show) for label, cases in groups.items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ChromiumError, OSError, subprocess.CalledProcessError) as error:
        print(f"compare_trees: {error}", file=sys.stderr)
        sys.exit(2)
