"""The pages that are timed. A corpus is a folder of HTML files."""

import random
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .cache import ROOT, UnavailableError, cached, call, unpack_debian

PAGE_CORPORA = ("web", "postgres", "python", "modern")
SNIPPETS = "snippets"
SNIPPET_BYTES = 200
SNIPPET_COUNT = 5000
TABLE_COLUMNS = ("Id", "Date", "Code", "Site", "Item", "State", "Note", "Count", "Price", "Serial")


def pages(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in {".html", ".htm"})
    return sorted(path for path in found if path.is_file())


def load(folder: Path) -> list[bytes]:
    """Clean UTF-8, since the peers differ on byte order marks and ill-formed bytes."""
    return [page.read_bytes().decode("utf-8-sig", "replace").encode() for page in pages(folder)]


def _collect(source: Path, folder: Path, step: int = 1) -> None:
    for page in pages(source)[::step]:
        shutil.copyfile(page, folder / "-".join(page.relative_to(source).parts))


def _web(scratch: Path, folder: Path) -> None:
    archive = call("npm", "pack", "--silent", "htmlparser-benchmark@1.1.3", cwd=scratch).strip()
    call("tar", "xf", archive, cwd=scratch)
    _collect(scratch / "package/files", folder)


def _postgres(scratch: Path, folder: Path) -> None:
    unpack_debian("postgresql-doc-15", scratch)
    _collect(scratch / "usr/share/doc/postgresql-doc-15/html", folder)


def _python(scratch: Path, folder: Path) -> None:
    unpack_debian("python3.11-doc", scratch)
    _collect(scratch / "usr/share/doc/python3.11/html", folder, step=3)


def _modern(scratch: Path, folder: Path) -> None:
    archive = ROOT.parent / "shared/pages/modern.tar.xz"
    if not archive.exists():
        raise UnavailableError(f"{archive} is absent")
    call("tar", "xf", archive, cwd=scratch)
    _collect(scratch / "modern", folder)


def _cut_snippet(page: bytes, chance: random.Random) -> bytes | None:
    """About 200 bytes of the body, from one tag's start to another's end, if they lie there."""
    start = page.find(b"<", chance.randrange(max(page.find(b"<body"), 0), len(page)))
    end = page.find(b">", start + SNIPPET_BYTES - 20) + 1
    if start < 0 or not start < end <= start + SNIPPET_BYTES + 20:
        return None
    snippet = page[start:end]
    # Inside a script or comment, these would be text and not a small piece of markup.
    before = page[:start].lower()
    for opening, closing in ((b"<script", b"</script"), (b"<!--", b"-->")):
        if before.rfind(opening) > before.rfind(closing):
            return None
    return snippet if snippet[1:2].isalpha() else None


def _snippets(_scratch: Path, folder: Path) -> None:
    """Drawn evenly from the corpora that every machine can fetch, so that all get the same."""
    sources = [[page.read_bytes() for page in pages(corpus(name))] for name in PAGE_CORPORA[:3]]
    chance = random.Random(1)
    for index in range(SNIPPET_COUNT):
        while not (snippet := _cut_snippet(chance.choice(sources[index % len(sources)]), chance)):
            pass
        (folder / f"{index:04}.html").write_bytes(snippet)


_MAKERS: dict[str, Callable[[Path, Path], None]] = {
    "web": _web,
    "postgres": _postgres,
    "python": _python,
    "modern": _modern,
    SNIPPETS: _snippets,
}
NAMES = tuple(_MAKERS)


def _make(name: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _MAKERS[name](Path(scratch), folder)


def corpus(name: str) -> Path:
    """The folder of a named corpus, fetched if need be."""
    return cached(f"corpora/{name}", partial(_make, name))


def _write_table(rows: int, folder: Path) -> None:
    chance = random.Random(1)
    words = ("north", "valve", "Zürich", "R&amp;D", "open", "spare part", "blue", "São Paulo")
    header = "".join(f"<th>{name}</th>" for name in TABLE_COLUMNS)
    with (folder / "table.html").open("w", encoding="utf-8") as page:
        page.write('<!DOCTYPE html><meta charset="utf-8"><title>Orders</title>\n')
        page.write(f"<table><thead><tr>{header}</tr></thead><tbody>\n")
        for row in range(rows):
            number = chance.getrandbits(40)
            date = f"2026-{(number % 12) + 1:02}-{(number % 28) + 1:02}"
            amounts = (number % 499, f"{number % 99991 / 100:.2f}", number % 1_000_003)
            cells = (row + 1, date, f"{number % 99989:05}", *chance.choices(words, k=4), *amounts)
            page.write(f"<tr><td>{'</td><td>'.join(map(str, cells))}</td></tr>\n")
        page.write("</tbody></table>\n")


def table(rows: int) -> Path:
    """A page with one made-up table of ten columns: numbers, dates, codes and words."""
    return cached(f"corpora/table-{rows}", partial(_write_table, rows)) / "table.html"
