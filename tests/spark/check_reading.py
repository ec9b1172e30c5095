"""WARC files, sound and damaged."""

import gzip
import random
import tracemalloc
import zlib
from contextlib import suppress

import pyarrow as pa
import pytest
import tagwise
from tagwise.spark import Problem, Response, Skipped, extract_page, read_warc
from tagwise.spark.records import XhtmlResponse
from warcs import member, members, record, response

LONG = b"<p>" + random.Random(1).randbytes(150_000).hex().encode()
A, B, C = response("a"), response("b", LONG), response("c")


@pytest.fixture
def read(tmp_path):
    def outcomes(data, name="x.warc", **keywords):
        (tmp_path / name).write_bytes(data)
        return list(read_warc(str(tmp_path / name), **keywords))

    return outcomes


def brief(outcomes):
    """Such as "a damaged:b c"."""

    def word(outcome):
        if isinstance(outcome, Skipped):
            return "skipped"
        name = (outcome.url or "?").rpartition("/")[2]
        return f"{outcome.kind}:{name}" if isinstance(outcome, Problem) else name

    return " ".join(map(word, outcomes))


def chunked(data):
    pieces = [data[start : start + 1000] for start in range(0, len(data), 1000)]
    return b"".join(b"%X;x=y\r\n%s\r\n" % (len(p), p) for p in pieces) + b"0\r\nEnd: 1\r\n\r\n"


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (["text/html; charset=gbk", "text/html"], "gbk"),
        (["text/html; charset=gbk", "text/html; charset=big5"], "big5"),
        (["text/html; charset=gbk", "text/html; charset=big5", "text/html"], "gbk"),
        (["text/html; charset=gbk", "x/x", "text/html"], None),
        (["text/plain; charset=gbk, text/html"], None),
        (["text/html; charset=gbk", "cannot-parse", "*/*", ""], "gbk"),
        (['text/html; a="x, text/plain; charset=big5"; charset=; charset="g\\bk"'], "gbk"),
        (["text/html; charset=gbk; charset=big5"], "gbk"),
        (["text/html charset=gbk"], "gbk"),
        (["text/html", "text/plain"], Skipped("not HTML")),
    ],
)
def test_repeated_content_types(read, types, expected):
    [found] = read(response("a", media="\r\nContent-Type: ".join(types)))
    assert getattr(found, "charset", found) == expected


def test_repeated_codings_and_lengths(read):
    twice = "Content-Encoding: deflate\r\ncontent-encoding: gzip\r\n"
    assert read(response("a", member(zlib.compress(LONG)), twice))[0].body == LONG
    then_none = "Content-Encoding: gzip\r\nContent-Encoding: identity\r\n"
    assert read(response("a", member(LONG), then_none))[0].body == LONG
    for lengths, truncated in ((9, 9), True), ((5, 9), False), ((9, 5), False):
        http = "".join(f"Content-Length: {length}\r\n" for length in lengths)
        assert read(response("a", b"<p>hi", http))[0].truncated == truncated


def test_a_body_of_several_gzip_members(read):
    def body(data, **keywords):
        [found] = read(response("a", data, "Content-Encoding: gzip\r\n"), **keywords)
        return found.kind if isinstance(found, Problem) else (found.body, found.truncated)

    parts = members(b"<p>a", b"", LONG, b"z")
    assert body(parts) == body(parts + b"\r\n") == (b"<p>a" + LONG + b"z", False)
    assert body(parts[:-4]) == (b"<p>a" + LONG + b"z", True)
    assert body(parts[:-8] + bytes(8)) == "damaged"
    assert body(members(*[b"<p>" * 1000] * 4), max_page_bytes=10_000) == "refused"


def test_other_formats_are_named(read):
    arc = b"filedesc://x.arc 0.0.0.0 20080430204825 text/plain 8\n1 0 Test\n\n"
    packed = pa.compress(A, "zstd", asbytes=True)
    dictionary = b"\x5d\x2a\x4d\x18" + bytes(4)
    for data, name in [
        (arc, "ARC"),
        (members(arc, arc), "ARC"),
        (packed, "Zstandard"),
        (dictionary + packed, "Zstandard"),
    ]:
        [problem] = read(data)
        assert problem.kind == "unreadable" and name in problem.cause


def test_layouts_and_offsets(read):
    for data, offsets in [
        (A + B + C, [0, len(A), len(A + B)]),
        (members(A, B, C), [0, len(member(A)), len(members(A, B))]),
        (member(A + B + C), [0, 0, 0]),
    ]:
        found = read(data)
        assert [(r.offset, r.body) for r in found] == list(
            zip(offsets, [b"<p>hi", LONG, b"<p>hi"], strict=True)
        )


def test_a_page_served_as_xhtml_says_so(read):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: application/xhtml+xml\r\n\r\n<p/>"
    header = b"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
    [found] = read(header + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(block), block))
    assert isinstance(found, XhtmlResponse)


def test_headers_as_other_writers_spell_them(read):
    block = b'HTTP/1.1 100 Continue\n\nHTTP/2 200\ncontent-TYPE: Text/HTML; Charset="SJIS"\n\n<p>'
    header = b"WARC/1.1\r\nwarc-type: response\r\nwarc-target-uri: <http://example.org/a>\r\n"
    [found] = read(header + b"content-length: %d\r\n\r\n%s\r\n\r\n" % (len(block), block))
    assert found == Response(0, None, "http://example.org/a", None, "sjis", b"<p>", False)


def test_what_is_skipped(read):
    found = read(
        record("a", b"GET / HTTP/1.1\r\n\r\n", "request")
        + response("b", status="404 Not Found")
        + response("c", LONG, media="image/png")
        + response("d", b"%PDF", media=None)
        + response("e", b"<!DOCTYPE html>", media=None)
        + record("f", b"<p>", "resource", "Content-Type: text/html\r\n")
    )
    reasons = ["not a response", "not status 200", "not HTML", "not HTML"]
    assert found[:4] == [Skipped(reason) for reason in reasons]
    assert brief(found[4:]) == "e f"


CODINGS = {
    "Transfer-Encoding: Chunked": chunked,
    "Content-Encoding: GZIP": member,
    "content-encoding: x-gzip\r\ntransfer-encoding: chunked": lambda data: chunked(member(data)),
    "Content-Encoding: deflate": zlib.compress,
    "Content-Encoding: Deflate": lambda data: zlib.compress(data)[2:-4],
    "Content-Encoding: br": lambda data: pa.Codec("brotli", 1).compress(data, asbytes=True),
    "Content-Encoding: zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.mark.parametrize("field", CODINGS)
def test_codings(read, field):
    coded, http = CODINGS[field](LONG), field + "\r\n"
    whole, decoded, cut = read(
        response("a", coded, http)
        + response("b", LONG, http)
        + response("c", coded[:-9000], http, fields="WARC-Truncated: length\r\n")
    )
    assert (whole.body, whole.truncated) == (decoded.body, decoded.truncated) == (LONG, False)
    assert cut.truncated and len(cut.body) > 100_000 and LONG.startswith(cut.body)


def test_truncation_that_the_crawler_did_not_declare(read):
    found = read(
        response("a", b"<p>", "Content-Length: 4\r\n")
        + response("b", member(LONG)[:9000], "Content-Encoding: gzip\r\n")
        + response("c", chunked(LONG)[:9000], "Transfer-Encoding: chunked\r\n")
        + response("d", b"<p>", "Content-Length: 3\r\nContent-Encoding: utf-8\r\n")
    )
    assert [r.truncated for r in found] == [True, True, True, False]


@pytest.mark.parametrize("field", [field for field in CODINGS if "Chunked" not in field])
def test_a_bomb_is_refused_in_little_memory(read, field):
    data = response("a", CODINGS[field](bytes(20_000_000)), field + "\r\n") + C
    tracemalloc.start()
    found = read(data, max_page_bytes=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert brief(found) == "refused:a c" and "1,000,000 bytes" in found[0].cause
    assert peak < 4_000_000


def test_a_huge_record_is_not_held(read):
    data = members(response("a", bytes(20_000_000)), C)
    tracemalloc.start()
    found = read(data, max_page_bytes=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert brief(found) == "refused:a c" and peak < 4_000_000


def spoiled(data, at):
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at:][1:]


BAD_RECORDS = {
    "too short a length": response("b", length_error=-3),
    "too long a length": response("b", length_error=40),
    "a length past the end": response("b", length_error=10**9),
    "no length": B.replace(b"Content-Length", b"Size"),
    "cut in the block": B[:9000],
    "cut in the header": B[:100],
    "no HTTP header": record("b", b"<p>"),
    "bad gzip body": response("b", spoiled(member(LONG), -6), "Content-Encoding: gzip\r\n"),
    "bad brotli body": response("b", b"\xff" * 50, "Content-Encoding: br\r\n"),
    "bad chunk": response("b", b"1\r\nx\r\n" + LONG, "Transfer-Encoding: chunked\r\n"),
}


@pytest.mark.parametrize("pack", [bytes, member])
@pytest.mark.parametrize("fault", BAD_RECORDS)
def test_reading_goes_on_after_a_bad_record(read, fault, pack):
    found = read(b"".join(map(pack, [A, BAD_RECORDS[fault], C, A])))
    assert brief(found) == "a damaged:b c a"
    assert found[1].offset == len(pack(A))


BAD_MEMBERS = {
    "data": (spoiled(member(B), 90_000), "b"),
    "checksum": (spoiled(member(B), -6), "b"),
    "checksum of a small one": (spoiled(member(response("b")), -6), "b"),
    "cut": (member(B)[:9000], "b"),
    "magic": (spoiled(member(B), 0), "?"),
    "junk": (b"\x1f\x8b\x08junk" * 20_000, "?"),
}


@pytest.mark.parametrize("fault", BAD_MEMBERS)
def test_reading_goes_on_after_a_bad_member(read, fault):
    bad, name = BAD_MEMBERS[fault]
    found = read(member(A) + bad + members(C, A))
    assert brief(found) == f"a damaged:{name} c a"
    assert [r.offset for r in found[1:3]] == [len(member(A)), len(member(A) + bad)]
    assert brief(read(bad + member(C), "first.warc.gz")) == f"damaged:{name} c"


@pytest.mark.parametrize("pack", [bytes, member])
def test_a_file_cut_anywhere_is_reported(read, pack):
    harmless = 4 if pack is bytes else 0  # the line ends that close a record
    for length in range(1, len(pack(C)) - harmless):
        first, second = read(pack(A) + pack(C)[:length])
        assert (first.body, second.kind, second.offset) == (b"<p>hi", "damaged", len(pack(A)))


def test_no_changed_byte_gives_a_wrong_page_or_costs_another(read):
    middle = member(response("b"))
    for at in range(len(middle)):
        first, second, third = read(member(A) + spoiled(middle, at) + member(C))
        assert brief([first, third]) == "a c"
        assert isinstance(second, Problem) or second.body == b"<p>hi"


def test_files_that_are_no_warc(read, tmp_path):
    for data in (b"", b"<html>", gzip.compress(b"<html>\n<p>")):
        assert brief(read(data)) == "damaged:?"
    [missing] = read_warc(str(tmp_path / "missing.warc"))
    assert missing.kind == "unreadable" and "No such file" in missing.cause


def test_no_mutation_raises(read):
    chance = random.Random(2)
    page = b"<base href=//h/><a href=../a>x</a><table><td>1</table>" * 3
    sound = [response("b", code(page), field + "\r\n") for field, code in CODINGS.items()]
    sound.append(response("b", page, media="text/html; a*; a*0; charset=utf-8"))
    for _ in range(1000):
        data = bytearray(chance.choice(sound))
        for _ in range(chance.randint(0, 3)):
            data[chance.randrange(len(data))] = chance.choice(b"\0\r\n :;<[09\x80\xff")
        first, *middle, last = read(members(A, bytes(data), C))
        assert brief([first, last]) == "a c" and middle
        for found in middle:
            if isinstance(found, Response):
                with suppress(tagwise.Error):
                    extract_page(found.body, found.url, found.charset)
