#!/usr/bin/env python3
"""Writes the core as two files, tagwise.c and tagwise.h.

Usage: tools/amalgamate.py FOLDER
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src"
PUBLIC = ROOT / "include"

INCLUDE = re.compile(r'^#include "(.+)".*\n', re.MULTILINE)
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1\n(.*)#endif\n\Z", re.MULTILINE | re.DOTALL)
MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)

# These rely on clang-format: what has file scope, and nothing else, starts a line.
PROTOTYPE = re.compile(
    r"^(?!typedef|static|extern|TW_INLINE|(?:struct|union|enum) \w+;)(?=\w[\w\s*]*\btw_\w+[(;])",
    re.MULTILINE,
)
UNSIZED_ARRAY = re.compile(r"^extern .*\[\];\n", re.MULTILINE)
SHARED_DATA = re.compile(r"^extern |^(?=const [^(;={]*=)", re.MULTILINE)
LOCAL_NAME = re.compile(r"^(?:TW_INLINE|static|typedef|\}) [^(;={\[]*?(\w+)[(;\[]", re.MULTILINE)
ENUMERATORS = re.compile(r"^enum \{([^}]*)\}", re.MULTILINE)
COMMENT = r"/\*(?s:.*?)\*/|//.*"
# Comments, literals and members are matched so that the names inside them are passed over.
WORD = re.compile(COMMENT + r"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\.|->)?\w+""")

SOURCE_HEAD = """\
#include "tagwise.h"

/* What the library's files share. A little of it serves only the rest of the project. */
#define TW_INTERNAL static __attribute__((unused))
#pragma GCC diagnostic ignored "-Wunused-function"
"""


def resolve(name: str, includer: Path) -> Path:
    for folder in (includer.parent, SOURCES, PUBLIC):
        if (folder / name).is_file():
            return (folder / name).resolve()
    sys.exit(f"{includer}: cannot find {name}")


def made_static(code: str, is_header: bool) -> str:
    """A function's definition takes its linkage from the prototype, but an object's does not."""
    if is_header:
        code = PROTOTYPE.sub("TW_INTERNAL ", UNSIZED_ARRAY.sub("", code))
    return SHARED_DATA.sub("TW_INTERNAL ", code)


def with_prefix(code: str, prefix: str) -> str:
    """Puts the prefix before each name of file scope that `code` keeps to itself."""
    bare = re.sub(COMMENT, "", code)
    names = set(LOCAL_NAME.findall(bare))
    for enumerators in ENUMERATORS.findall(bare):
        names.update(re.findall(r"(?:^|,)\s*(\w+)", enumerators))
    return WORD.sub(lambda word: prefix + word[0] if word[0] in names else word[0], code)


class Amalgamation:
    """Joins files, each after the headers that it needs."""

    def __init__(self) -> None:
        self.seen: set[Path] = set()
        self.parts: list[str] = []

    def expand(self, path: Path, code: str) -> tuple[str, bool]:
        """Returns the code without its #includes, and whether any was pasted in their place.

        A header without a guard, such as scan/kernels.h, is meant to be compiled many times.
        """
        has_pasted = False

        def include(line: re.Match[str]) -> str:
            nonlocal has_pasted
            header = resolve(line[1], path)
            text = header.read_text(encoding="utf-8")
            if GUARD.search(text):
                self.add(header)
                return ""
            has_pasted = True
            return self.expand(header, text)[0]

        return INCLUDE.sub(include, code), has_pasted

    def add(self, path: Path) -> None:
        if path in self.seen:
            return
        self.seen.add(path)
        code, has_pasted = self.expand(path, GUARD.sub(r"\2", path.read_text(encoding="utf-8")))
        if has_pasted:
            code = with_prefix(code, f"{path.stem}_")
        if SOURCES in path.parents:
            code = made_static(code, is_header=path.suffix == ".h")
        if path.suffix == ".c":
            code += "".join(f"#undef {name}\n" for name in sorted(set(MACRO.findall(code))))
        self.parts.append(f"/* ======== {path.relative_to(ROOT).as_posix()} ======== */\n\n{code}")

    def take(self) -> str:
        parts, self.parts = self.parts, []
        return re.sub(r"\n{3,}", "\n\n", "\n".join(parts))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    terms = (ROOT / "LICENSE").read_text(encoding="utf-8")
    banner = f"/* The core of tagwise. Made by tools/amalgamate.py: do not edit.\n\n{terms}*/\n"

    joined = Amalgamation()
    joined.add(PUBLIC / "tagwise" / "tagwise.h")
    header = f"{banner}#ifndef TAGWISE_H\n#define TAGWISE_H\n\n{joined.take()}\n#endif\n"
    (folder / "tagwise.h").write_text(header, encoding="utf-8")

    # Tables come first, since a static array cannot be declared ahead without its size.
    for path in [*sorted(SOURCES.rglob("*_table.c")), *sorted(SOURCES.rglob("*.c"))]:
        joined.add(path)
    (folder / "tagwise.c").write_text(f"{banner}{SOURCE_HEAD}\n{joined.take()}", encoding="utf-8")


if __name__ == "__main__":
    main()
