#!/usr/bin/env python3
"""Runs the tests of a build made with TAGWISE_COVERAGE, and reports the lines that they cover.

The tests run first without the public test data. Those that skipped something then run again with
it, if it is there. Either way the core must reach the minimum. `make coverage` does all of this.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MINIMUM_PERCENT = 95
LEAST_COVERED_SHOWN = 10

# For each file, whether each of its lines of code ran.
Coverage = dict[str, dict[int, bool]]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def llvm_tool(name: str) -> str:
    """The tool of the same release as Clang, since the format of profiles changes."""
    return output_of("clang", f"-print-prog-name={name}").strip()


def run_tests(build: Path, selection: list[str], environment: dict[str, str]) -> None:
    # With %m, all the runs of one program add to one file.
    profiles = {"LLVM_PROFILE_FILE": str(build / "profiles" / "%m.profraw")}
    jobs = str(os.cpu_count() or 1)
    subprocess.run(
        ["ctest", "--parallel", jobs, "--output-on-failure", "--no-tests=error", *selection],
        cwd=build,
        env=os.environ | profiles | environment,
        check=True,
    )


def tests_that_skipped(build: Path) -> list[str]:
    log = (build / "Testing" / "Temporary" / "LastTest.log").read_text(errors="replace")
    parts = re.split(r"^\d+/\d+ Test: (.*)$", log, flags=re.MULTILINE)
    outputs = zip(parts[1::2], parts[2::2], strict=True)
    return [name for name, output in outputs if re.search(r"SKIPPED|\d skipped", output)]


def measure(build: Path) -> Coverage:
    merged = build / "coverage.profdata"
    output_of(llvm_tool("llvm-profdata"), "merge", "-o", merged, *build.glob("profiles/*"))
    objects = [f"-object={path}" for path in build.glob("tests/test_*")]
    export = [llvm_tool("llvm-cov"), "export", "-format=lcov", f"-instr-profile={merged}"]
    tracefile = output_of(*export, build / "tagwise", *objects)
    (build / "coverage.lcov").write_text(tracefile)

    coverage: Coverage = {}
    lines: dict[int, bool] = {}
    for record in tracefile.splitlines():
        kind, _, value = record.partition(":")
        if kind == "SF":
            lines = coverage.setdefault(os.path.relpath(value, ROOT), {})
        elif kind == "DA":
            number, count = value.split(",")
            lines[int(number)] = int(count) > 0
    return {name: lines for name, lines in coverage.items() if lines}


def lines_under(coverage: Coverage, prefix: str) -> list[bool]:
    files = (lines for name, lines in coverage.items() if name.startswith(prefix))
    return [ran for lines in files for ran in lines.values()]


def percent(coverage: Coverage, prefix: str) -> float:
    lines = lines_under(coverage, prefix)
    return 100 * sum(lines) / len(lines)


def print_table(title: str, prefixes: Iterable[str], runs: dict[str, Coverage]) -> None:
    print(f"\n{title:<32}{'lines':>7}" + "".join(f"{name:>18}" for name in runs))
    for prefix in prefixes:
        total = len(lines_under(runs["own tests"], prefix))
        shares = "".join(f"{percent(run, prefix):17.2f}%" for run in runs.values())
        print(f"{prefix:<32}{total:>7}{shares}")


def write_uncovered(coverage: Coverage, path: Path) -> None:
    with path.open("w") as listing:
        for name in sorted(coverage):
            source = (ROOT / name).read_text().split("\n")
            for number, ran in coverage[name].items():
                if not ran:
                    print(f"{name}:{number}: {source[number - 1]}", file=listing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build.resolve()

    shutil.rmtree(build / "profiles", ignore_errors=True)
    absent = str(build / "absent")
    hidden = {"TAGWISE_SHARED": absent, "TAGWISE_CONFORMANCE": absent}
    run_tests(build, [], hidden | {"TAGWISE_REQUIRE_SHARED": "0"})
    own = measure(build)
    runs = {"own tests": own}

    shared = Path(os.environ.get("TAGWISE_SHARED") or ROOT.parent / "shared")
    if shared.exists() or {"TAGWISE_CONFORMANCE", "TAGWISE_REQUIRE_SHARED"} & os.environ.keys():
        names = "|".join(map(re.escape, tests_that_skipped(build)))
        run_tests(build, ["--tests-regex", f"^({names})$"], {})
        runs["with public data"] = measure(build)

    core = [name for name in own if name.startswith("src/")]
    least = sorted(core, key=lambda name: percent(own, name))[:LEAST_COVERED_SHOWN]
    print_table("Least covered in the core", least, runs)
    print_table("Folders", sorted({f"{Path(name).parent}/" for name in core}), runs)
    print_table("Totals", ["cli/", "io/", "src/"], runs)
    write_uncovered(own, build / "uncovered.txt")
    print(f"\nThe lines that our own tests miss are in {build / 'uncovered.txt'}.")

    if percent(own, "src/") < MINIMUM_PERCENT:
        print(f"Less than {MINIMUM_PERCENT}% of the core (src/) is covered.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed with status {error.returncode}")
