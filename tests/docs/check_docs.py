"""Runs the examples of README.md and docs/, and follows their links. It also runs the examples
of each release's docs, which tests/releases keeps.

"Examples in the docs" in docs/development.md says how each kind of block is treated.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RELEASED_PAGES = sorted(ROOT.glob("tests/releases/*/**/*.txt"))
PYTHON_LANGUAGES = {"python", "pycon"}
DATA_LANGUAGES = {"text", "html", "json", "yaml", "cmake"}
MARK = re.compile(r"<!-- (not run|needs): (.+) -->")
# The sanitizer also holds the examples to freeing what they allocate.
C_FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsanitize=address"]
ORDINARY_STATUSES = (0, 1, 2)  # neither a crash nor the sanitizer's


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


class Block(NamedTuple):
    language: str
    code: str
    line: int  # of the opening fence
    needs: str | None


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline_tokens(page):
    return [child for token in parse(page) for child in token.children or []]


def blocks(page):
    """The blocks that are to be run."""
    marks = {}
    for token in parse(page):
        if token.type in ("fence", "code_block") and "not run" not in marks:
            line = token.map[0] + 1
            known = {"sh", "console", "c"} | PYTHON_LANGUAGES | DATA_LANGUAGES
            assert token.info in known, f"line {line}: fence the block as one of {sorted(known)}"
            yield Block(token.info, token.content, line, marks.get("needs"))
        marks = dict(MARK.findall(token.content)) if token.type == "html_block" else {}


# ---- Examples ----


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """That of a reader who has installed tagwise."""
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True)
    return {
        **os.environ,
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig"))),
        "PYTHONPATH": str(BUILD / "python"),
        "ASAN_OPTIONS": "exitcode=99",
        "LSAN_OPTIONS": "use_stacks=0:use_registers=0",  # what main() left there is a leak too
    }


@pytest.fixture
def run(page, environment, tmp_path):
    """Runs a command among copies of the sample files, giving its messages with its output."""
    is_readme = page.stem == "README"
    shutil.copytree(page.parents[0 if is_readme else 1] / "examples", tmp_path / "examples")
    for name in ("build", "include"):
        (tmp_path / name).symlink_to(ROOT / name)

    def run_command(*command, input=""):
        return subprocess.run(
            command,
            cwd=tmp_path if is_readme else tmp_path / "examples",
            env=environment,
            input=input,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
            check=False,
        )

    return run_command


def commands(session):
    """Each command of a console block, with the output shown below it."""
    assert session.startswith("$ "), session
    for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        yield re.split(r"(?<!\\)\n", example, maxsplit=1)


@each_of(PAGES + RELEASED_PAGES)
def test_shell_and_c(page, run):
    def shell(script):
        return run("bash", "-e", "-o", "pipefail", "-c", script)

    examples = list(blocks(page))
    for block, following in zip(examples, [*examples[1:], None], strict=False):
        where = f"{page.name}:{block.line}"
        if block.language == "sh":
            done = shell(block.code)
            assert done.returncode == 0, f"{where}\n{done.stdout}"
        elif block.language == "console":
            for command, shown in commands(block.code):
                done = shell(command)
                assert done.stdout == shown, f"{where}: {command}"
                assert done.returncode in ORDINARY_STATUSES, f"{where}: {command}"
        elif block.language == "c":
            assert following and "./example" in following.code, f"{where}: nothing runs this"
            package = "tagwise-io" if "<tagwise/io/" in block.code else "tagwise"
            libraries = run("pkg-config", "--cflags", "--libs", package).stdout.split()
            run("tee", "example.c", input=block.code)
            done = run("cc", *C_FLAGS, "example.c", "-o", "example", *libraries)
            assert done.returncode == 0, f"{where}\n{done.stdout}"
            # The next block may build it again, without the sanitizer.
            done = run("./example")
            assert done.returncode in ORDINARY_STATUSES, f"{where}\n{done.stdout}"


@pytest.fixture(scope="session")
def python():
    """The Python that the module was built for."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    built_for = re.search(r"^Python_EXECUTABLE:\w+=(.*)", cache, re.MULTILINE)[1]
    return os.environ.get("TAGWISE_DOCS_PYTHON", built_for)


@each_of([page for page in PAGES + RELEASED_PAGES if "```py" in page.read_text(encoding="utf-8")])
def test_python(page, run, python, tmp_path):
    lines = []
    for block in blocks(page):
        if block.needs and run(python, "-c", f"import {block.needs}").returncode:
            assert "TAGWISE_DOCS_PYTHON" not in os.environ, f"{python} lacks {block.needs}"
            pytest.skip(f"{page.name} needs {block.needs}")
        if block.language in PYTHON_LANGUAGES:
            lines += [""] * (block.line - len(lines))  # so that doctest gives the page's lines
            if block.code.startswith(">>>"):
                lines += block.code.splitlines()
            else:
                lines.append(">>> import contextlib")
                lines.append(f">>> with contextlib.redirect_stdout(None): exec({block.code!r})")
    session = tmp_path / page.name
    session.write_text("\n".join(lines) + "\n", encoding="utf-8")
    done = run(python, "-m", "doctest", session)
    assert done.returncode == 0, done.stdout


# ---- Links and names ----


def anchors(page):
    """The anchors that GitHub gives to the headings."""
    tokens = parse(page)
    for opening, heading in zip(tokens, tokens[1:], strict=False):
        if opening.type == "heading_open":
            words = "".join(child.content for child in heading.children)
            yield re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")


@each_of([*PAGES, ROOT / "CHANGELOG.md"])
def test_links(page):
    broken = []
    for token in inline_tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and not (url := urlsplit(link)).scheme:
            target = page.parent / unquote(url.path) if url.path else page
            if not target.exists() or (url.fragment and url.fragment not in anchors(target)):
                broken.append(link)
    assert not broken


def test_the_readme_links_every_page():
    linked = {ROOT / token.attrs.get("href", "") for token in inline_tokens(PAGES[0])}
    assert not set(PAGES[1:]) - linked


@each_of(PAGES)
def test_named_files_and_calls_exist(page):
    headers = "".join(header.read_text() for header in ROOT.glob("include/**/*.h"))
    declared = set(re.findall(r"\w+", headers))
    missing = []
    for token in inline_tokens(page):
        if token.type == "code_inline":
            names = re.findall(r"\b(?:tw|TW)_\w*[^\W_]\b", token.content)
            missing += [name for name in names if name not in declared]
            # Paths with capitals or wildcards stand for any file of a kind.
            is_path = re.fullmatch(r"(src|cli|tests|tools|bench|\.ci)/[a-z0-9_./]+", token.content)
            if is_path and not (ROOT / token.content).exists():
                missing.append(token.content)
    assert not missing
