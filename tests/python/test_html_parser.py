"""tagwise.HTMLParser, against the events that html.parser gives."""

import copy
import doctest
import gc
import html.parser
import pickle
import random
import subprocess
import sys
import threading
import tracemalloc
import weakref

import pytest
import tagwise.html_parser
from tagwise import HTMLParser

CALLBACKS = {
    "handle_starttag": "start",
    "handle_startendtag": "empty",
    "handle_endtag": "end",
    "handle_data": "data",
    "handle_charref": "charref",
    "handle_entityref": "entityref",
    "handle_comment": "comment",
    "handle_decl": "decl",
    "handle_pi": "pi",
    "unknown_decl": "unknown",
}


class Recording:
    def reset(self):
        self.events = []
        self.places = []
        super().reset()


for method, kind in CALLBACKS.items():

    def record(self, *arguments, kind=kind):
        self.events.append((kind, *arguments))
        self.places.append((self.getpos(), self.lasttag, self.get_starttag_text()))

    setattr(Recording, method, record)


class Recorder(Recording, HTMLParser):
    pass


class StandardRecorder(Recording, html.parser.HTMLParser):
    pass


def run(*chunks, cls=Recorder, close=True, **keywords):
    parser = cls(**keywords)
    for chunk in chunks:
        parser.feed(chunk)
    if close:
        parser.close()
    return parser


def joined(parser):
    """Events and places, with adjacent data made one."""
    result = []
    for event, place in zip(parser.events, parser.places, strict=True):
        if event[0] == "data" and result and result[-1][0][0] == "data":
            result[-1] = (("data", result[-1][0][1] + event[1]), result[-1][1])
        else:
            result.append((event, place))
    return result


def data(*texts):
    return [("data", text) for text in texts]


def element(name, *texts):
    return [("start", name, []), *data(*texts), ("end", name)]


EVENTS = [
    (
        "<P A=1 b c='' a=\"&lt;\">",
        [("start", "p", [("a", "1"), ("b", None), ("c", ""), ("a", "<")])],
    ),
    ("<p" + " a" * 200 + ">", [("start", "p", [("a", None)] * 200)]),
    (
        "<a b=><br/><a b=c/>",
        [("start", "a", [("b", "")]), ("empty", "br", []), ("start", "a", [("b", "c/")])],
    ),
    ("<a b='?x&reg=1&reg;&reg'>", [("start", "a", [("b", "?x&reg=1®®")])]),
    ("<xÉ É=É è=é\0></XÉ>", [("start", "xé", [("é", "É"), ("è", "é\0")]), ("end", "xé")]),
    ("<x\0y z\0>", [("start", "x\0y", [("z\0", None)])]),
    ("\ufeffa\r\nb\r\0\ud800\x7f&amp;😀", data("\ufeffa\r\nb\r\0\ud800\x7f&😀")),
    ("<a b='\r\nx\r\ud800'>", [("start", "a", [("b", "\r\nx\r\ud800")])]),
    ("&notit; &#x80;&#0;&nGt;&#1;&x;", data("¬it; €\ufffd≫\u20d2&x;")),
    ("é" * 600 + "&amp;", data("é" * 600 + "&")),
    ("1 < 2 <3", data("1 ", "<", " 2 ", "<", "3")),
    ("a</>b</></><i>", [*data("a", "b"), ("start", "i", [])]),
    ("a<", data("a", "<")),
    ("a</", data("a", "</")),
    ("a<b c='d", data("a")),
    ("</p x='>'></ p>", [("end", "p"), ("comment", " p")]),
    (
        "<!--a\r\n--><!--><!---><!--b--!><!--c--->",
        [("comment", c) for c in ("a\r\n", "", "", "b", "c-")],
    ),
    ("<!--a--", [("comment", "a")]),
    ("<!--a>", [("comment", "a>")]),
    ("<!x><![if IE]><!", [("comment", "x"), ("comment", "[if IE]"), ("comment", "")]),
    ('<!DocType HTML PUBLIC "x">', [("decl", 'DocType HTML PUBLIC "x"')]),
    ("<?xml a?><?php  b ?></><?c", [("pi", "xml a?"), ("pi", "php  b ?"), ("pi", "c")]),
    (
        "a<![CDATA[<b>]]]>c<![CDATA[d",
        [*data("a"), ("unknown", "CDATA[<b>]"), *data("c"), ("unknown", "CDATA[d")],
    ),
    (
        "<script><b>&lt;</scripts></SCRIPT\n><b>",
        [*element("script", "<b>&lt;</scripts>"), ("start", "b", [])],
    ),
    ("<style></style><iframe><b></iframe>", element("style") + element("iframe", "<b>")),
    ("<title><b>&lt;</title>", element("title", "<b><")),
    ("<script/><b>", [("empty", "script", []), ("start", "b", [])]),
    ("<script>a<b>", [("start", "script", []), *data("a<b>")]),
    ("<plaintext></plaintext>", [("start", "plaintext", []), *data("</plaintext>")]),
    (
        "<noscript><b></b></noscript>",
        [("start", "noscript", []), *element("b"), ("end", "noscript")],
    ),
]


@pytest.mark.parametrize(("markup", "expected"), EVENTS, ids=range(len(EVENTS)))
def test_events(markup, expected):
    whole = run(markup)
    assert whole.events == expected
    assert joined(run(*markup)) == joined(whole)
    assert whole.rawdata == ""


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "a&amp;b&no-such c",
            [*data("a"), ("entityref", "amp"), *data("b"), ("entityref", "no-such"), *data(" c")],
        ),
        (
            "&#65;&#X4a &#66b",
            [("charref", "65"), ("charref", "X4a"), *data(" "), ("charref", "66"), *data("b")],
        ),
        ("& &#; &#x;", data("&", " ", "&#", "; ", "&#", "x;")),
        ("AT&T", [*data("AT"), ("entityref", "T")]),
        ("AT&T.", [*data("AT"), ("entityref", "T"), *data(".")]),
        ("<a b=&lt;>", [("start", "a", [("b", "<")])]),
        ("<title>&lt;</title>", [("start", "title", []), ("entityref", "lt"), ("end", "title")]),
        ("<script>&lt;</script>", element("script", "&lt;")),
    ],
)
def test_references_as_events(markup, expected):
    assert run(markup, convert_charrefs=False).events == expected


def test_numeric_references_are_those_of_html_unescape():
    numbers = [*range(0x200), 0xD800, *range(0xFDCF, 0xFDF1), 0xFFFE, 0x1FFFF, 0x10FFFD, 0x110000]
    markup = "".join(f"&#{number};," for number in numbers)
    assert run(markup).events == data(html.unescape(markup))


def test_scripting_makes_noscript_text():
    assert run("<noscript><b></noscript>", scripting=True).events == element("noscript", "<b>")


def pieces_of(text):
    return text.split("|")


# Every version of html.parser reads any sequence of these alike.
AGREED = pieces_of(
    "<p>|</p>|<DIV id=a CLASS='b c'>|</Div >|<br/>|<img src=\"é&amp;\" alt>|<a x=1 x=2\n>|<my-tag>|"
    "text| |\n|\r\n|é|水|😀|&amp;|&#233;|&#x41;|&bogus;|& |< |<!-- c\n-->|<!DOCTYPE html>|<?pi x?>|"
    "<![CDATA[a>b]]>|<script>a<b&amp;\n</script>|<style></style>|<title>t</title>"
)
ODD = pieces_of(
    "<|>|</|<a|<B |/|=|\"|'| |\n|\r|x|É|\0|😀|\ud800|&|&amp|&#|65|&#x|;|<!--|-->|--|!|<!|<?|"
    "<![CDATA[|]]>|]|<!doctype|<script>|</script|<title>|</title>|</>|&notit"
)


def cut(markup, generator):
    cuts = sorted(generator.choices(range(len(markup) + 1), k=generator.randint(1, 8)))
    return [markup[a:b] for a, b in zip([0, *cuts], [*cuts, len(markup)], strict=True)]


@pytest.mark.parametrize("convert", [True, False])
def test_agrees_with_the_standard_library(convert):
    generator = random.Random(1)
    for size in [6] * 400 + [3000]:
        markup = "".join(generator.choices(AGREED, k=size))
        ours = run(markup, close=False, convert_charrefs=convert)
        standard = run(markup, cls=StandardRecorder, close=False, convert_charrefs=convert)
        assert (ours.events, ours.places) == (standard.events, standard.places), markup
        assert ours.getpos() == standard.getpos() == (ours.lineno, ours.offset)


@pytest.mark.parametrize("convert", [True, False])
def test_chunks_do_not_matter(convert):
    generator = random.Random(2)
    # Where references are events, a name that ends a chunk is taken to stop at its last dash.
    pieces = [piece for piece in ODD + AGREED if convert or not piece.startswith("-")]
    for size in [8] * 1500 + [2000] * 3:
        markup = "".join(generator.choices(pieces, k=size))
        chunks = cut(markup, generator)
        expected = joined(run(markup, convert_charrefs=convert))
        assert joined(run(*chunks, convert_charrefs=convert)) == expected, chunks


@pytest.mark.parametrize(
    ("markup", "reported", "held"),
    [
        ("<b>text", "text", ""),
        ("a<b c", "a", "<b c"),
        ("a<", "a", "<"),
        ("a &am", "", "a &am"),
        ("<script>a", "", "a"),
        ("<plaintext>a", "a", ""),
    ],
)
def test_what_is_held_back_without_close(markup, reported, held):
    parser = run(markup, close=False)
    assert "".join(event[1] for event in parser.events if event[0] == "data") == reported
    assert parser.rawdata == held


@pytest.mark.parametrize(
    ("opener", "filler", "closer"),
    [
        ("<script>", "<é", "</script>"),
        ("<a b='", "x>", "'>"),
        ("<![CDATA[", "]>", "]]>"),
        ("<!--", "-x", "-->"),
    ],
)
def test_a_long_token_in_short_chunks(opener, filler, closer):
    chunks = [opener, *[filler * 20] * 3000, closer]
    assert run(*chunks).events == run("".join(chunks)).events


def test_feeding_goes_on_after_close():
    parser = run("a\n<b")
    parser.feed("<i>")
    assert (parser.events[-1], parser.places[-1][0]) == (("start", "i", []), (2, 2))


def test_only_str_is_fed():
    class Text(str):
        pass

    assert run(Text("a")).events == data("a")
    with pytest.raises(TypeError, match="takes a str, not bytes"):
        run(b"a")


# ---- Ways of subclassing ----


def test_reset_in_place_of_init():
    class Stripper(HTMLParser):
        def __init__(self):
            self.offset = 7
            self.reset()
            self.convert_charrefs = True
            self.parts = []

        def handle_data(self, text):
            self.parts.append(text)

    assert run("<noscript>a&lt;</noscript>b", cls=Stripper).parts == ["a<", "b"]


def test_forgetting_both_is_an_attribute_error():
    with pytest.raises(AttributeError):
        HTMLParser.__new__(HTMLParser).feed("a")


@pytest.mark.parametrize("builtin", [list, dict, Exception])
def test_a_builtin_type_as_another_base(builtin):
    class Both(Recorder, builtin):
        pass

    assert run("<b>", cls=Both).events == [("start", "b", [])]


def test_an_empty_tag_is_by_default_a_start_and_an_end():
    class Plain(Recorder):
        handle_startendtag = HTMLParser.handle_startendtag

    class Explicit(Recorder):
        def handle_startendtag(self, tag, attrs):
            HTMLParser.handle_startendtag(self, tag, attrs)

    assert run("<br/>", cls=Plain).events == run("<br/>", cls=Explicit).events == element("br")


def test_callbacks_can_change_while_parsing():
    seen = []

    class Switching(HTMLParser):
        def handle_starttag(self, tag, attrs):
            if tag == "instance":
                self.handle_data = seen.append
            elif tag == "off":
                del self.handle_data
            elif tag == "class":
                Switching.handle_data = lambda self, text: seen.append(text.upper())
            elif tag == "other":
                self.__class__ = Other

    class Other(HTMLParser):
        handle_comment = staticmethod(seen.append)

    Switching().feed("a<instance>b<off>c<class>d<!--e--><other>f<!--g-->")
    assert seen == ["b", "D", "g"]


def test_callbacks_that_are_not_overridden_are_not_called():
    called = []
    parser = HTMLParser()
    sys.setprofile(lambda frame, event, _: called.append(frame.f_code.co_name))
    try:
        parser.feed("<a b=c>d<br/></a><!--e--><?f?><!doctype g>")
    finally:
        sys.setprofile(None)
    assert "feed" in called
    assert not set(called) & set(CALLBACKS)


def test_their_strings_are_not_made():
    markup = "<a b='{0}'>{0}<!--{0}--><br>".format("x" * 1_000_000)
    tracemalloc.start()
    HTMLParser().feed(markup)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_the_subclass_chooses_raw_text_elements():
    class Listed(Recorder):
        CDATA_CONTENT_ELEMENTS = ("x-h1",)
        RCDATA_CONTENT_ELEMENTS = ()

    class Asking(Recorder):
        def handle_starttag(self, tag, attrs):
            super().handle_starttag(tag, attrs)
            self.set_cdata_mode(tag.upper(), escapable=tag == "q")

    class OldOverride(Recorder):
        def set_cdata_mode(self, elem):
            if elem != "script":
                super().set_cdata_mode(elem)

    assert run("<x-h1><b></X-H1><script><title><i>", cls=Listed).events == [
        *element("x-h1", "<b>"),
        *[("start", name, []) for name in ("script", "title", "i")],
    ]
    assert run("<p><b>&lt;</p><q><b>&lt;</q>", cls=Asking).events == (
        element("p", "<b>&lt;") + element("q", "<b><")
    )
    assert run("<script><title><b>&lt;</title>", cls=OldOverride).events == [
        ("start", "script", []),
        *element("title", "<b><"),
    ]


def test_mixing_into_a_class_written_for_the_standard_library():
    class Existing(StandardRecorder):
        def __init__(self):
            html.parser.HTMLParser.__init__(self)

        def feed(self, text):
            html.parser.HTMLParser.feed(self, text.upper())

    class Faster(Existing, HTMLParser):
        pass

    parser = run("a\n<b c=", "d", ">", "e", cls=Faster)
    assert parser.events == [*data("A\n"), ("start", "b", [("c", "D")]), *data("E")]
    assert parser.getpos() == (2, 8)
    assert Faster.goahead is HTMLParser.goahead


@pytest.mark.parametrize("bases", [(Recorder,), (Recording, HTMLParser)])
def test_overriding_the_standard_scanner_is_honoured(bases):
    class Scanning(*bases):
        def parse_endtag(self, i):
            self.events.append(("at", self.rawdata[i:]))
            return super().parse_endtag(i)

    class Child(Scanning):
        pass

    for cls in (Scanning, Child):
        parser = run("<b>\n</b>", cls=cls)
        assert parser.events == [("start", "b", []), *data("\n"), ("at", "</b>"), ("end", "b")]
        assert parser.places[-1] == ((2, 0), "b", "<b>")
        assert isinstance(parser, HTMLParser)


# ---- Callbacks that disturb the parser ----


class Acting(Recorder):
    """Calls `act` for the start tag `x`."""

    def __init__(self, act):
        super().__init__()
        self.act = act

    def handle_starttag(self, tag, attrs):
        super().handle_starttag(tag, attrs)
        if tag == "x":
            self.act(self)


def test_an_exception_leaves_the_parser_at_its_event():
    parser = Acting(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        parser.feed("a\né<x>b")
    assert parser.getpos() == (2, 1)
    parser.act = id
    parser.feed("c")
    assert parser.events[1:] == [("start", "x", []), ("start", "x", []), *data("bc")]


def test_positions_stay_right_after_an_exception_in_close():
    parser = run("<b>a\n<", close=False)
    parser.feed("title>\n&lt;\n&lt")
    parser.convert_charrefs = False
    parser.handle_entityref = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        parser.close()
    assert parser.getpos() == (3, 0)
    del parser.handle_entityref
    parser.feed("</title>")
    assert parser.getpos() == (4, 11)


def test_reset_from_a_callback_drops_the_rest():
    parser = Acting(lambda p: (p.reset(), p.feed("new")))
    parser.feed("a\n<x/><x>b<i>")
    assert parser.events == data("new")
    assert (parser.getpos(), parser.lasttag, parser.get_starttag_text()) == ((1, 3), "???", None)


def test_feed_and_close_from_a_callback_wait_their_turn():
    parser = Acting(lambda p: (p.feed("<i>&lt"), p.close()))
    parser.feed("<x>a")
    assert parser.events == [("start", "x", []), *data("a"), ("start", "i", []), *data("<")]


def test_setting_rawdata_from_a_callback_replaces_the_rest():
    parser = Acting(lambda p: setattr(p, "rawdata", "b"))
    parser.feed("<x>a")
    assert parser.events == [("start", "x", []), *data("b")]


def test_any_disturbance_is_survived():
    generator = random.Random(3)
    acts = [
        lambda p: p.feed(generator.choice(ODD)),
        lambda p: p.close(),
        lambda p: p.reset(),
        lambda p: p.set_cdata_mode(generator.choice(["", "a", "é", "\0", "plaintext"])),
        lambda p: p.clear_cdata_mode(),
        lambda p: setattr(p, "rawdata", p.rawdata[:5]),
        lambda p: setattr(p, "lineno", sys.maxsize),
        lambda p: setattr(p, "convert_charrefs", not p.convert_charrefs),
        lambda p: copy.copy(p).get_starttag_text(),
        lambda p: 1 / 0,
    ]

    def disturb(*_):
        if generator.random() < 0.2:
            generator.choice(acts)(parser)

    parser = Recorder()
    vars(parser).update(dict.fromkeys(CALLBACKS, disturb))
    raised = 0
    for _ in range(3000):
        try:
            parser.feed("".join(generator.choices(ODD + AGREED, k=4)))
            generator.choice(acts)(parser)
        except (ZeroDivisionError, RecursionError):
            raised += 1
    assert raised
    for name in CALLBACKS:
        delattr(parser, name)
    parser.reset()
    parser.feed("<b>a</b>")
    assert parser.events == element("b", "a")


def test_threads():
    markup = "<p a=b>é</p>" * 500
    shared = Recorder()
    results = []

    def work():
        results.append(run(markup).events)
        shared.feed(markup)

    threads = [threading.Thread(target=work) for _ in range(4)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert results == [run(markup).events] * 4
    assert shared.events == results[0] * 4


# ---- Copies and memory ----


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_a_copy_goes_on_from_the_same_place(clone):
    original = run("é\n<TITLE>a&l", close=False)
    duplicate = clone(original)
    original.reset()
    duplicate.feed("t;<b></title>")
    assert duplicate.events[-2:] == [*data("a<<b>"), ("end", "title")]
    assert duplicate.places[-1] == ((2, 15), "title", "<TITLE>")


def test_a_parser_in_a_cycle_is_collected():
    parser = run("<a b", close=False)
    parser.itself = parser
    reference = weakref.ref(parser)
    del parser
    gc.collect()
    assert reference() is None


def test_nothing_leaks():
    markup = "".join(AGREED) + "<xÉ É=1><x><a b"

    def bytes_after(rounds):
        for _ in range(rounds):
            run(markup[:40], markup[40:], close=False)
            copy.copy(run(markup, convert_charrefs=False))
            Acting(Recorder.reset).feed(markup)
            with pytest.raises(ZeroDivisionError):
                Acting(lambda _: 1 / 0).feed(markup)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = bytes_after(20)
        assert bytes_after(600) - before < 600 * 32
    finally:
        tracemalloc.stop()


def test_importing_tagwise_loads_neither_way_in():
    code = "import sys, tagwise; print({'html.parser', 'bs4'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_docstring_examples():
    results = doctest.testmod(tagwise.html_parser)
    assert results.attempted
    assert not results.failed
