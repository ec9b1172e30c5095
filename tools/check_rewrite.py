"""Edits every template of some projects and undoes the edit, for docs/conformance.md.

    tools/check_rewrite.py build/tagwise EDITED PROJECT...

Each project is copied, and an attribute is set on every element and removed again. The files as
they were in between stay in the folder EDITED, for a compiler to read. A line of the table is
printed for each project, and then the refusals and the files that were not restored.
"""

import collections
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TEMPLATES = re.compile(
    r"\.(html|jinja2?|j2|twig|liquid|php|phtml|erb|hbs|vue|svelte|cshtml|razor|jspf?)$"
)


def rewrite(command: str, edit: list[str], files: list[Path]) -> dict[str, str]:
    """Returns the reason for each file that was refused."""
    arguments = [command, "rewrite", "--in-place", "-s", *edit, *map(str, files)]
    errors = subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    return dict(re.findall(r"^tagwise: (.*?): (cannot edit .*)", errors, re.MULTILINE))


def copy_file(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def check(command: str, project: Path, edited: Path) -> list[str]:
    names = sorted(
        path.relative_to(project)
        for path in project.rglob("*")
        if TEMPLATES.search(path.name) and path.is_file()
    )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        files = [copy_file(project / name, copy / name) for name in names]

        def differing() -> list[Path]:
            return [n for n in names if (copy / n).read_bytes() != (project / n).read_bytes()]

        refused = rewrite(command, ["*", "--set", "data-probe=1"], files)
        changed = differing()
        for name in changed:
            copy_file(copy / name, edited / name)
        if changed:
            rewrite(command, ["*", "--remove-attr", "data-probe"], [copy / n for n in changed])
        damaged = differing()
    reasons = collections.Counter(text.split(": ", 1)[1][:40] for text in refused.values())
    counts = [len(names), len(changed), len(refused), len(changed) - len(damaged)]
    print(f"| {project.name} | {' | '.join(map(str, counts))} | {dict(reasons) or ''} |")
    return [
        f"{project / Path(path).relative_to(copy)}: {reason}" for path, reason in refused.items()
    ] + [f"{project / name}: not restored" for name in damaged]


def main() -> None:
    command, edited, *projects = sys.argv[1:]
    print("| Project | Files | Edited | Refused | Restored | Reasons |")
    details = [check(command, path, Path(edited, path.name)) for path in map(Path, projects)]
    print(*(line for lines in details for line in lines), sep="\n")


if __name__ == "__main__":
    main()
