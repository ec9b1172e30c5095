"""The command, over ICU, and the module, over Python's codecs, both read and write as the Encoding
standard says, whole and as streams."""

import html
import importlib.util
import io
import random
import re
import warnings
from pathlib import Path

import pytest
from tagwise import RewriteError, Rewriter, Tokenizer, parse, rewrite

_spec = importlib.util.spec_from_file_location(
    "standard_decoders", Path(__file__).with_name("standard_decoders.py")
)
standard = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(standard)

pytestmark = pytest.mark.filterwarnings("ignore::UnicodeWarning")

MULTI_BYTE = [*standard.MULTI_BYTE, "ISO-2022-JP"]
PIECES = [b"<b>", b"</b>", b"\x1b$B", b"\x1b(B", b"\x1b(J", b"\x1b(I", b"\x1b(", b"F|", b"a" * 17]
PIECES += [b"\x81\x30", b"\xa4\xa2", b"\x88\x62"]
PIECES += [bytes([byte]) for byte in b"0A\\\n\x0e\x1b\x80\x81\x85\x8e\x8f\xa1\xd8\xdc\xfe\xff"]


@pytest.fixture(scope="module")
def indexes(conformance):
    return conformance / "indexes"


@pytest.fixture(scope="module")
def single_byte(project_root):
    header = (project_root / "include/tagwise/sniff.h").read_text()
    names = re.findall(r'^    X\(\w+, "(.*?)"', header, re.MULTILINE)
    return [*names[1 : names.index("GBK")], "x-user-defined"]


class Pieces(io.BytesIO):
    def read(self, size):
        return super().read(1 + self.tell() % 4)


def read_everywhere(tagwise, data, encoding):
    """The text that the command and the module give, which must be the same."""
    start = "<plaintext>".encode(encoding if encoding.startswith("UTF") else "ascii")
    text = "".join(token.data or "" for token in Tokenizer(start + data, encoding=encoding))
    tokens = tagwise("tokens", "--format", "jsonl", "--encoding", encoding, input=start + data)
    commands = "".join(token.get("data", "") for token in tokens.json_lines())
    assert commands.split("\n") == text.split("\n")
    return text


def every_sequence(encoding):
    if encoding == "ISO-2022-JP":
        printable = range(0x20, 0x80)
        return [b"\x1b$B%c%c\x1b(B" % (a, b) for a in printable for b in printable]
    pairs = [bytes([a, b]) for a in range(0x80, 0x100) for b in range(0x2F, 0x100)]
    if encoding == "EUC-JP":
        return pairs + [b"\x8f" + pair for pair in pairs if min(pair) >= 0xA0]
    if encoding == "gb18030":
        pointers = [*range(39430), *range(188990, 1237590, 997), 189000, 1237575, 1237576]
        return pairs + [
            bytes([0x81 + p // 12600, 0x30 + p // 1260 % 10, 0x81 + p // 10 % 126, 0x30 + p % 10])
            for p in pointers
        ]
    return pairs


@pytest.mark.parametrize("encoding", MULTI_BYTE)
def test_every_sequence_reads_as_the_index_says(tagwise, indexes, encoding):
    data = b"\n".join(every_sequence(encoding))
    expected = standard.decode(encoding, data, indexes)
    assert read_everywhere(tagwise, data, encoding).split("\n") == expected.split("\n")


def test_every_single_byte_reads_and_writes_as_the_index_says(tagwise, indexes, single_byte):
    data = bytes(range(0x80, 0x100))
    for encoding in single_byte:
        text = standard.decode(encoding, data, indexes)
        assert read_everywhere(tagwise, data, encoding) == text
        pairs = [(c, byte) for c, byte in zip(text, data, strict=True) if c != "\ufffd"]
        written = write_everywhere(tagwise, "".join(c for c, _ in pairs), encoding)
        assert written == bytes(byte for _, byte in pairs)


@pytest.mark.parametrize("encoding", [*MULTI_BYTE, "UTF-16LE", "UTF-16BE"])
def test_malformed_bytes_give_the_standards_text(tagwise, indexes, encoding):
    generator = random.Random(encoding)
    data = b"".join(generator.choices(PIECES, k=5000))
    assert read_everywhere(tagwise, data, encoding) == standard.decode(encoding, data, indexes)
    for _ in range(300):
        data = b"ab" + b"".join(generator.choices(PIECES, k=6))
        expected = list(Tokenizer(standard.decode(encoding, data, indexes)))
        whole = list(Tokenizer(data, encoding=encoding))
        streamed = list(Tokenizer(Pieces(data), encoding=encoding))
        assert whole == streamed == expected
        assert [t.start for t in whole if t.name] == [t.start for t in streamed if t.name]


def write_everywhere(tagwise, text, encoding):
    """The bytes that the command and the module write for new markup, which must be the same."""
    edited = rewrite(b"<p>", {"p": lambda p: p.append(text, html=True)}, encoding=encoding)
    edit = ["rewrite", "--encoding", encoding, "-s", "p", "--append", text]
    assert tagwise(*edit, input=b"<p>").stdout.split() == edited.split()
    return edited.removeprefix(b"<p>")


def written_by_the_standard(encoding, indexes):
    """The bytes for each character that can be read. The encoders take the first of several."""
    first_unwritten, last_unwritten = {
        "Big5": (b"\x81", b"\xa1"),
        "Shift_JIS": (b"\xed", b"\xfa"),
        "EUC-JP": (b"\x8f", b"\x90"),
    }.get(encoding, (b"", b""))
    table = {}
    for data in every_sequence(encoding):
        c = standard.decode(encoding, data, indexes)
        if len(c) > 1 or c == "\ufffd":
            continue
        if first_unwritten <= data < last_unwritten:
            table.setdefault(c, None)
        elif not table.get(c) or (encoding == "Big5" and c in "═╞╡╪十卅"):
            table[c] = data
    table = {c: data or b"&#%d;" % ord(c) for c, data in table.items() if c > "\x9f"}
    return table | ({"€": b"\x80"} if encoding == "GBK" else {})


@pytest.mark.parametrize("encoding", MULTI_BYTE)
def test_every_character_is_written_as_the_standard_says(tagwise, indexes, encoding):
    table = list(written_by_the_standard(encoding, indexes).items())
    for at in range(0, len(table), 20000):  # an argument can be only so long
        part = dict(table[at : at + 20000])
        assert write_everywhere(tagwise, " ".join(part), encoding).split(b" ") == [*part.values()]


@pytest.mark.parametrize("encoding", [*MULTI_BYTE, "windows-1251"])
def test_edits_give_the_same_bytes(tagwise, indexes, encoding):
    rules = {"b": lambda b: b.set("id", "да ☃")}
    generator = random.Random(encoding)
    for _ in range(6):
        data = b"<b>" + b"".join(generator.choices(PIECES + [b"<b>"] * 5, k=25))
        edit = ["rewrite", "--encoding", encoding, "-s", "b", "--set", "id=да ☃"]
        result = tagwise(*edit, input=data, status=None)
        try:
            edited = rewrite(data, rules, encoding=encoding)
        except RewriteError as error:
            assert str(error).split(": ", 1)[1] in result.err
            continue
        rewriter = Rewriter(rules, encoding=encoding)
        streamed = b"".join(rewriter.feed(bytes([byte])) for byte in data) + rewriter.finish()
        assert edited == streamed == result.stdout == tagwise(*edit, "--stream", input=data).stdout
        expected = rewrite(standard.decode(encoding, data, indexes), rules)
        assert html.unescape(standard.decode(encoding, edited, indexes)) == expected


@pytest.mark.parametrize(
    "data",
    [
        b"<p>caf\xe9 au lait",
        b"<meta charset=utf-8>caf\xe9 au lait",
        b"\xef\xbb\xbfcaf\xe9 au lait",
        b"<meta charset=latin1>caf\xc3\xa9 au lait",
        b"<meta charset=sjis>" + b" " * 200_000 + "日本語".encode(),
        b"<meta charset=iso-2022-kr>text",
        "<p>text".encode("utf-16-le"),
        "<p>text".encode("utf-32"),
    ],
    ids=range(8),
)
def test_the_module_warns_in_the_commands_words(tagwise, data):
    def stream_through_rewriter():
        rewriter = Rewriter()
        for piece in data[:1], data[1:3], data[3:]:
            rewriter.feed(piece)
        rewriter.finish()

    whole, streamed = (tagwise(command, input=data).err for command in ("text", "tokens"))
    assert whole == streamed
    for read in lambda: parse(data), lambda: list(Tokenizer(Pieces(data))), stream_through_rewriter:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            read()
        (warning,) = caught
        assert warning.category is UnicodeWarning
        words = re.sub(r"encoding=(?:'(.*?)')?", r"--encoding \1", str(warning.message))
        assert whole.endswith(words.strip() + "\n")
