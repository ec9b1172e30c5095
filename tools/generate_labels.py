#!/usr/bin/env python3
"""Writes src/encoding/label_table.h from the Encoding standard's encodings.json.

Usage: tools/generate_labels.py ENCODINGS_JSON
"""

import json
import sys
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "src" / "encoding" / "label_table.h"

HEAD = """\
/* The labels of the Encoding standard, sorted. Made by tools/generate_labels.py: do not edit. */
#ifndef TW_ENCODING_LABEL_TABLE_H
#define TW_ENCODING_LABEL_TABLE_H

#include "tagwise/sniff.h"

enum {{ LABEL_SIZE = {size} }};

static const struct label {{
    char text[LABEL_SIZE];
    uint8_t encoding;
}} encoding_labels[] = {{
"""


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    groups = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    labels = {
        label: encoding["name"].upper().replace("-", "_")
        for group in groups
        for encoding in group["encodings"]
        for label in encoding["labels"]
    }
    head = HEAD.format(size=max(map(len, labels)) + 1)
    rows = "".join(f'    {{"{label}", TW_ENCODING_{labels[label]}}},\n' for label in sorted(labels))
    TARGET.write_text(f"{head}{rows}}};\n\n#endif\n", encoding="utf-8")


if __name__ == "__main__":
    main()
