#!/usr/bin/env python3
"""Writes src/select/direction_table.h from the Unicode data that comes with Python."""

import sys
import textwrap
import unicodedata
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "src" / "select" / "direction_table.h"
UNICODE_VERSION = "14.0.0"
STRONG = {"L": 1, "R": 2, "AL": 2}

PAGE = """\
/* Made by tools/generate_directions.py from Unicode {version}: do not edit.
 *
 * Each entry starts a run of code points: the first of them times 4, plus 1 if they are strongly
 * left-to-right or 2 if strongly right-to-left. Unassigned ones go with the run before. */
#ifndef TW_SELECT_DIRECTION_TABLE_H
#define TW_SELECT_DIRECTION_TABLE_H

#include <stdint.h>

// clang-format off
static const uint32_t direction_runs[] = {{
{rows}
}};
// clang-format on

#endif
"""


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        print(f"{TARGET.name} is kept: this Python's Unicode is not {UNICODE_VERSION}")
        return
    runs = [0]
    for code_point in range(sys.maxunicode + 1):
        category = unicodedata.bidirectional(chr(code_point))
        if category and STRONG.get(category, 0) != runs[-1] % 4:
            runs.append(code_point * 4 + STRONG.get(category, 0))
    entries = " ".join(f"0x{run:X}," for run in runs)
    rows = textwrap.indent(textwrap.fill(entries, 96), "    ")
    TARGET.write_text(PAGE.format(version=UNICODE_VERSION, rows=rows), encoding="utf-8")


if __name__ == "__main__":
    main()
