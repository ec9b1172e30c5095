"""Inputs and the output folder, in a single process."""

import gzip
import json

import fsspec
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.local import LocalFileSystem
from tagwise.spark import SCHEMAS, JobError, run_single_process, task
from tagwise.spark.__main__ import main
from tagwise.spark.inputs import find_files
from warcs import members, read_tables, response, snapshot


@pytest.fixture(autouse=True)
def crawl(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a.warc.gz").write_bytes(members(response("a")))
    (tmp_path / "in/deep/b [1].WARC").write_bytes(response("b"))
    (tmp_path / "in/notes.md").write_text("no WARC")


def test_ways_to_name_files(tmp_path):
    a, b = f"{tmp_path}/in/a.warc.gz", f"{tmp_path}/in/deep/b [1].WARC"
    listing = "\ufeffa.warc.gz\r\n\r\ndeep/b [1].WARC\r\n".encode()
    (tmp_path / "in/warc.paths.gz").write_bytes(gzip.compress(listing))
    for inputs in ("in", ["in/*.warc.gz", b, "in/"], "in/warc.paths.gz", f"file://{tmp_path}/in"):
        assert find_files(inputs, None) == [a, b]
    assert find_files("in/warc.paths.gz", "memory://crawl/")[0] == "memory://crawl/a.warc.gz"


@pytest.mark.parametrize("inputs", [[], [""], ["none.warc"], ["in", "in/*.arc"], ["nosuch://a"]])
def test_no_input(inputs, tmp_path):
    with pytest.raises(JobError, match=r"no input|no WARC file|cannot read nosuch"):
        run_single_process(inputs, "out")
    assert not (tmp_path / "out").exists()


def test_another_file_system():
    memory = fsspec.filesystem("memory")
    memory.pipe_file("/crawl/a.warc", response("a"))
    assert run_single_process("memory://crawl", "memory://out").pages == 1
    with memory.open("/out/pages/part-00000.parquet") as file:
        assert pq.read_table(file)["file"].to_pylist() == ["memory://crawl/a.warc"]


def test_output_is_replaced_only_when_told(tmp_path):
    out = tmp_path / "out"
    run_single_process("in", out)
    assert {table: pq.read_table(out / table).schema for table in SCHEMAS} == SCHEMAS
    (out / "mine.txt").write_text("kept")
    before = snapshot(out)
    with pytest.raises(JobError, match="not empty"):
        run_single_process("in", out)
    with pytest.raises(JobError, match="no record could be read"):
        run_single_process("in/notes.md", out, overwrite=True)
    with pytest.raises(JobError, match="is a file"):
        run_single_process("in", out / "mine.txt", overwrite=True)
    assert snapshot(out) == before

    run_single_process("in/deep", out, overwrite=True)
    assert [row["url"] for row in read_tables(out)["pages"]] == ["http://example.org/b"]
    assert json.loads((out / "_summary.json").read_text())["pages"] == 1
    assert {path.name for path in out.iterdir()} == {*SCHEMAS, "_summary.json", "mine.txt"}


def test_a_failed_write_or_move_loses_nothing(tmp_path, monkeypatch):
    out = tmp_path / "out"
    run_single_process("in", out)
    before = snapshot(out)
    move = LocalFileSystem.mv

    def refuse(*_):
        raise OSError("disk full")

    def move_all_but_new_links(self, source, target):
        return (refuse if source.endswith("/links-empty.parquet") else move)(self, source, target)

    for fault in [
        (pq.ParquetWriter, "write_table", refuse),
        (LocalFileSystem, "mv", move_all_but_new_links),
    ]:
        with monkeypatch.context() as patch, pytest.raises((OSError, JobError), match="disk full"):
            patch.setattr(*fault)
            run_single_process("in/deep", out, overwrite=True)
        assert snapshot(out) == before


def test_batches_are_bounded_in_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(task, "BATCH_BYTES", 100_000)
    (tmp_path / "big.warc").write_bytes(response("a", b"x" * 30_000) * 10)
    run_single_process("big.warc", "out")
    file = pq.read_metadata("out/pages/part-00000.parquet")
    assert [file.row_group(n).num_rows for n in range(file.num_row_groups)] == [4, 4, 2]


def test_the_command(tmp_path, monkeypatch, capsys):
    (tmp_path / "odd.warc").write_bytes(response("a") + response("\x1b[2J", b"x" * 100))
    arguments = "odd.warc -o out --single-process --max-page-bytes 99"
    monkeypatch.setattr("sys.argv", ["job", *arguments.split()])
    assert main() == 0
    assert capsys.readouterr().out.endswith(
        f"problems: 1 (1 refused)\n  {tmp_path}/odd.warc at {len(response('a'))} "
        "(http://example.org/\\x1b[2J): refused: the page is larger than 99 bytes; "
        "--max-page-bytes sets the limit\n"
    )
    assert main() == 2
    assert "--overwrite" in capsys.readouterr().err
