"""Bombs, large inputs and too little memory. The caps rule out sanitizers, so CI has a step."""

import gzip
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
from runs import COMMANDS, MIB, capped, run


@pytest.fixture(scope="module")
def bomb(tmp_path_factory):
    """16 GiB of spaces in 16 MB."""
    path = tmp_path_factory.mktemp("bomb") / "bomb.html.gz"
    path.write_bytes(gzip.compress(b" " * (16 * MIB)) * 1024)
    return path


@pytest.mark.parametrize("command", ["text", "tokens --format count", "rewrite -s a --remove"])
def test_a_gzip_bomb_in_a_file(tagwise_path, bomb, command):
    assert run(tagwise_path, command, bomb, memory=1024 * MIB, seconds=10).limit == "gzip"


@pytest.mark.parametrize("command", ["lint", "rewrite --stream -s a --remove -o /dev/null"])
def test_a_gzip_bomb_in_a_pipe(tagwise_path, bomb, command):
    line = capped([tagwise_path, *shlex.split(command)], memory=1024 * MIB, seconds=10)
    done = subprocess.run(line, input=bomb.read_bytes(), capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"(the gzip limit)" in done.stderr


def test_a_million_findings_on_one_line(tagwise_path, tmp_path):
    (tmp_path / "page").write_text("</x>" * 1_000_000)
    line = capped([tagwise_path, "lint", tmp_path / "page"], memory=256 * MIB, seconds=30)
    with subprocess.Popen(line, stdout=subprocess.PIPE) as child:
        found = subprocess.check_output(["grep", "-cF", "[stray-end-tag]"], stdin=child.stdout)
    assert (child.returncode, int(found)) == (1, 1_000_000)


@pytest.mark.parametrize("mistake", ["</x>", "<", "x\0"])
def test_twenty_megabytes_of_errors(tagwise_path, tmp_path, mistake):
    (tmp_path / "page").write_text(mistake * (20_000_000 // len(mistake)))
    outcome = run(tagwise_path, "lint", tmp_path / "page", memory=320 * MIB, seconds=10)
    assert outcome.limit in ("error", "storage")


def test_threads_share_the_memory(tagwise_path, tmp_path):
    """Each page needs over a fifth of the cap."""
    (tmp_path / "0.html").write_bytes((b"<p>" + b"x" * 30) * 1_200_000)
    for number in range(1, 6):
        (tmp_path / f"{number}.html").symlink_to("0.html")
    outcome = run(tagwise_path, "select p --count -j 64", tmp_path, memory=1152 * MIB, seconds=30)
    assert (outcome.status, outcome.message) == (0, "")


@pytest.mark.parametrize("name", COMMANDS)
def test_running_out_of_memory_is_an_error(tagwise_path, tmp_path, name):
    """Under any cap, a command does all its work or says why not, and keeps the old output."""
    page, out = tmp_path / "page.html", tmp_path / "out"
    page.write_text("<table>" + "<tr><td><a href=http://h/x>&amp;</a></x><td>1" * 8000)
    arguments = COMMANDS[name] + ("" if "--dry-run" in COMMANDS[name] else f" -o {out}")
    for megabytes in range(3, 200, 3 if "xlsx" in name else 1):
        out.write_text("precious")
        outcome = run(tagwise_path, arguments, page, memory=megabytes * MIB, seconds=10)
        assert sorted(tmp_path.iterdir()) == [out, page]
        if outcome.status < 2:
            return
        assert out.read_text() == "precious"
        if outcome.status != 127:  # the program could not be loaded
            assert outcome.status == 2, f"{megabytes} MiB: {outcome}"
            assert re.search("memory|cannot be loaded", outcome.message), f"{megabytes} MiB"
    pytest.fail("no cap was enough")


def test_dropping_from_a_large_table_needs_no_tree(tagwise_path, tmp_path):
    """The tree alone would take 120 MB."""
    (tmp_path / "page").write_text("<table>" + "<tr><td>1<sup>2</sup>" * 500_000)
    arguments = "tables --format csv --drop sup"
    outcome = run(tagwise_path, arguments, tmp_path / "page", memory=64 * MIB, seconds=10)
    assert (outcome.status, outcome.output_bytes) == (0, len("1\n") * 500_000)
