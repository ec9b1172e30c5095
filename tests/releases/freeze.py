"""Usage: freeze.py CHECKOUT

Keeps what later versions must go on accepting from a release, in a folder named after it: the
examples of its docs with their sample files, its pickles, and a crawl's Parquet tables. Run it with
a Python that has the release's module and the extras `spark` and `soup`.
"""

import json
import os
import pickle
import re
import shutil
import sys
from pathlib import Path

import fsspec
import stored
import tagwise
from tagwise.spark import run_single_process

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "spark"))
import warcs  # noqa: E402

BLOCK = re.compile(r"^(<!-- .* -->\n)?```(sh|console|c|pycon|python)\n(?s:.*?)^```\n", re.MULTILINE)


def keep_examples(checkout, folder):
    shutil.copytree(
        checkout / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.c")
    )
    (folder / "docs").mkdir()
    for page in [checkout / "README.md", *checkout.glob("docs/*.md")]:
        blocks = [found[0] for found in BLOCK.finditer(page.read_text(encoding="utf-8"))]
        if runnable := [block for block in blocks if not block.startswith("<!-- not run")]:
            copy = (folder / page.relative_to(checkout)).with_suffix(".txt")
            copy.write_text("\n".join(runnable), encoding="utf-8")


def keep_pickles(folder):
    data = pickle.dumps(stored.objects())
    (folder / "objects.pickle").write_bytes(data)
    contents = json.dumps(stored.describe(pickle.loads(data)), ensure_ascii=False)
    (folder / "objects.json").write_text(contents + "\n", encoding="utf-8")


def keep_crawl(folder):
    os.chdir(folder)
    records = warcs.members(warcs.response("ports/", stored.PAGE.encode()))
    Path("crawl.warc.gz").write_bytes(records + warcs.member(b"not a record"))
    # In memory, so that the tables hold no path of this machine.
    fsspec.filesystem("memory").pipe_file("/crawl.warc.gz", Path("crawl.warc.gz").read_bytes())
    run_single_process("memory:///crawl.warc.gz", "crawl")
    summary = json.loads(Path("crawl/_summary.json").read_text())
    Path("crawl/_summary.json").write_text(json.dumps({**summary, "workers": []}, indent=1) + "\n")


if __name__ == "__main__":
    release = HERE / tagwise.__version__
    release.mkdir()
    keep_examples(Path(sys.argv[1]), release)
    keep_pickles(release)
    keep_crawl(release)
