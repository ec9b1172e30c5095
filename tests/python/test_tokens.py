"""tokenize(), Token, Tokenizer, ParseError, decode() and escape()."""

import copy
import gc
import io
import pickle
import random
import weakref

import pytest
import tagwise
from tagwise import ParseError, Token, Tokenizer, tokenize

PAGE = (
    '<!DOCTYPE html PUBLIC "pub" "">\r\n<?php go() ?><My-Tag A="1&amp;2" b a=3/>'
    "caf\xe9 &lt;<!-- note --></my-tag>\n<br/>"
)


def places(tokens):
    return [(t.start, t.end, t.line, t.column, t.raw, t.attribute_spans) for t in tokens]


def test_the_basic_loop():
    lines = [f"{t.type} {t.name}{t.data}" for t in tokenize('<p class="x">hi</p>')]
    assert lines == ["start-tag p", "character hi", "end-tag p", "eof "]


def test_every_type_has_its_fields():
    assert tokenize(PAGE) == [
        Token("doctype", "html", public_id="pub", system_id=""),
        Token("character", data="\n"),
        Token("processing-instruction", "php", "go() "),
        Token("start-tag", "my-tag", attributes={"a": "1&2", "b": ""}),
        Token("character", data="caf\xe9 <"),
        Token("comment", data=" note "),
        Token("end-tag", "my-tag"),
        Token("character", data="\n"),
        Token("start-tag", "br", self_closing=True),
        Token("eof"),
    ]
    assert tokenize("<!DOCTYPE")[0] == Token("doctype", force_quirks=True)
    assert tokenize("<a b=1>")[0] != tokenize("<a b=2>")[0]
    assert len({*tokenize("<a b=1><A  B='1'>")}) == 2


def test_a_token_shows_its_markup_as_written():
    tag = tokenize(PAGE)[3]
    assert PAGE[tag.start : tag.end] == tag.raw == '<My-Tag A="1&amp;2" b a=3/>'
    assert (tag.line, tag.column) == (2, 14)
    spans = tag.attribute_spans.values()
    assert [(PAGE[a:b], PAGE[c:d]) for a, b, c, d in spans] == [("A", "1&amp;2"), ("b", "")]
    assert tag.to_string() == "<start-tag my-tag>"
    assert tag.is_start("MY-tag")
    assert not (tag.is_end("my-tag") or tag.is_start("my") or tag.is_start("my-tag\0"))


@pytest.mark.parametrize("clone", [lambda x: pickle.loads(pickle.dumps(x)), copy.deepcopy])
def test_tokens_errors_and_selectors_can_be_pickled(clone):
    tokens = tokenize(PAGE)
    assert clone(tokens) == tokens
    assert places(clone(clone(tokens))) == places(tokens)
    assert repr(clone(tokens)) == repr(tokens)
    assert clone(ParseError("x", 1, 2)) == ParseError("x", 1, 2) != ParseError("x", 1, 3)
    assert clone(tagwise.Selector("a > b")) == tagwise.Selector("a > b") != tagwise.Selector("a")


@pytest.mark.parametrize(
    "fields",
    [
        {"name": 1},
        {"attributes": {"a": 1}},
        {"attributes": {1: "a"}},
        {"attributes": 7},
        {"public_id": b"x"},
        {"attribute_spans": {"a": (1, 2)}},
        {"start": "0"},
    ],
)
def test_wrong_fields_are_refused(fields):
    with pytest.raises(TypeError):
        Token("start-tag", **fields)


def test_a_token_cannot_be_changed():
    given = {"a": "1"}
    token = Token("start-tag", "p", attributes=given)
    given["a"] = token.attributes["a"] = "2"
    assert token.attributes == {"a": "1"}
    with pytest.raises(AttributeError):
        token.name = "b"
    with pytest.raises(ValueError, match="'tag' is not one of the types"):
        Token("tag")


def test_content_states():
    assert tokenize("<title><b></title>")[1] == Token("character", data="<b>")
    assert tokenize("<noscript><b>")[1].type == "start-tag"
    assert tokenize("<noscript><b>", scripting=True)[1].type == "character"
    assert {"title", "textarea"} == tagwise.RCDATA_ELEMENTS
    assert "style" in tagwise.RAWTEXT_ELEMENTS

    tokenizer = Tokenizer("<title><b></title><i>", auto_content_state=False)
    assert tokenizer.next_token().is_start("title") and tokenizer.state == "data"
    assert tokenizer.set_state("RCDATA state") is tokenizer and tokenizer.state == "rcdata"
    assert repr(list(tokenizer)) == "[<character '<b>'>, <end-tag title>, <start-tag i>, <eof>]"
    assert tokenizer.next_token() is None

    tokenizer = Tokenizer("</x>").set_last_start_tag("x").set_last_start_tag(None)
    assert tokenizer.set_state("rawtext").next_token().data == "</x>"
    with pytest.raises(ValueError, match="not one of the states"):
        tokenizer.set_state("nonsense")


def test_asking_for_errors_at_each_token_copies_nothing():
    source = "<a b b>&#0;</a x><!-->" * 300
    tokenizer, unasked = Tokenizer(source), Tokenizer(source)
    errors = tokenizer.errors
    counts = [len(errors) for _ in tokenizer]
    assert counts[:5] == [1, 2, 3, 4, 5] and tokenizer.errors is errors
    assert list(unasked) and errors == unasked.errors
    tokenizer.clear_errors()
    assert (len(errors), tokenizer.errors) == (1200, [])


def test_errors_come_as_their_tokens_do():
    tokenizer = Tokenizer("<p>\n<a b b>")
    next(tokenizer)
    assert tokenizer.errors == []
    list(tokenizer)
    assert [error.to_string() for error in tokenizer.errors] == ["2:7: duplicate-attribute"]
    tokenizer.clear_errors()
    assert tokenizer.errors == []
    quiet = Tokenizer("<a b b>", collect_errors=False)
    assert len(list(quiet)) == 2 and quiet.errors == []


def test_a_long_token_is_refused():
    with pytest.raises(tagwise.LimitError, match="100 bytes; max_token_bytes="):
        list(Tokenizer(io.StringIO("<!--" + "x" * 1000), max_token_bytes=100))


@pytest.mark.parametrize("file", [io.StringIO("<p>x" * 500_000), io.BytesIO(b"<p>x" * 500_000)])
def test_a_file_is_read_as_needed(file):
    tokenizer = Tokenizer(file)
    assert file.tell() == 0
    assert next(tokenizer).is_start("p")
    assert 0 < file.tell() < 100_000


class Reader:
    """A file whose reads are calls of the given functions."""

    def __init__(self, *steps):
        self.steps = list(steps)

    def read(self, size=-1):
        return self.steps.pop(0)() if self.steps else ""


def test_reading_goes_on_after_read_has_raised():
    tokenizer = Tokenizer(Reader(lambda: "<a b", lambda: 1 / 0, lambda: "=c>"))
    with pytest.raises(ZeroDivisionError):
        next(tokenizer)
    assert next(tokenizer).attributes == {"b": "c"}


@pytest.mark.parametrize("wrong", [None, 5, b"bytes"])
def test_a_wrong_read_is_not_passed_over(wrong):
    tokenizer = Tokenizer(Reader(lambda: "<a", lambda: wrong, lambda: ">"))
    with pytest.raises(TypeError, match=r"read\(\)"):
        next(tokenizer)
    with pytest.raises(ValueError, match="earlier failure"):
        next(tokenizer)


@pytest.mark.parametrize(
    "call",
    [next, lambda t: t.__init__("x"), lambda t: t.set_state("rcdata"), lambda t: t.errors],
)
def test_read_cannot_use_its_tokenizer(call):
    tokenizer = Tokenizer(Reader(lambda: call(tokenizer), lambda: "<p>"))
    with pytest.raises(RuntimeError, match="already reading"):
        next(tokenizer)
    assert next(tokenizer).name == "p"


def test_a_tokenizer_can_be_subclassed_and_started_again():
    class Forgetful(Tokenizer):
        def __init__(self):
            pass

    tokenizer = Forgetful()
    with pytest.raises(RuntimeError, match="__init__"):
        next(tokenizer)
    Tokenizer.__init__(tokenizer, io.StringIO("a&amp;<b>"))
    first = next(tokenizer)
    Tokenizer.__init__(tokenizer, "<i>")
    assert next(tokenizer).name == "i"
    del tokenizer
    assert (first.data, first.raw) == ("a&", "a&amp;")


def test_a_cycle_through_the_file_is_collected():
    file = Reader()
    file.tokenizer = Tokenizer(file)
    alive = weakref.ref(file)
    del file
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("other", ["", "\xa0", "\xe9", "\u2626", "\U00012626"])
def test_references_read_as_in_markup_in_a_string_of_any_width(other):
    chance = random.Random(other)
    pieces = ["&", "amp", ";", "not", "in", "#", "x", "0" * 20, "65", "=", " ", "nGt;", other]
    pieces += ["&CounterClockwiseContourIntegral;", "&#x1F600", "&eacute"]
    for _ in range(500):
        text = "a" + "".join(chance.choices(pieces, k=chance.randrange(25)))
        assert tagwise.decode(text) == tokenize(text)[0].data
        assert (
            tagwise.decode(text, attribute=True) == tokenize(f"<a b='{text}'>")[0].attributes["b"]
        )


@pytest.mark.parametrize("other", ["", "\xff", "\u263c", "\u803c", "\U0001003c", "\ud800"])
def test_escaping_in_a_string_of_any_width(other):
    in_text = {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        "\xa0": "&nbsp;",
        "\r": "&#13;",
        "\0": "\ufffd",
        "\ud800": "\ufffd",
    }
    in_attribute = {**in_text, '"': "&quot;", "'": "&#39;"}
    chance = random.Random(1)
    for length in [*range(70), 1023, 1024, 1025, 3000] * 3:
        alphabet = chance.sample([*in_attribute, "a", "b", other], chance.randint(1, 6))
        text = "".join(chance.choices(alphabet, k=length))
        for attribute, table in ((False, in_text), (True, in_attribute)):
            escaped = tagwise.escape(text, attribute=attribute)
            assert escaped == text.translate(str.maketrans(table))
            assert escaped.isascii() == all(c < "\x80" for c in escaped)


def test_decode_and_escape():
    assert tagwise.decode("?a=1&regcount=3&#x1F600;") == "?a=1\xaecount=3\U0001f600"
    assert tagwise.decode("?a=1&regcount=3", attribute=True) == "?a=1&regcount=3"
    assert tagwise.escape("<\xe9 & '\">") == "&lt;\xe9 &amp; '\"&gt;"
    assert tagwise.escape("'\"", attribute=True) == "&#39;&quot;"
    assert tagwise.decode("") == tagwise.escape("") == ""
    with pytest.raises(TypeError, match="text must be a str, not bytes"):
        tagwise.escape(b"x")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tokenize(), "missing required argument 'source'"),
        (lambda: tokenize("", True), "at most 1 positional"),
        (lambda: tokenize("", source=""), "multiple values"),
        (lambda: tokenize("", script=1), "unexpected keyword argument 'script'"),
        (lambda: Tokenizer(None), "not NoneType"),
    ],
)
def test_wrong_arguments_are_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()
