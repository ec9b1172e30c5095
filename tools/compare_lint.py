#!/usr/bin/env python3
"""Compares lint's validity rules with the Nu checker, and both with html-validate.

It needs Java, npm and the Python module (PYTHONPATH=build/python). The Nu checker reads each set of
pages once, and its answers are kept in the cache. docs/conformance.md explains the figures.
"""

from __future__ import annotations

import argparse
import bisect
import hashlib
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tagwise
from compare_lint_planted import plant
from vocabulary_sources import NU_CHECKER

ROOT = Path(__file__).resolve().parent.parent
HTML_VALIDATE = "html-validate@10.17.0"

ELEMENTS, NESTING, ATTRIBUTES, VALUES = "Elements", "Nesting", "Attributes", "Values and references"
GRAMMARS, ELSEWHERE = "Values with a grammar of their own", "Not about elements or attributes"

# The kind of each of the Nu checker's errors. The first match counts.
KINDS = {
    r"^(CSS|Style rule|Duplicate|Table |Row \d|A table row|Internal encoding)|1024 b": ELSEWHERE,
    r"^(Stray|Unclosed|End tag|Start tag|Bad start|Saw |No |Quote|Self-closing|A slash)": ELSEWHERE,
    r"^“.*” (in an unq|in attribute name|at the start|element between)|doctype": ELSEWHERE,
    r"^The “[^”]*” element is (obsolete|a completely)": ELEMENTS,
    r"^Bad value .*attribute “(href|src|action|cite|poster|data|itemid|itemtype|srcset|imagesrcset"
    r"|sizes|imagesizes|media|datetime|lang|hreflang|xml:lang|content|rel|rev|property|prefix|about"
    r"|resource|typeof|autocomplete|accept|allow|integrity|d|is|xmlns[^”]*|xlink:href|coords|color"
    r"|value|min|max|preserveAspectRatio)”(?!.*Must be non-empty)|^The text content": GRAMMARS,
    r"^Bad value|must (be the ID|point to|refer to)|^The (only allowed )?value of": VALUES,
    r"not allowed as child|^Text not|descendant|missing a required (child|instance)": NESTING,
    r"first child|must not be empty|^The heading|contained in|be a child of|more than one": NESTING,
    r"[Aa]ttribute|“role|“meta” element": ATTRIBUTES,
}
OUR_KINDS = {
    ELEMENTS: "element-typo unknown-element obsolete-element",
    NESTING: """misplaced-element text-not-allowed missing-child missing-title nested-control
        skipped-heading misplaced-role""",
    VALUES: "keyword-typo curly-quotes invalid-value missing-id unknown-role",
    ATTRIBUTES: """attribute-typo unknown-attribute framework-attribute obsolete-attribute
        missing-attribute conflicting-attribute missing-alt role-not-allowed aria-not-allowed
        missing-aria-attribute""",
}
KIND_OF_RULE = {code: kind for kind, codes in OUR_KINDS.items() for code in codes.split()}
STYLE_OF_HTML_VALIDATE = "-style$|-case$|quotes|trailing-whitespace|require-sri|^prefer-|implicit-"
BROKEN_TAG = "^unexpected-|between-attributes|unfinished-tag|with-space|false-boolean|curly"
NAMES_ATTRIBUTE = ("attribute-typo", "unknown-attribute", "framework-attribute", "invalid-value")


def install(cache: Path) -> Path:
    modules = cache / "node_modules"
    if not (modules / "vnu-jar").exists() or not (modules / "html-validate").exists():
        cache.mkdir(parents=True, exist_ok=True)
        options = ["--silent", "--ignore-scripts", "--prefix", str(cache)]
        subprocess.check_call(["npm", "install", *options, NU_CHECKER, HTML_VALIDATE])
    return modules


def copy_pages(cache: Path, texts: list[str]) -> Path:
    """With a byte order mark, every checker reads the same characters."""
    folder = cache / hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.html").write_bytes(text.encode("utf-8-sig"))
    return folder


def cached_json(path: Path, command: list[str | Path]) -> Any:
    if not path.exists():
        output = subprocess.run(
            ["nice", *map(str, command)], stdout=subprocess.PIPE, check=False
        ).stdout
        json.loads(output)
        path.write_bytes(output)
    return json.loads(path.read_bytes())


def ask_nu(cache: Path, folder: Path) -> dict[int, list[dict[str, Any]]]:
    jar = install(cache) / "vnu-jar" / "build" / "dist" / "vnu.jar"
    options = ["--no-stream", "--no-langdetect", "--format", "json", "--stdout"]
    answer = cached_json(
        folder.with_suffix(".nu"), ["java", "-Xss8m", "-jar", jar, *options, folder]
    )
    messages = defaultdict(list)
    for message in answer["messages"]:
        messages[int(Path(message["url"]).stem)].append(message)
    return messages


def ask_html_validate(cache: Path, folder: Path) -> dict[int, list[dict[str, Any]]]:
    config = folder.with_suffix(".config.json")
    presets = [f"html-validate:{name}" for name in ("recommended", "document")]
    config.write_text(json.dumps({"root": True, "extends": presets}))
    result = folder.with_suffix(".html-validate")
    if not result.exists():
        program = install(cache) / ".bin" / "html-validate"
        command = ["nice", f"{program}", f"--config={config}", "-f", f"json={result}", f"{folder}"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return {
        int(Path(file["filePath"]).stem): file["messages"]
        for file in json.loads(result.read_text())
    }


@dataclass
class Report:
    """One checker's report about the element whose start tag is at `element`."""

    element: int
    kind: str
    code: str
    text: str
    attribute: str = ""


class Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self.tags: list[tuple[int, int, Any]] = []  # start and end tags, with their elements
        self.document = tagwise.parse(text)
        roots = [self.document.select("*")]
        for elements in roots:
            for element in elements:
                spans = (element.start_tag_span, element.end_tag_span)
                self.tags += [(s[0], s[1], element) for s in spans if s and spans[0]]
                if element.name == "template" and element.content:
                    roots.append(element.content.select("*"))
        self.tags.sort(key=lambda tag: tag[0])
        self.starts = [tag[0] for tag in self.tags]

    def offset(self, line: int, column: int) -> int:
        """The Nu checker counts columns in UTF-16."""
        start = self.lines[min(line, len(self.lines)) - 1]
        units = self.text[start : start + column].encode("utf-16-le")[: 2 * column]
        return start + len(units.decode("utf-16-le", "ignore")) - 1

    def element_at(self, offset: int) -> Any:
        """The element of the tag at that offset, or else of the one before it."""
        return (
            self.tags[max(bisect.bisect_right(self.starts, offset) - 1, 0)][2]
            if self.tags
            else None
        )

    def key(self, offset: int) -> int:
        element = self.element_at(offset)
        return element.start_tag_span[0] if element else 0

    def key_of_open(self, name: str, offset: int) -> int:
        """The Nu checker reports a missing child where it notices that, in the element or after."""
        last = bisect.bisect_right(self.starts, offset) - 1
        for _, _, element in reversed(self.tags[max(last - 1, 0) : last + 1]):
            for each in (element, *element.ancestors()):
                if each.name == name:
                    return each.start_tag_span[0] if each.start_tag_span else self.key(0)
        return self.key(offset)


def places_for(page: Page, text: str, ours: list[Report]) -> list[int]:
    """Some errors come with no place. They go in turn to our like findings on such elements."""
    subject = re.match("(?:Element|A) “(\\w+)”", text)
    codes = "role-not-allowed" if "“role”" in text else "missing-child missing-title"
    return [
        report.element
        for report in ours
        if subject
        and report.code in codes.split()
        and subject[1]
        in (page.element_at(report.element).name, "no <title>" in report.text and "head")
    ]


def nu_reports(page: Page, messages: list[dict[str, Any]], ours: list[Report]) -> list[Report]:
    seen: Counter[str] = Counter()
    reports = []
    for message in messages:
        text = message["message"]
        # It has only a warning for most obsolete attributes, though the standard forbids them.
        is_obsolete = re.search("attribute.* is obsolete|“type” attribute .* not needed", text)
        if message["type"] != "error" and not is_obsolete:
            continue
        kind = next(
            (kind for test, kind in KINDS.items() if re.search(test, text, re.S)), ELSEWHERE
        )
        named = re.match(
            "Attribute “(.*?)” not allowed|Bad value .* for attribute “(.*?)”", text, re.S
        )
        offset = page.offset(message.get("lastLine", 1), message.get("lastColumn", 1))
        lacking = re.match("Element “(.*?)” .*(required (child|instance)|not be empty)", text)
        element = page.key_of_open(lacking[1], offset) if lacking else page.key(offset)
        if "lastLine" not in message:
            seen[text] += 1
            places = places_for(page, text, ours)
            element = places[seen[text] - 1] if seen[text] <= len(places) else -1
        attribute = (named[1] or named[2] or "").lower() if named else ""
        reports.append(Report(element, kind, message["type"], text, attribute))
    return reports


def our_reports(page: Page) -> list[Report]:
    reports = []
    for finding in tagwise.lint(page.text, template="none", enable="validity"):
        names = finding.code in NAMES_ATTRIBUTE
        attribute = page.text[finding.start : finding.end].lower() if names else ""
        kind = KIND_OF_RULE.get(finding.code, ELSEWHERE)
        reports.append(
            Report(page.key(finding.start), kind, finding.code, finding.message, attribute)
        )
    return reports


def by_element(reports: list[Report]) -> dict[int, list[Report]]:
    grouped = defaultdict(list)
    for report in reports:
        grouped[report.element].append(report)
    return grouped


def agree(ours: Report, theirs: Report) -> bool:
    """They are about the same element. Each may blame another attribute of a wrong combination."""
    if ours.attribute and theirs.attribute:
        return ours.attribute == theirs.attribute
    if ours.code == "misplaced-element" and theirs.text.startswith("Style rule"):
        return True
    if ours.code == "misplaced-element" and "“meta”" in theirs.text:
        return True  # it blames the attributes of a `meta` that is outside the head
    structure = (ELEMENTS, NESTING)
    if ELSEWHERE in (ours.kind, theirs.kind):
        return False
    return (ours.kind in structure) == (theirs.kind in structure) or "role" in ours.code


def has_reported_cause(page: Page, theirs: Report, ours: dict[int, list[Report]]) -> bool:
    """Whether we report a broken tag or an unclosed element, of which this error is a result."""
    element = page.element_at(theirs.element)
    if theirs.kind != NESTING:
        return any(re.search(BROKEN_TAG, report.code) for report in ours[theirs.element])
    if any(report.code.endswith("-in-table") for report in ours[theirs.element]):
        return True
    while element is not None:
        span = element.start_tag_span
        if span and any(
            re.match("unclosed|misnested|non-void|nested-l", r.code) for r in ours[span[0]]
        ):
            return f"“{element.name}”" in theirs.text
        element = element.parent
    return False


def skipped_by_nu(page: Page, theirs: list[Report]) -> list[range]:
    """It checks no `template`, nor what is in an element that it finds misplaced."""
    roots = [page.element_at(r.element) for r in theirs if "Suppressing further" in r.text]
    inner = [
        range(each.start + 1, each.end)
        for each in page.document.select("template")
        if each.start and each.end
    ]
    return inner + [range(root.start, root.end) for root in roots]


def compare(texts: list[str], messages: dict[int, list[dict[str, Any]]], show: int) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    differences: dict[str, list[str]] = defaultdict(list)

    def differ(side: str, page: Page, report: Report) -> None:
        tag = " ".join(page.text[report.element : report.element + 150].split())
        pattern = re.sub("“.*?”|'.*?'", "_", report.text, flags=re.S)[:90]
        differences[f"{side}: {pattern}"].append(f"{report.text[:110]!r} {tag}")

    for number, text in enumerate(texts):
        if any(message.get("subType") == "fatal" for message in messages[number]):
            counts["pages"]["given up"] += 1
            continue
        page = Page(text)
        findings = our_reports(page)
        ours = by_element(findings)
        theirs = by_element(nu_reports(page, messages[number], findings))
        errors = [report for reports in theirs.values() for report in reports]
        for error in (each for each in errors if each.code == "error" and each.kind != ELSEWHERE):
            counts[error.kind]["errors"] += 1
            if any(
                agree(report, error) for report in ours[error.element] if report.kind != ELSEWHERE
            ):
                counts[error.kind]["found"] += 1
            elif error.kind != GRAMMARS and has_reported_cause(page, error, ours):
                counts[error.kind]["cause"] += 1
            elif error.kind != GRAMMARS:
                differ("missed", page, error)
        skipped = skipped_by_nu(page, errors)
        for report in (
            each for reports in ours.values() for each in reports if each.kind != ELSEWHERE
        ):
            matches = {each.code for each in theirs[report.element] if agree(report, each)}
            if matches:
                counts["ours"]["error" if "error" in matches else "warning"] += 1
            elif any(report.element in span for span in skipped):
                counts["ours"]["not judged"] += 1
            else:
                counts["ours"]["extra"] += 1
                differ("extra", page, report)

    for name, examples in sorted(differences.items(), key=lambda item: -len(item[1]))[:show]:
        print(
            len(examples),
            name,
            *random.Random(0).sample(examples, min(len(examples), 3)),
            sep="\n   ",
        )
    print(f"{len(texts)} pages, of which the Nu checker gave up on {counts['pages']['given up']}")
    counts["All four"] = sum((counts[kind] for kind in OUR_KINDS), Counter())
    for kind in (*OUR_KINDS, "All four", GRAMMARS):
        total, found, cause = (counts[kind][key] for key in ("errors", "found", "cause"))
        share = (found + cause) / max(total, 1)
        print(f"{kind}: {total} errors, {found} found, {cause} through their cause, {share:.1%}")
    judged = sum(counts["ours"].values()) - counts["ours"]["not judged"]
    extra = counts["ours"]["extra"] / max(judged, 1)
    print(f"Our findings: {dict(counts['ours'])}; extra {extra:.2%}")


def compare_html_validate(
    texts: list[str], nu: dict[int, list[dict[str, Any]]], peer: dict[int, list[dict[str, Any]]]
) -> None:
    """Counts generously: any report on the same element will do, unless it is about style."""
    found = total = stopped = 0
    for number, text in enumerate(texts):
        messages = peer.get(number, [])
        if any(message["ruleId"] == "parser-error" for message in messages):
            stopped += 1
            continue
        page = Page(text)
        elements = {
            page.key(page.offset(message["line"], message["column"]))
            for message in messages
            if not re.search(STYLE_OF_HTML_VALIDATE, message["ruleId"])
        }
        for error in nu_reports(page, nu[number], our_reports(page)):
            if error.code == "error" and error.kind in OUR_KINDS:
                total += 1
                found += error.element in elements
    print(f"html-validate stops on {stopped} pages. On the rest it finds {found} of {total} errors")


def compare_planted(cache: Path, texts: list[str]) -> None:
    """Each mistake has a line to itself. A checker finds it if it reports more there than for the
    correct line."""
    planted = plant(texts)
    versions = [text for each in planted for text in (each.right, each.wrong)]
    folder = copy_pages(cache, versions)
    nu, html_validate = ask_nu(cache, folder), ask_html_validate(cache, folder)
    found: dict[str, Counter[str]] = defaultdict(Counter)

    def lines(number: int) -> dict[str, list[int]]:
        lint = partial(tagwise.lint, versions[number], template="none")
        return {
            "tagwise, by default": [finding.line for finding in lint()],
            "tagwise": [finding.line for finding in lint(enable=["validity", "a11y"])],
            "Nu": [each.get("lastLine", 0) for each in nu[number] if each["type"] == "error"],
            "html-validate": [each["line"] for each in html_validate.get(number, [])],
        }

    for number, each in enumerate(planted):
        found[each.kind]["planted"] += 1
        right, wrong = lines(2 * number), lines(2 * number + 1)
        for name in right:
            is_found = wrong[name].count(each.line) > right[name].count(each.line)
            found[each.kind][name] += is_found
            if name == "tagwise" and not is_found:
                print("missed:", each.wrong.split("\n")[each.line - 1])
    for kind, counts in found.items():
        print(kind, dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the pages are")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="begin with this one")
    parser.add_argument("--html-validate", action="store_true", help="compare that with Nu too")
    parser.add_argument("--planted", action="store_true", help="plant mistakes in the pages")
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list N kinds of difference"
    )
    parser.add_argument("--cache", type=Path, default=ROOT / ".cache" / "compare-lint")
    options = parser.parse_args()
    files = sorted(options.folder.rglob("*.html"))[options.first :: options.every]
    texts = [file.read_text("utf-8-sig", "replace") for file in files]
    if options.planted:
        compare_planted(options.cache, texts)
    else:
        folder = copy_pages(options.cache, texts)
        nu = ask_nu(options.cache, folder)
        compare(texts, nu, options.show)
        if options.html_validate:
            compare_html_validate(texts, nu, ask_html_validate(options.cache, folder))


if __name__ == "__main__":
    main()
