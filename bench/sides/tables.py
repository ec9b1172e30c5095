"""The Python peers of the job `tables`: tables.py PEER FOLDER PAGE...

Writes each table to a CSV file of its own in FOLDER, and prints the seconds that took once the
peer was imported.
"""

import csv
import importlib
import io
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from types import ModuleType


def with_pandas(pandas: ModuleType, page: bytes, outputs: Iterator[str]) -> None:
    try:
        frames = pandas.read_html(io.BytesIO(page), flavor="lxml", encoding="utf-8")
    except ValueError:  # its way to say that there is no table
        return
    for frame in frames:
        frame.to_csv(next(outputs), index=False)


def with_turbohtml(turbohtml: ModuleType, page: bytes, outputs: Iterator[str]) -> None:
    for rows in turbohtml.parse(page, encoding="utf-8", positions=False).tables():
        with open(next(outputs), "w", newline="", encoding="utf-8") as output:
            csv.writer(output).writerows(rows)


def main() -> None:
    name, folder, *pages = sys.argv[1:]
    convert = {"pandas": with_pandas, "turbohtml": with_turbohtml}[name]
    peer = importlib.import_module(name)
    convert(peer, b"<table><tr><td>1", iter(["/dev/null"]))  # some imports wait for a first call
    outputs = (f"{folder}/{index}.csv" for index in count())
    start = time.perf_counter()
    for page in pages:
        convert(peer, Path(page).read_bytes(), outputs)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
