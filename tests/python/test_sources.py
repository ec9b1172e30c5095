"""Every kind of source gives the same tokens, with offsets into what was passed."""

import array
import gzip
import io
import mmap
import random
import warnings
from pathlib import Path

import pytest
from tagwise import Tokenizer, parse, tokenize

# Many of these pages are malformed on purpose. test_same_encodings.py checks the warnings.
pytestmark = pytest.mark.filterwarnings("ignore::UnicodeWarning")

# The standard's name, Python's codec, and text that needs it.
ENCODINGS = [
    ("UTF-8", "utf-8", "\xe9€\U0001f600"),
    ("windows-1252", "cp1252", "\xe9€“"),
    ("windows-1251", "cp1251", "Жук"),
    ("KOI8-R", "koi8-r", "Жук"),
    ("ISO-8859-16", "iso8859-16", "șț"),
    ("Shift_JIS", "cp932", "表①ｱソ"),
    ("EUC-JP", "euc_jp", "表ｱ丂"),
    ("ISO-2022-JP", "iso2022_jp", "七下漆"),  # their bytes include `<`
    ("gb18030", "gb18030", "中\xe5\U00020000"),
    ("Big5", "big5hkscs", "功蓋"),
    ("EUC-KR", "cp949", "똠한"),
    ("UTF-16LE", "utf-16-le", "\xe9\U0001f600"),
    ("UTF-16BE", "utf-16-be", "\xe9\U0001f600"),
]


class Dribble:
    """A file that gives a few characters or bytes at a time."""

    def __init__(self, content, seed=0, most=9):
        self.file = io.StringIO(content, "") if isinstance(content, str) else io.BytesIO(content)
        self.random = random.Random(seed)
        self.most = most

    def read(self, size):
        return self.file.read(self.random.randint(1, self.most))


def described(tokens):
    return [(t, t.start, t.end, t.line, t.column, t.raw, t.attribute_spans) for t in tokens]


def page_in(name, text):
    start = "" if name.startswith("UTF") else f"<meta charset={name}>"
    return start + f'<p title="{text}" id=a>{text}\r\n<b>x{text}&amp;</b>\r<!--{text}-->' * 12


@pytest.mark.parametrize(("name", "codec", "text"), ENCODINGS)
def test_bytes_are_sniffed_and_offsets_index_them(name, codec, text):
    page = page_in(name, text)
    data = (("" if page.startswith("<meta") else "\ufeff") + page).encode(codec)
    tokens = tokenize(data)
    assert tokens == tokenize(page)
    assert parse(data).encoding == name
    assert [(t.line, t.column) for t in tokens] == [(t.line, t.column) for t in tokenize(page)]
    for token in reversed(tokens):
        assert data[token.start : token.end].decode(codec) == token.raw
    for node in parse(data).select("p"):
        start, end = node.attribute_spans["title"][2:]
        assert data[start:end].decode(codec) == text
    for seed, most in enumerate([1, 9, 300]):
        streamed = Tokenizer(Dribble(data, seed, most))
        assert described(list(streamed)) == described(tokens)
        assert streamed.encoding == name


@pytest.mark.parametrize("text", ["a", "\xe9", "€", "\U0001f600", "\ufeff", "\ud83d"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_offsets_in_a_str_count_code_points(text, bom):
    page = bom + page_in("UTF", text)
    tokens = tokenize(page)
    assert (tokens[0].start, tokens[0].column, tokens[-1].end) == (len(bom), 1, len(page))
    for token in tokens:
        assert page[token.start : token.end].replace("\ud83d", "\ufffd") == token.raw
    for most in (1, 9):
        assert described(Tokenizer(Dribble(page, most=most))) == described(tokens)


def test_each_surrogate_becomes_one_replacement_character():
    assert parse("a\ud83d\ude00b\udfff").text == "a\ufffd\ufffdb\ufffd"


def test_short_strings_that_are_shared_are_not_mixed_up():
    for length in range(1, 20):
        for at in range(length):
            text = "a" * at + "b" + "a" * (length - at - 1)
            assert tokenize(text)[0].data == text


@pytest.mark.parametrize("name", [name for name, _, _ in ENCODINGS] + ["x-user-defined"])
def test_malformed_bytes_keep_offsets_in_order(name):
    pieces = [b"<b>", b"</b>", b"\x1b$B", b"\x1b(B", b"\x1b(aaaaaaaaaaaa", b"0", b"\n", b"\r"]
    pieces += [bytes([byte]) for byte in b"\x00\x81\x8f\xa1\xd8\xdc\xe2\xf0\xfd"]
    for seed in range(20):
        data = b"ab" + b"".join(random.Random(seed).choices(pieces, k=60)) + b" " * 20
        tokens = tokenize(data, encoding=name)
        streamed = list(Tokenizer(Dribble(data, seed), encoding=name))
        assert streamed == tokens
        for each in (tokens, streamed):
            offsets = [offset for token in each for offset in (token.start, token.end)]
            assert offsets == sorted(offsets) and offsets[-1] == len(data)
            if not name.startswith(("UTF-16", "ISO-2022")):
                assert all(data[t.start : t.end] == b"<b>" for t in each if t.is_start("b"))


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("windows-1252", b"\x81\x8d\x8f\x90\x9d", "\x81\x8d\x8f\x90\x9d"),
        ("windows-874", b"\x81\xdb", "\x81\ufffd"),
        ("EUC-JP", b"\xa9\xa1" + "あいう".encode("euc_jp"), "\ufffdあいう"),
        ("EUC-JP", b"\x8f\xa1\xa1\x80\xa4\xa2\x8f", "\ufffd\ufffdあ\ufffd"),
        ("Shift_JIS", b"\x85\x9fAB\x85A\x81", "\ufffdAB\ufffdA\ufffd"),
        ("EUC-KR", b"\xc9\xa1\xb0\xa1\xb0", "\ufffd가\ufffd"),
        ("Big5", b"\x81\xa1\xa4\x40\xa4", "\ufffd一\ufffd"),
        ("GBK", b"\x805\x80\xd6\xd0\x80", "€5€中€"),
        ("ISO-2022-JP", b"\x1b(", "\ufffd("),
    ],
)
@pytest.mark.parametrize("tail", ["", "<b>", "<b>x</b><i>" + "y" * 20])
def test_refused_bytes_take_nothing_with_them(name, data, text, tail):
    data = b"<p>" + data + tail.encode()
    expected = tokenize("<p>" + text + tail)
    for tokens in tokenize(data, encoding=name), list(Tokenizer(Dribble(data), encoding=name)):
        assert tokens == expected
        assert all(data[t.start : t.end] == t.raw.encode() for t in tokens if t.name)


def test_what_decides_the_encoding():
    def decided(data, **options):
        document = parse(data, **options)
        assert tokenize(data, **options) == list(Tokenizer(Dribble(data), **options))
        return document.text, document.encoding, document.encoding_evidence

    meta = b"<meta charset=koi8-r>"
    assert decided("\xe9") == ("\xe9", None, None)
    assert decided("\xe9", encoding="koi8-r") == ("\xe9", None, None)
    assert decided(b"") == ("", "UTF-8", None)
    assert decided(b"plain \xc3\xa9") == ("plain \xe9", "UTF-8", None)
    assert decided(b"plain \xe9 \x80") == ("plain \xe9 €", "windows-1252", None)
    assert decided(b"\xc1" + b" " * 2000 + meta) == ("а", "KOI8-R", "meta")
    assert decided(meta + b"\x80", encoding="latin1") == ("€", "windows-1252", "caller")
    assert decided(b"\xef\xbb\xbf\xc3\xa9", encoding="gbk") == ("\xe9", "UTF-8", "bom")
    assert decided(b"<meta charset=utf-8>a\xffb") == ("a\ufffdb", "UTF-8", "meta")
    assert decided(b"<p>hidden", encoding="iso-2022-kr") == ("\ufffd", "replacement", "caller")
    assert decided(b"a\x80", encoding="x-user-defined")[0] == "a\uf780"
    assert decided("<?xml ?>a".encode("utf-16-le")) == ("a", "UTF-16LE", "xml-declaration")


@pytest.mark.parametrize("read", [parse, lambda data: list(Tokenizer(io.BytesIO(data)))])
def test_bytes_that_are_not_markup_give_a_warning(read):
    page = "<!DOCTYPE html><p>Some text"
    for codec in ("utf-16-le", "utf-16-be", "utf-32", "utf-32-be"):
        with pytest.warns(UnicodeWarning, match="UTF-16 with no byte order mark"):
            read(page.encode(codec))
    with pytest.warns(UnicodeWarning, match="gzip"):
        read(gzip.compress(page.encode()))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        read(page.encode("utf-16"))
        parse(page.encode("utf-16-le"), encoding="utf-16le")


def test_encodings_go_by_labels_or_pythons_names():
    for label, name in [("latin-1", "windows-1252"), ("cp932", "Shift_JIS"), ("utf_8", "UTF-8")]:
        assert parse(b"", encoding=label).encoding == name
    for label in ("klingon", "rot13", "a\0", "\ud800"):
        with pytest.warns(UnicodeWarning, match="not an encoding.* passed over"):
            assert parse(b"<meta charset=koi8-r>", encoding=label).encoding == "KOI8-R"
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert parse(b"<meta charset=koi8-r>", encoding="").encoding == "KOI8-R"


def test_every_encoding_of_the_standard_has_a_codec(project_root):
    header = (project_root / "include/tagwise/sniff.h").read_text()
    names = [line.split('"')[1] for line in header.splitlines() if line.startswith("    X(")]
    assert len(names) == 40
    for name in set(names) - {"replacement"}:
        document = parse(b"<p>\xe0\xe1 ", encoding=name)
        assert document.encoding == name and not document.text.isascii()


def test_any_buffer_or_file_is_a_source():
    data = b"<p>caf\xc3\xa9 "
    spread = memoryview(bytes(byte for byte in data for _ in "12"))[::2]
    for source in (bytearray(data), spread, array.array("B", data), io.BytesIO(data)):
        assert parse(source).text == "caf\xe9"
    assert tokenize(io.StringIO("<p>")) == tokenize("<p>")
    with pytest.raises(TypeError, match=r"path\.read_bytes\(\)"):
        parse(Path("page.html"))


def test_a_buffer_may_change_after_the_call():
    data = bytearray(b"<p id=a>text")
    document, tokens, tokenizer = parse(data), tokenize(data), Tokenizer(data)
    data.clear()
    assert document.body.inner_html == '<p id="a">text</p>'
    assert tokens == list(tokenizer) == tokenize("<p id=a>text")
    with mmap.mmap(-1, 7) as mapped:
        mapped.write(b"<p>text")
        document = parse(mapped)
    assert document.text == "text"


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_a_stream_settles_its_encoding_without_reading_to_the_end(codec):
    data = (("<p>\xe9" + "x" * 5000 + "\r\n") * 300).encode(codec)
    file = io.BytesIO(data)
    tokenizer = Tokenizer(file)
    first = next(tokenizer)
    assert file.tell() < len(data)
    assert described([first, *tokenizer]) == described(tokenize(data))


def test_a_long_str_with_an_emoji_is_read_whole():
    page = "😀" + "".join(f"<b>{'é' * (n % 7)}{n}\ud800</b>" for n in range(2000))
    tokens = tokenize(page)
    assert "".join(token.data for token in tokens) == "😀" + "".join(
        f"{'é' * (n % 7)}{n}\ufffd" for n in range(2000)
    )
    assert tokens[-1].end == len(page)
