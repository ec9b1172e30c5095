#!/usr/bin/env python3
"""Checks `tagwise lint --fix` on copies of real pages or templates, through the command alone.

With the default rules and with all, `tagwise tree` must print the same before and after, with
scripting off and on, and a second run must change nothing."""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PAGES_IN_A_RUN = 100


def read_all(folder: Path) -> dict[Path, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


def trees_of(program: str, folder: Path, pages: list[Path]) -> list[bytes]:
    command = [program, "tree", "--format", "html5lib", "--", *map(str, pages)]
    return [
        subprocess.run(line, cwd=folder, capture_output=True, check=True).stdout
        for line in (command, [*command[:2], "--scripting", *command[2:]])
    ]


def changed_trees(program: str, old: Path, new: Path, pages: list[Path]) -> list[Path]:
    """Compares many pages in one run, and looks closer only where they differ."""
    if len(pages) <= PAGES_IN_A_RUN and (
        not pages or trees_of(program, old, pages) == trees_of(program, new, pages)
    ):
        return []
    if len(pages) == 1:
        return pages
    halves = pages[: len(pages) // 2], pages[len(pages) // 2 :]
    return [page for half in halves for page in changed_trees(program, old, new, half)]


def fix(program: str, folder: Path, rules: list[str]) -> str:
    """Returns what the command says of the run."""
    command = [program, "lint", "--fix", "--no-config", "--no-ignore", "--format", "gnu", *rules]
    done = subprocess.run(
        [*command, str(folder)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if done.returncode not in (0, 1):
        print(done.stderr[-500:], file=sys.stderr)
    return "; ".join(re.findall(r"^tagwise: ((?:read|fixed) .*)", done.stderr, re.MULTILINE))


def check(program: str, source: Path, rules: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy")
        shutil.copytree(source, copy, copy_function=shutil.copyfile, ignore_dangling_symlinks=True)
        before = read_all(copy)
        summary = fix(program, copy, rules)
        after = read_all(copy)
        edited = [path.relative_to(copy) for path in before if before[path] != after[path]]
        faults = [
            f"the tree of {page} changed" for page in changed_trees(program, source, copy, edited)
        ]
        fix(program, copy, rules)
        faults += [
            f"a second run changed {path.relative_to(copy)}"
            for path, digest in read_all(copy).items()
            if digest != after[path]
        ]
    print(source.name, *rules, summary, *faults or ["no faults"], sep="  ", flush=True)
    return bool(summary) and not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/tagwise"))
    options = parser.parse_args()
    results = [
        check(str(options.program.resolve()), folder, rules)
        for folder in options.folders
        for rules in ([], ["--enable", "all"])
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
