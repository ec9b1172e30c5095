"""C, the command and Python give the same results, refusals and warnings for the same bytes."""

import json
import os
import re
import subprocess
import warnings
from typing import Any, NamedTuple

import pytest
import tagwise as module

from .jobs import DIVIDER, JOBS, edited_files
from .pages import ENCODINGS, PAGES

# One run of the command reads all the pages that have the same override.
BY_LABEL = {page.label: [p for p in PAGES if p.label == page.label] for page in PAGES}

# Each of these must refuse some page, or its refusals would go untested.
REFUSING = {"tables-csv", "rewrite-script", "rewrite-rename", "rewrite-remove"}


class Answer(NamedTuple):
    result: Any  # None after a refusal
    warnings: list[str]
    error: str | None


def save(folder):
    (folder / "divider.html").write_bytes(DIVIDER.encode())
    for page in PAGES:
        (folder / page.file).write_bytes(page.data)
    return folder


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save(tmp_path_factory.mktemp("pages"))


def ask_c(job, folder):
    """The answer for each page."""
    inputs = [word for page in PAGES for word in (page.label, page.file)]
    command = [os.environ["TAGWISE_PARITY_DRIVER"], job, *inputs]
    output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    return dict(
        zip(PAGES, (Answer(*json.loads(line)) for line in output.splitlines()), strict=True)
    )


def ask_command(tagwise, job, label, folder):
    """The exit status, and for each page its result and its messages."""
    names = [page.file for page in BY_LABEL[label]]
    inputs = [path for name in names for path in (name, "divider.html")]
    if job.split is edited_files:
        inputs = names
    override = ["--encoding", label] if label else []
    done = tagwise(*job.arguments, *override, *inputs, cwd=folder, status=None)
    results = job.split(done.out, names, folder)
    for path in folder.glob("out/*"):
        path.unlink()
    messages = {name: [] for name in names}
    for name, message in re.findall(r"^tagwise: (\S+\.html): (.*)", done.err, re.MULTILINE):
        messages.get(name, []).append(message)
    return done.returncode, list(zip(results, messages.values(), strict=True))


def as_options(message):
    """Messages differ only in how they spell an option."""
    message = re.sub(r"""\b(encoding|template)=["']([\w-]+)["']""", r"--\1 \2", message)
    return message.replace("encoding=", "--encoding")


def ask_python(function, *arguments, **keywords):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result, error = function(*arguments, **keywords), None
        except module.Error as refusal:
            result, error = None, as_options(str(refusal))
    return Answer(result, [as_options(str(warning.message)) for warning in caught], error)


def test_each_page_is_read_in_the_encoding_that_it_is_meant_to_test(saved):
    assert len(ENCODINGS) == 40
    for page, c in ask_c("encoding", saved).items():
        python = ask_python(module.parse, page.data, encoding=page.label or None).result
        assert c.result == python.encoding == (page.encoding or c.result), page.name


@pytest.mark.parametrize("name", JOBS)
def test_one_answer(tagwise, saved, tmp_path, name):
    job = JOBS[name]
    from_c = ask_c(name, saved)
    answers = from_c.values()
    assert sum(bool(c.result or c.error) for c in answers) > 0.9 * len(PAGES)
    assert any(c.warnings for c in answers)
    assert any(c.error for c in answers) or name not in REFUSING

    folder = save(tmp_path) if job.split is edited_files else saved
    for label, pages in BY_LABEL.items():
        status, from_command = ask_command(tagwise, job, label, folder)
        assert (status == 2) == any(from_c[page].error for page in pages), label
        for page, (result, messages) in zip(pages, from_command, strict=True):
            c = from_c[page]
            if c.error:
                assert messages == [*c.warnings, c.error], page.name
                assert result in ([], page.data.hex()), page.name  # nothing was written
            else:
                assert (result, messages) == (c.result, c.warnings), page.name

    # In Python these two take a str, so reading the bytes is not their job.
    texts = ask_c("plain", saved) if name in ("decode", "escape") else None
    for page, c in from_c.items():
        if texts:
            python = texts[page]._replace(result=job.python(texts[page].result))
        else:
            python = ask_python(job.python, page.data, encoding=page.label or None)
        assert python == (c if c.error else c._replace(result=job.as_python(c.result))), page.name
