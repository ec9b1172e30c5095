"""The Beautiful Soup builder, against the html5lib and html.parser builders."""

import copy
import doctest
import gc
import io
import pickle
import random
import tracemalloc

import pytest
import tagwise.soup
from bs4 import BeautifulSoup, SoupStrainer
from bs4.builder import builder_registry
from bs4.element import Comment, NavigableString, ProcessingInstruction, Tag
from tagwise import LimitError
from tagwise.soup import TagwiseTreeBuilder

PAGE = (
    '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01//EN" "x"><!--first--><html lang="en"><head>'
    '<meta charset="utf-8"/><title>Tides</title><style>a>b{}</style><script>a<b</script></head>'
    '<body><p class="a b" id="c d">é<a href="/1" rel="x y">one</a><br/></p>'
    "<template><i>t</i></template><ruby>水<rt>mizu</rt></ruby><pre>a\n b</pre>"
    '<div><a href="/2"><b>two</b></a><!--last--></div></body></html>'
)
LINKS = ("parent", "next_element", "previous_element", "next_sibling", "previous_sibling")


def soup_of(markup, **keywords):
    return BeautifulSoup(markup, "tagwise", **keywords)


def nodes(soup):
    """In tree order, by `contents` alone."""
    pending = soup.contents[::-1]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Tag):
            pending += node.contents[::-1]


def shape(soup):
    return [
        (node.name, node.namespace, dict(node.attrs), len(node.contents))
        if isinstance(node, Tag)
        else (isinstance(node, Comment), str(node))
        for node in nodes(soup)
    ]


def check_links(soup):
    order = [soup, *nodes(soup), None]
    for before, node, after in zip(order, order[1:], order[2:], strict=False):
        assert node.previous_element is before
        assert before.next_element is node
        assert node.next_element is after
    for parent in order:
        row = [None, *parent.contents, None] if isinstance(parent, Tag) else []
        for before, node, after in zip(row, row[1:], row[2:], strict=False):
            assert node.parent is parent
            assert node.previous_sibling is before
            assert node.next_sibling is after


def test_the_same_tree_as_html5lib():
    # html5lib follows an older standard for select, template and processing instructions.
    markups = (
        "<p class='a  b'>|</p>|<b>|</b>|<a href=x rel=y>|</a>|<table>|<td headers='h i'>|</table>|"
        "<li>|<br>|text|é &amp; |\n|<!--c-->|<script>a<b</script>|<div>|</div>|"
        "<svg viewbox=1><a xlink:href=y /></svg>|<math><mi>x</mi></math>"
    )
    pieces = markups.split("|")
    generator = random.Random(1)
    for _ in range(150):
        markup = "<!DOCTYPE html>" + "".join(generator.choices(pieces, k=7))
        soup = soup_of(markup)
        assert shape(soup) == shape(BeautifulSoup(markup, "html5lib")), markup
        check_links(soup)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"multi_valued_attributes": None},
        {"multi_valued_attributes": {"p": ["id"]}},
        {"string_containers": {"b": Comment}},
        {"preserve_whitespace_tags": {"p"}},
        {"store_line_numbers": False},
    ],
)
def test_objects_are_as_their_constructors_make_them(keywords):
    def state(node):
        fields = {"sourceline": None, "sourcepos": None, **vars(node)}
        for name in (*LINKS, "namespace", "contents"):
            fields.pop(name, None)
        values = [type(value) for value in fields.get("attrs", {}).values()]
        return type(node), fields, {name: type(value) for name, value in fields.items()}, values

    markup = PAGE.replace("\n", "")
    ours, standard = soup_of(markup, **keywords), BeautifulSoup(markup, "html.parser", **keywords)
    assert [state(node) for node in nodes(ours)] == [state(node) for node in nodes(standard)]
    assert (str(ours), ours.get_text()) == (str(standard), standard.get_text())
    assert ours.prettify() == standard.prettify()


def test_tags_share_nothing_that_edits_change():
    soup = soup_of("<p>a</p><p>b</p>")
    first, second = soup.find_all("p")
    first["id"] = "x"
    first.append(soup.new_tag("br"))
    second.string.replace_with("c")
    assert str(soup.body) == '<body><p id="x">a<br/></p><p>c</p></body>'
    assert soup.select("p#x > br") == [soup.br]
    check_links(soup)


def test_foreign_attributes_know_their_namespaces():
    svg = soup_of("<svg xmlns=a xmlns:xlink=b xlink:href=c xml:lang=d my:own=e>").svg
    assert [(name, *vars(name).values()) for name in list(svg.attrs)[:4]] == [
        ("xmlns", None, "xmlns", "http://www.w3.org/2000/xmlns/"),
        ("xmlns:xlink", "xmlns", "xlink", "http://www.w3.org/2000/xmlns/"),
        ("xlink:href", "xlink", "href", "http://www.w3.org/1999/xlink"),
        ("xml:lang", "xml", "lang", "http://www.w3.org/XML/1998/namespace"),
    ]
    assert svg["my:own"] == "e"


def test_processing_instructions():
    body = soup_of("<body><?php echo 1 ?>").body
    assert type(body.contents[0]) is ProcessingInstruction
    assert str(body) == "<body><?php echo 1 ?></body>"


def test_positions_are_those_of_start_tags():
    soup = soup_of("é😀<p>\r\n  <table\n><td>")
    places = {tag.name: (tag.sourceline, tag.sourcepos) for tag in soup.find_all(True)}
    assert (places["p"], places["table"], places["td"]) == ((1, 2), (2, 2), (3, 1))
    assert places["body"] == places["tr"] == (None, None)


@pytest.mark.parametrize(
    ("markup", "keywords", "encoding"),
    [
        ("<p>é€", {}, None),
        ("<p>é€".encode(), {}, "utf-8"),
        ("<p>é€".encode("utf-8-sig"), {}, "utf-8"),
        ("\ufeff<p>é€".encode("utf-16-le"), {}, "utf-16le"),
        ("<p>é€".encode("cp1252"), {}, "windows-1252"),
        ("<meta charset=l9><p>é€".encode("latin9"), {}, "iso-8859-15"),
        (
            "<meta charset=utf-8><p>é€".encode("latin9"),
            {"from_encoding": "iso8859_15"},
            "iso-8859-15",
        ),
        ("<p>é€".encode("cp858"), {"from_encoding": "cp858"}, "cp858"),
        ("<meta charset=koi8-r><p>é€".encode(), {"exclude_encodings": ["KOI8_R"]}, "utf-8"),
        (
            "<meta charset=utf-8><p>é€".encode("cp1252"),
            {"exclude_encodings": ["utf8"]},
            "windows-1252",
        ),
    ],
)
def test_encodings(markup, keywords, encoding):
    for source in (markup, io.StringIO(markup) if encoding is None else io.BytesIO(markup)):
        soup = soup_of(source, **keywords)
        assert (soup.body.text, soup.original_encoding) == ("é€", encoding)


def test_an_unknown_encoding_is_named():
    with pytest.warns(UnicodeWarning, match="no-such"):
        assert soup_of(b"<p>", from_encoding="no-such").original_encoding == "utf-8"


def test_output_declares_its_own_encoding():
    soup = soup_of(
        '<meta charset=koi8-r><meta http-equiv=content-type content="a; charset=koi8-r">'
    )
    assert soup.encode("cp1252").count(b"cp1252") == 2


@pytest.mark.parametrize(
    "strainer",
    [
        SoupStrainer("a"),
        SoupStrainer(["div", "b", "script"]),
        SoupStrainer(attrs={"class": "a b"}),
        SoupStrainer("a", href="/2"),
        SoupStrainer(string=["one", "two", "last"]),
        SoupStrainer("none"),
    ],
    ids=range(6),
)
def test_parse_only(strainer):
    soup = soup_of(PAGE, parse_only=strainer)
    assert str(soup) == str(BeautifulSoup(PAGE, "html.parser", parse_only=strainer))
    check_links(soup)


def test_element_classes_have_their_constructors_run():
    class OwnTag(Tag):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            self.depth = vars(self.parent).get("depth", 0) + 1

    class OwnString(NavigableString):
        def __init__(self, text):
            self.size = len(text)

    class OwnComment(Comment):
        pass

    classes = {Tag: OwnTag, NavigableString: OwnString, Comment: OwnComment}
    soup = soup_of(PAGE, element_classes=classes)
    assert (soup.b.depth, soup.b.string.size, soup.p["class"]) == (5, 3, ["a", "b"])
    assert type(soup.contents[1]) is OwnComment
    assert shape(soup) == shape(soup_of(PAGE))
    check_links(soup)


def test_a_subclass_of_the_builder_sees_every_tag():
    class Marking(TagwiseTreeBuilder):
        def set_up_substitutions(self, tag):
            tag["seen"] = tag.name

    assert [tag["seen"] for tag in BeautifulSoup("<p><b>", builder=Marking).body(True)] == [
        "p",
        "b",
    ]


def test_a_failing_constructor_leaves_the_collector_as_it_was():
    class Failing(Tag):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            if self.name == "b":
                self.contents = ()

    with pytest.raises(TypeError, match="must be a list"):
        soup_of(PAGE, element_classes={Tag: Failing})
    assert gc.isenabled()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_copies(clone):
    soup = soup_of(b"<title>\xc3\xa9</title><p class='a b'>x<br>")
    duplicate = clone(soup)
    assert (shape(duplicate), duplicate.original_encoding) == (shape(soup), "utf-8")
    assert str(duplicate.new_tag("br")) == "<br/>"


@pytest.mark.parametrize("markup", ["", b""])
def test_empty_markup_gives_an_empty_soup(markup):
    assert soup_of(markup).contents == []


def test_depth_takes_no_recursion_and_has_a_limit():
    soup = soup_of("<div>" * 20_000 + "x")
    assert len(list(soup.find(string="x").parents)) == 20_003
    with pytest.raises(LimitError, match="max_depth"):
        soup_of("<div>" * 20, max_depth=10)


@pytest.mark.parametrize("features", [(), ("html",), ("html", "fast"), ("html5",), ("permissive",)])
def test_other_code_keeps_its_parser(features):
    assert builder_registry.lookup(*features) is not TagwiseTreeBuilder


def test_nothing_leaks():
    def bytes_after(rounds):
        for _ in range(rounds):
            soup_of(PAGE + "<svg xlink:href=a><?b c?>")
            soup_of(PAGE.encode(), parse_only=SoupStrainer("a"))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = bytes_after(30)
        assert bytes_after(150) - before < 150 * 32
    finally:
        tracemalloc.stop()


def test_examples():
    results = doctest.testmod(tagwise.soup)
    assert results.attempted and not results.failed
