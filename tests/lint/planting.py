"""Plants one mistake at a time in clean, indented markup, and sees what the linter finds.

Usage: tests/lint/planting.py TAGWISE FOLDER...

For each folder of templates, it prints how many of the mistakes were found.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Neither template tags nor the content of comments and scripts are places for a mistake.
NOT_MARKUP = re.compile(
    r"{%\s*comment.*?endcomment\s*%}|{%.*?%}|{{.*?}}|{#.*?#}|<\?.*?\?>|<%.*?%>|<!--.*?-->"
    r"|@\*.*?\*@|@php\s.*?@endphp"
    r"|<(script|style|textarea|title|svg)\b.*?</\1>",
    re.DOTALL,
)
TAG = re.compile(r"""<(/?)([a-z][a-z0-9]*)(?=[\s/>~])(?:"[^"]*"|[^">])*>""")
NOT_HTML = re.compile(r"\.(atom|js|json|rss|text|txt|xml)\.")
SELF_CLOSING = {".razor", ".svelte", ".vue"}  # the languages in which <span/> is no mistake
NEED_END_TAGS = {"a", "button", "div", "fieldset", "form", "h1", "h2", "h3", "label", "nav"} | {
    "section",
    "select",
    "span",
    "strong",
    "table",
    "ul",
}


@dataclass(frozen=True)
class Element:
    name: str
    start: re.Match[str]
    end: re.Match[str]


@dataclass(frozen=True)
class Mistake:
    """Replaces a range. The finding must point at `at`, an offset in the changed text."""

    start: int
    end: int
    text: str
    at: int


def elements(source: str) -> list[Element]:
    """Those of the names whose tags pair up plainly, so that a mistake has one right place."""
    markup = NOT_MARKUP.sub(lambda match: "~" * len(match[0]), source)
    found, unpaired = [], set()
    open_tags = defaultdict(list)
    for tag in TAG.finditer(markup):
        if not tag[1]:
            open_tags[tag[2]].append(tag)
        elif open_tags[tag[2]]:
            found.append(Element(tag[2], open_tags[tag[2]].pop(), tag))
        else:
            unpaired.add(tag[2])
    names = NEED_END_TAGS - unpaired - {name for name, tags in open_tags.items() if tags}
    return [element for element in found if element.name in names]


def replace(at: int, length: int, text: str) -> Mistake:
    return Mistake(at, at + length, text, at)


def add_attribute(text: str) -> Callable[[Element], Mistake]:
    return lambda e: replace(e.start.end(2), 0, text)


def add_text(text: str) -> Callable[[Element], Mistake]:
    return lambda e: replace(e.start.start(), 0, text)


def drop_closing_quote(e: Element) -> Mistake | None:
    value = re.search(r'="[^"]*"', e.start[0])
    return value and replace(e.start.start() + value.end() - 1, 1, "")


def drop_bracket(e: Element) -> Mistake | None:
    start, end = e.start.span()
    next_markup = e.start.string[end:].lstrip()
    return Mistake(end - 1, end, "", start) if re.match("<[a-z]", next_markup) else None


KINDS: dict[str, Callable[[Element], Mistake | None]] = {
    "missing end tag": lambda e: Mistake(*e.end.span(), "", e.start.start()),
    "missing start tag": lambda e: Mistake(*e.start.span(), "", e.end.start() - len(e.start[0])),
    "extra end tag": lambda e: replace(e.end.end(), 0, e.end[0]),
    "misspelt end tag": lambda e: replace(e.end.end(2), 0, "q"),
    "forgotten slash": lambda e: replace(e.end.start(1), 1, ""),
    "self-closing element": add_text("<span/>"),
    "overlapping elements": add_text("<b><i>x</b></i>"),
    "missing closing quote": drop_closing_quote,
    "missing bracket": drop_bracket,
    "repeated attribute": add_attribute(' lang="en" lang="de"'),
    "false boolean": add_attribute(' autofocus="false"'),
    "value cut at a space": add_text("<br class=measurement table>"),
    "repeated id": add_text('<br id="planted"><br id="planted">'),
    "unknown reference": add_text("&nsbp;"),
    "reference in a URL": add_text(" /data?type=rain&region=3 "),
    "bare less-than": add_text(" 3 < 4 "),
}


@dataclass(frozen=True)
class Outcome:
    kind: str
    path: Path
    line: int
    findings: list[dict]

    @property
    def is_found(self) -> bool:
        """Whether a finding shows the line, as its own or as the related one."""
        places = [place for f in self.findings for place in (f, f.get("related", f))]
        return any(place["line"] == self.line for place in places)

    @property
    def is_right(self) -> bool:
        return self.is_found and len(self.findings) == 1


def lint(command: Path, folder: Path, *options: str) -> dict[Path, list[dict]]:
    arguments = [str(command), "lint", "--format", "jsonl", *options, str(folder)]
    done = subprocess.run(arguments, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr.decode())
    findings = defaultdict(list)
    for finding in map(json.loads, done.stdout.splitlines()):
        findings[Path(finding["file"])].append(finding)
    return findings


def plant(command: Path, files: Iterable[Path], scratch: Path, per_file: int) -> Iterator[Outcome]:
    """Tries each kind of mistake on up to `per_file` elements of each file."""
    chooser = random.Random(1)
    planted = []
    for number, file in enumerate(files):
        source = file.read_text(encoding="utf-8")
        candidates = elements(source)
        for kind, make in KINDS.items():
            chosen = chooser.sample(candidates, min(per_file, len(candidates)))
            for mistake in filter(None, map(make, chosen)):
                changed = source[: mistake.start] + mistake.text + source[mistake.end :]
                path = scratch / f"{number}-{len(planted)}-{file.name}"
                path.write_text(changed, encoding="utf-8")
                planted.append((kind, path, changed.count("\n", 0, mistake.at) + 1))
    findings = lint(command, scratch)
    for kind, path, line in planted:
        yield Outcome(kind, path, line, findings[path])


def measure(command: Path, folder: Path) -> str:
    """Uses the files that have no finding, so that any finding is one of a planted mistake."""
    faulty = lint(command, folder)
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path not in faulty)
    files = [file for file in files if not NOT_HTML.search(file.name)]
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = [
            outcome
            for outcome in plant(command, files, Path(scratch), per_file=1)
            if outcome.kind != "self-closing element" or outcome.path.suffix not in SELF_CLOSING
        ]
    missed = Counter(outcome.kind for outcome in outcomes if not outcome.is_found)
    found = 1 - missed.total() / len(outcomes)
    return f"{folder}: {found:.1%} of {len(outcomes)}; most missed: {missed.most_common(3)}"


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(measure(Path(sys.argv[1]), Path(name)), flush=True)
