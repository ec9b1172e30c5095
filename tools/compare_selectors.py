#!/usr/bin/env python3
"""Compares selector results, and serialization, with Chromium's.

    tools/compare_selectors.py FOLDER...

Both parse each page of the folders, and some seeded pages of forms and odd attributes. Both then
run the selectors of tools/selectors.txt, and some made from the page's own classes and ids. The
elements found must be the same, in the same order. Exits with 1 if anything differs.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import random
import re
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path

from chromium import Chromium

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / ".cache" / "compare-selectors"

# Gives each element the number of ours that has its place in the tree. A result is then a count
# and a CRC-32 of those numbers, which is much less to send back than the elements.
IN_BROWSER = """(html, numbers, selectors) => {
    const table = Uint32Array.from({length: 256}, (_, c) => {
        for (let bit = 0; bit < 8; bit++) c = c & 1 ? 0xEDB88320 ^ c >>> 1 : c >>> 1;
        return c;
    });
    const crc = bytes => ~bytes.reduce((c, byte) => table[(c ^ byte) & 255] ^ c >>> 8, -1) >>> 0;
    const page = new DOMParser().parseFromString(html, 'text/html');
    const number = new Map([...page.querySelectorAll('*')].map((e, i) => [e, numbers[i]]));
    return {
        html: crc(new TextEncoder().encode(page.documentElement.outerHTML)),
        results: selectors.map(selector => {
            const found = Uint32Array.from(page.querySelectorAll(selector), e => number.get(e));
            return [found.length, crc(new Uint8Array(found.buffer))];
        }),
    };
}"""


class Nodes(ctypes.Structure):
    _fields_ = (("items", c_void_p), ("count", c_size_t))


class Buffer(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("len", c_size_t),
        ("capacity", c_size_t),
        ("allocator", c_void_p),
        ("status", c_int),
    )


class Tagwise:
    """The library, built as a shared one, with one document at a time."""

    def __init__(self) -> None:
        for step in (
            ["-S", ROOT, "-B", BUILD, "-DBUILD_SHARED_LIBS=ON"],
            ["--build", BUILD, "--target", "tagwise-shared"],
        ):
            subprocess.run(["cmake", *map(str, step)], check=True, stdout=subprocess.DEVNULL)
        self.c = ctypes.CDLL(str(BUILD / "libtagwise.so"))
        self.c.tw_query_new.restype = c_void_p
        self.c.tw_parse.argtypes = (c_char_p, c_size_t, c_void_p, POINTER(c_void_p))
        self.document = c_void_p()
        self.source = b""

    def parse(self, html: str) -> None:
        self.c.tw_document_free(self.document)
        self.source = html.encode()  # the document borrows it
        if self.c.tw_parse(self.source, len(self.source), None, byref(self.document)):
            sys.exit("cannot parse a page")

    def html(self) -> bytes:
        out = Buffer()
        root = self.c.tw_document_element(self.document)
        self.c.tw_node_outer_html(self.document, root, byref(out))
        html = ctypes.string_at(out.data, out.len)
        self.c.tw_buffer_free(byref(out))
        return html

    def select(self, text: str) -> memoryview:
        """The numbers of the matches."""
        selector, matches, source = c_void_p(), Nodes(), text.encode()
        if self.c.tw_selector_compile(source, c_size_t(len(source)), None, byref(selector), None):
            sys.exit(f"cannot compile {text}")
        query = c_void_p(self.c.tw_query_new(selector, None))
        self.c.tw_query_use(query, self.document)
        if self.c.tw_query_all(query, self.c.tw_document_root(self.document), byref(matches)):
            sys.exit(f"cannot search for {text}")
        numbers = ctypes.string_at(matches.items or 0, matches.count * ctypes.sizeof(c_uint32))
        self.c.tw_query_free(query)
        self.c.tw_selector_free(selector)
        return memoryview(numbers).cast("I")


def selectors_from_page(html: str) -> list[str]:
    """Selectors that name what the page has, in its case and in another."""
    chance = random.Random(len(html))
    selectors = []
    for attribute, sign in (("class", "."), ("id", "#")):
        words = re.findall(rf'\b{attribute}="([!#-%\'-~]+)[ "]', html)
        for word in chance.sample(words, min(3, len(words))):
            name, other = (
                sign + re.sub(r"^[^A-Za-z]|\W", lambda c: f"\\{ord(c[0]):x} ", spelling)
                for spelling in (word, word.swapcase())
            )
            selectors += [name, other, f"{name} > *, {name} ~ * a", f":has(> {name})"]
            selectors.append(f"[{attribute}*={json.dumps(word[1:-1])}]")
    return selectors


def generated_page(seed: int) -> str:
    """Real pages have few disabled controls, languages or foreign elements."""
    chance = random.Random(seed)
    containers = "div p form fieldset legend select optgroup option datalist button a details x-y"
    attributes = (
        "disabled checked selected required readonly multiple open contenteditable href=x name=r "
        "name=r name=s size=2 lang=en lang=en-GB lang=de class=Item id=f form=f placeholder=x "
        "value=v contenteditable=false dir=rtl dir=LTR dir=auto dir=auto dir=x value=1\u05d0"
    )
    types = "radio radio RADIO checkbox text hidden submit range date file tel bogus"
    leaves = [
        "text",
        "1. \u0627",
        "<bdi>\u05d0</bdi><bdi>1</bdi>",
        "<textarea dir=auto>\u05d0</textarea>",
        "<textarea required></textarea>",
        "<progress></progress>",
        "<svg viewBox=1 type=TEXT><linearGradient/><a xlink:href=x xml:lang=de /></svg>",
        "<math><mi class=item>x</mi></math>",
    ]

    def some_attributes() -> str:
        return " ".join(chance.sample(attributes.split(), chance.randrange(5)))

    def content(names: list[str], depth: int) -> str:
        parts = []
        for _ in range(chance.randrange(2, 6)):
            name = chance.choice(names)
            if "select" not in names:
                inside = content(names, depth + 1) if name == "optgroup" and depth < 4 else "x"
            elif depth > 2 or chance.random() < 0.4:
                parts.append(f"<input type={chance.choice(types.split())} {some_attributes()}>")
                parts.append(chance.choice(leaves))
                continue
            elif name == "select":
                inside = content(["option", "option", "optgroup"], 3)
            else:
                inside = content([other for other in names if other != "form"], depth + 1)
            # A browser closes all but one of the `details` that share a name, changing the tree.
            own = some_attributes().replace("name=", "title=" if name == "details" else "name=")
            parts.append(f"<{name} {own}>{inside}</{name}>")
        return "".join(parts)

    return "<!doctype html>" * (seed % 2) + content(containers.split(), 0)


def pages(folders: list[Path], generated: int) -> Iterator[tuple[str, str]]:
    for seed in range(generated):
        yield f"generated page {seed}", generated_page(seed)
    for folder in folders:
        for path in sorted(folder.rglob("*.html")):
            yield str(path), path.read_bytes().decode("utf-8-sig", errors="replace")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--generated", type=int, default=300, help="how many seeded pages")
    arguments = parser.parse_args()
    fixed = (ROOT / "tools" / "selectors.txt").read_text(encoding="utf-8").splitlines()
    tagwise = Tagwise()
    totals: Counter[str] = Counter()
    matched = set()
    with Chromium() as browser:
        for name, html in pages(arguments.folders, arguments.generated):
            tagwise.parse(html)
            selectors = fixed + selectors_from_page(html)
            theirs = browser.call(IN_BROWSER, html, tagwise.select("*").tolist(), selectors)
            totals["pages"] += 1
            if zlib.crc32(tagwise.html()) != theirs["html"]:
                totals["differences"] += 1
                print(f"{name}: the serialized trees differ")
            for selector, (count, crc) in zip(selectors, theirs["results"], strict=True):
                ours = tagwise.select(selector)
                totals.update(searches=1, matches=count)
                matched |= {selector} if count else set()
                if (len(ours), zlib.crc32(ours)) != (count, crc):
                    totals["differences"] += 1
                    print(f"{name}: {selector}: we find {len(ours)}, Chromium {count}")
        print(
            f"{browser.version}: {totals['pages']} pages, {len(fixed)} listed selectors "
            f"({len(matched.intersection(fixed))} matched somewhere), {totals['searches']} "
            f"searches, {totals['matches']} matches, {totals['differences']} differences"
        )
    return 1 if totals["differences"] or not totals["pages"] else 0


if __name__ == "__main__":
    sys.exit(main())
