"""tagwise tokens, decode and escape."""

import gzip
import random
import re
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def tokens(tagwise):
    def run(html, *options):
        return tagwise("tokens", "--format", "jsonl", *options, input=html).json_lines()

    return run


def outline(records):
    return [record.get("name") or record.get("data") or record["type"] for record in records]


def test_the_default_view_is_aligned(tagwise):
    html = '<!DOCTYPE html SYSTEM "x"><P a=1 b>caf&eacute;\n"</p><br/><!--c--><?pi d?>'
    assert tagwise("tokens", input=html).out.splitlines() == [
        '    1:1    doctype    html system "x"',
        '    1:27   start-tag  p a="1" b',
        r'    1:36   character  "café\n\""',
        "    2:2    end-tag    p",
        "    2:6    start-tag  br /",
        '    2:11   comment    "c"',
        '    2:19   processing-instruction  pi "d"',
        "    2:27   eof",
    ]


def test_jsonl_has_the_fields_of_each_type(tokens):
    records = tokens("<!DOCTYPE><a x='&lt;' X=2 y/>é\r\n</a z><!--c--><?Pi d?>")
    places = [[r.pop(key) for key in ("start", "end", "line", "column")] for r in records]
    assert places == [
        [0, 10, 1, 1],
        [10, 29, 1, 11],
        [29, 33, 1, 30],
        [33, 39, 2, 1],
        [39, 47, 2, 7],
        [47, 55, 2, 15],
        [55, 55, 2, 23],
    ]
    missing = {"name": None, "public_id": None, "system_id": None}
    assert records == [
        {"type": "doctype", **missing, "force_quirks": True},
        {"type": "start-tag", "name": "a", "attributes": {"x": "<", "y": ""}, "self_closing": True},
        {"type": "character", "data": "é\n"},
        {"type": "end-tag", "name": "a"},
        {"type": "comment", "data": "c"},
        {"type": "processing-instruction", "name": "Pi", "data": "d"},
        {"type": "eof"},
    ]


def test_raw_and_skip_blank_split_tags_from_text(tagwise, tokens):
    html = "<P class=a>\n  <b>21 &deg;C</B>&nbsp;\n</p>\n"
    lines = tagwise("tokens", "--raw", "--skip-blank", input=html).out.splitlines()
    assert lines == ["<P class=a>", "<b>", "21 &deg;C", "</B>", "&nbsp;␊", "</p>"]
    assert "".join(record["raw"] for record in tokens(html, "--raw")) == html


def test_errors_follow_their_token(tagwise, tokens):
    html = "<a b b>x\n<c"
    records = tokens(html, "--errors")
    assert outline(records) == ["a", "error", "x\n", "error", "eof"]
    assert records[1] == {"type": "error", "code": "duplicate-attribute", "line": 1, "column": 7}
    assert "    2:3    error      eof-in-tag\n" in tagwise("tokens", "--errors", input=html).out
    assert tagwise("tokens", "--errors", "--format", "count", input=html).out == "3\t2\n"


def test_states(tokens):
    assert outline(tokens("<title><b></title>")) == ["title", "<b>", "title", "eof"]
    assert outline(tokens("<title><b>", "--no-auto-state")) == ["title", "b", "eof"]
    assert outline(tokens("<noscript><b>")) == ["noscript", "b", "eof"]
    assert outline(tokens("<noscript><b>", "--scripting")) == ["noscript", "<b>", "eof"]
    driven = tokens("<b>&lt;</x><i>", "--state", "RCDATA state", "--last-start-tag", "x")
    assert outline(driven) == ["<b><", "x", "i", "eof"]


def test_many_inputs_are_told_apart(tagwise, tmp_path):
    (tmp_path / "a.html").write_text("<plaintext>")
    (tmp_path / 'b".html').write_text("<b>x")
    records = tagwise("tokens", "--format", "jsonl", "-j1", "./", cwd=tmp_path).json_lines()
    assert [record["file"] for record in records] == ["./a.html"] * 2 + ['./b".html'] * 3
    assert outline(records) == ["plaintext", "eof", "b", "x", "eof"]
    assert tagwise("tokens", ".", cwd=tmp_path).out.startswith("==> ./a.html <==\n")
    assert tagwise("tokens", "--format", "count", tmp_path).out == "5\n"


def test_long_text_is_one_token(tagwise, tokens):
    text = "é &amp; long\r\n" * 40_000
    html = f"<p>{text}</p>"
    record = tokens(html)[1]
    assert (record["start"], record["end"]) == (3, 3 + len(text.encode()))
    assert record["data"].split("\n") == ["é & long"] * 40_000 + [""]
    assert tagwise("tokens", "--format", "count", input=html).out == "4\n"
    assert tagwise("tokens", input=html).out.count("\n") == 4
    assert tagwise("tokens", "--raw", input=html).out.count("\n") == 3


def test_output_stays_well_formed_when_the_input_breaks_off(tagwise):
    cut = gzip.compress(b"text " * 200_000)[:-10]
    result = tagwise("tokens", "--format", "jsonl", input=cut, status=2)
    assert [record["type"] for record in result.json_lines()] == ["character"]


def test_a_token_past_the_limit_is_refused(tagwise):
    result = tagwise("tokens", "--max-token", "1K", input=f"<!--{'x' * 2000}-->", status=2)
    assert "1024 bytes, which --max-token sets" in result.err


def peak_kilobytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


@pytest.mark.parametrize("unit", ["<p class=a>é &amp; <b>text</b>\n", "only text "])
def test_memory_does_not_grow_with_the_stream(tagwise_path, unit):
    megabyte = (unit * (2**20 // len(unit))).encode()
    command = [tagwise_path, "tokens", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(megabyte * 3)
        early = peak_kilobytes(process)
        process.stdin.write(megabyte * 10)
        late = peak_kilobytes(process)
    assert process.returncode == 0
    assert late - early < 2048


def test_decode(tagwise):
    url = "/measure?type=humidity&regcount=3"
    assert tagwise("decode", input=url).out == "/measure?type=humidity®count=3"
    assert tagwise("decode", "--attribute", input=url).out == url
    assert tagwise("decode", input="<b>&#x80;&notit;&amp").out == "<b>€¬it;&"


def test_decode_joins_references_across_reads(tagwise, tmp_path):
    """The unit's length is odd, so reads of any power of two end at each place in it."""
    unit = "&eacute;&#xE9;é&ampx&amp"
    assert len(unit.encode()) % 2 == 1
    path = tmp_path / "long"
    path.write_text(unit * 140_000 + "&#" + "0" * 300_000 + "65;", encoding="utf-8")
    same = tagwise("decode", "--attribute", path).out == "ééé&ampx&" * 140_000 + "A"
    assert same


def test_escape(tagwise):
    assert tagwise("escape", input="<a b='\"'>&\xa0").out == "&lt;a b='\"'&gt;&amp;&nbsp;"
    assert tagwise("escape", "--attribute", input="'\"").out == "&#39;&quot;"


@pytest.mark.parametrize("options", [[], ["--attribute"]])
def test_decode_undoes_escape(tagwise, options):
    parts = [*"&<>'\"\r\n;#=\xa0é😀", "amp", "&lt;", "<meta charset=gbk>"]
    text = "".join(random.Random(1).choices(parts, k=100_000))
    same = (
        tagwise("decode", *options, input=tagwise("escape", *options, input=text).out).out == text
    )
    assert same
