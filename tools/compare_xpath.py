#!/usr/bin/env python3
"""Compares XPath results with those of libxml2 and of Chromium, on the same trees.

    PYTHONPATH=build/python tools/compare_xpath.py [--chromium] EXPRESSIONS.json FOLDER

The pages are those of the folder, and seeded small ones. Each gets seeded random expressions, and a
share of those in the file, adapted to the page so that they find something. It needs lxml. Exits
with 1 if anything differs.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tagwise
from lxml import etree  # type: ignore[import-untyped, import-not-found, unused-ignore]

NAMES = ["div", "p", "b", "a", "ul", "li", "x-y", "*"]
AXES = (  # noqa: SIM905
    "ancestor ancestor-or-self child descendant descendant-or-self following following-sibling "
    "parent preceding preceding-sibling self"
).split()
WORDS = ["1", "2", " 3 ", "-1.5", "a", "b", "a b", "ab", "é", ""]
# N is a node-set, and V any value.
FORMS = (  # noqa: SIM905
    "count(N);sum(N);string(V);number(V);boolean(V);not(V);concat(S,S);contains(S,S);"
    "starts-with(S,S);substring-before(S,S);substring-after(S,S);substring(S,V);substring(S,V,V);"
    "string-length(S);normalize-space(S);translate(S,S,S);floor(V);ceiling(V);round(V);name(N);"
    "local-name(N);V = V;V != V;V < V;V <= V;V > V;V >= V;V + V;V - V;V * V;V div V;V mod V;-V;"
    "V and V;V or V;N = N;N = S;true();false()"
).split(";")

# It leaves the context out of `.//.`, and finds the document equal to no other node.
LIBXML2_FAULTS = re.compile(r"^\.(//?\.)+$|^\(?\.\.\)? !?= |^\. !?= \.\.$")

IN_BROWSER = """(html, expressions) => {
    const page = new DOMParser().parseFromString(html, 'text/html');
    page.doctype?.remove();
    const number = new Map([[page, 0]]);
    for (const walk = page.createTreeWalker(page); walk.nextNode();)
        number.set(walk.currentNode, number.size);
    return expressions.map(expression => {
        let result;
        try { result = page.evaluate(expression, page); } catch { return null; }
        if (result.resultType == 1) return {number: String(result.numberValue)};
        if (result.resultType == 2) return result.stringValue;
        if (result.resultType == 3) return result.booleanValue;
        const nodes = page.evaluate(expression, page, null, 7);
        // The standard leaves the order of an element's attributes open. Ours is the source's.
        const index = node => [...node.ownerElement.attributes].indexOf(node);
        const byIndex = (a, b) =>
            a.ownerElement && a.ownerElement == b.ownerElement ? index(a) - index(b) : 0;
        return Array.from({length: nodes.snapshotLength}, (_, i) => nodes.snapshotItem(i))
            .sort(byIndex)
            .map(node => [2, 3].includes(node.nodeType) ? node.nodeValue : number.get(node));
    });
}"""

# ---- Seeded pages and expressions ----


def random_page(rng: random.Random) -> str:
    parts = []
    for _ in range(rng.randrange(5, 60)):
        name = rng.choice(NAMES[:-1])
        attributes = "".join(f' {key}="{rng.choice(WORDS)}"' for key in "xy" if rng.random() < 0.4)
        kinds = [f"<{name}{attributes}>", f"</{name}>", rng.choice(WORDS), "<!--c-->"]
        parts += rng.choices(kinds, [5, 3, 3, 0.3])
    return "<body>" + "".join(parts)


def random_predicate(rng: random.Random, depth: int) -> str:
    plain = ["1", "1", "2", "last()", "position() > 1", "position() mod 2", "@x", "@x = 'a'"]
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(plain)
    return rng.choice([random_nodes, random_nodes, random_value])(rng, depth - 1)


def random_step(rng: random.Random, depth: int) -> str:
    if rng.random() < 0.1:
        return rng.choice([".", ".."])
    axis = rng.choice(AXES) + "::" if rng.random() < 0.6 else ""
    test = rng.choice([*NAMES, "*", "*", "node()", "text()", "comment()"])
    count = rng.choices([0, 1, 2], [5, 4, 1])[0]
    return axis + test + "".join(f"[{random_predicate(rng, depth)}]" for _ in range(count))


def random_nodes(rng: random.Random, depth: int) -> str:
    if depth > 0 and rng.random() < 0.2:
        union = " | ".join(random_nodes(rng, depth - 1) for _ in range(rng.randint(1, 2)))
        # From an attribute, Chromium's `/` is not the document.
        predicate = random_predicate(rng, 0 if "/@" in union else depth - 1)
        return f"({union})" + rng.choice(["", f"[{predicate}]", "/.."])
    path = rng.choice(["//", "//", ".//", "", ""]) + random_step(rng, depth)
    for _ in range(rng.choices([0, 1, 2], [4, 4, 1])[0]):
        path += rng.choice(["/", "/", "//"]) + random_step(rng, depth)
    return path + rng.choices(["", "/@x", "/@*", "/@y/..", "/@x/ancestor::*"], [12, 2, 1, 1, 1])[0]


def random_value(rng: random.Random, depth: int) -> str:
    def operand(kind: re.Match[str]) -> str:
        # Numbers are kept out of strings, where neither peer writes them as the standard says.
        simple = [repr(rng.choice(WORDS)), random_nodes(rng, depth), "."]
        if kind[0] == "N":
            return simple[1]
        if kind[0] == "S":
            return rng.choice(simple)
        inner = f"({random_value(rng, depth - 1)})" if depth > 0 else "0.5"
        return rng.choice([*simple, str(rng.randrange(4)), inner])

    form = rng.choice(FORMS)
    return re.sub("[NSV]", operand, "string(S)" if form == "string(V)" else form)


def random_expressions(rng: random.Random, count: int) -> list[str]:
    return [rng.choice([random_nodes, random_nodes, random_value])(rng, 2) for _ in range(count)]


def adapted(expression: str, classes: list[str], rng: random.Random) -> str:
    """With the page's own classes in place of those of the site that it was written for."""
    expression = re.sub(r"^(?=\w+[/\[])", "//", expression)
    quoted = r"""(@class\s*[=,]\s*)("[^"]*"|'[^']*')"""
    return re.sub(quoted, lambda found: f'{found[1]}"{rng.choice(classes)}"', expression)


# ---- Results, with nodes as their numbers in document order ----


def plain(value: Any, numbers: dict[Any, int]) -> Any:
    if isinstance(value, list):
        return [str(item) if isinstance(item, str) else numbers[item] for item in value]
    return {"number": "NaN"} if isinstance(value, float) and math.isnan(value) else value


class Libxml2:
    """A copy of our tree. Its top is `html`, with no comments around it."""

    def __init__(self, page: tagwise.Document, numbers: dict[tagwise.Node, int]) -> None:
        self._root = etree.HTMLParser().makeelement("html")
        copies: dict[tagwise.Node | None, tuple[Any, ...]] = {}
        for node, number in numbers.items():
            parent = copies.get(node.parent, (None,))[0]
            if node.type == "text" and len(parent):
                parent[-1].tail = node.data
            elif node.type == "text":
                parent.text = node.data
            elif node.type == "element":
                copy = self._root if parent is None else self._root.makeelement(node.name)
                for name, value in node.attributes.items():
                    copy.set(name, value)
                copies[node] = copy, number
            elif node.type == "comment":
                copies[node] = etree.Comment(node.data), number
            if node in copies and parent is not None:
                parent.append(copies[node][0])
        self._numbers = dict(copies.values())

    def evaluate(self, expression: str) -> Any:
        try:
            return plain(self._root.xpath(expression), self._numbers)
        except etree.XPathError:
            return None


def make_comparable(page: tagwise.Document) -> None:
    """Takes out what lxml cannot hold, and what a browser matches only through a namespace."""
    page.drop("svg, math")
    for node in page.descendants():
        if node.type == "comment" and node.parent != page:
            node.data = "c"
        elif node.type == "element":
            for name, value in dict(node.attributes).items():
                if not re.fullmatch(r"[a-z][\w-]*", name) or re.search(r"[\0-\x08\v-\x1f]", value):
                    del node[name]
            if not re.fullmatch(r"[\w-]+", node.name):
                node.remove()
        elif node.type != "text" or re.search(r"[\0-\x08\v-\x1f\ufffe\uffff]", node.data):
            node.remove()


def differences(
    html: str, expressions: list[str], browser: Any, tally: Counter[str]
) -> Iterator[str]:
    page = tagwise.parse(html)
    numbers = {node: number for number, node in enumerate([page, *page.descendants()])}
    if browser:
        theirs = browser.call(IN_BROWSER, html, expressions)
    else:
        theirs = map(Libxml2(page, numbers).evaluate, expressions)
    for expression, expected in zip(expressions, theirs, strict=True):
        if not browser and LIBXML2_FAULTS.search(expression):
            tally["that libxml2 is known to get wrong"] += 1
            continue
        if expected is None:
            tally["that the peer refuses"] += 1
            continue
        found = plain((page if browser else page.root or page).xpath(expression), numbers)
        if isinstance(expected, dict) and expected["number"] != "NaN":
            expected = float(expected["number"])
        if isinstance(found, list) and not browser:
            found = [item for item in found if item != 0]  # lxml leaves out the document
        tally["compared"] += 1
        tally["with a result"] += bool(found)
        if found != expected:
            tally["different"] += 1
            answers = f"  ours   {found!r:.200}\n  theirs {expected!r:.200}"
            yield f"{expression}\n{answers}\n  {html:.900}"


def cases(folder: Path, real: list[str], seeded: int) -> Iterator[tuple[str, list[str]]]:
    rng = random.Random(1)
    for _ in range(seeded):
        yield random_page(rng), random_expressions(rng, 200)
    files = sorted(folder.rglob("*.html"))
    for number, file in enumerate(files):
        page = tagwise.parse(file.read_bytes())
        make_comparable(page)
        classes = [name for name in page.xpath("//@class") if '"' not in name] or [""]
        share = real[number % 10 :: 10]
        yield page.html, share + [adapted(text, classes, rng) for text in share]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("expressions", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chromium", action="store_true")
    parser.add_argument("--seeded", type=int, default=500, help="how many small pages")
    options = parser.parse_args()
    from chromium import Chromium

    browser = Chromium() if options.chromium else None
    real = [text for text in json.loads(options.expressions.read_bytes()) if "$" not in text]
    tally: Counter[str] = Counter()
    try:
        for html, expressions in cases(options.folder, real, options.seeded):
            for difference in differences(html, expressions, browser, tally):
                print(difference)
    finally:
        if browser:
            browser.close()
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    return 1 if tally["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
