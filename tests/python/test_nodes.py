"""parse(), and reading and editing the tree."""

import copy
import gc
import json
import pickle
import random

import pytest
import tagwise
from tagwise import parse, parse_fragment

PAGE = """<!DOCTYPE html><title> The  tides </title>
<ul id=list><li class=a>One <b>\xe9</b></li><!--c--><li hidden>Two<li>Three</ul>
<svg viewbox="0 1"><foreignobject/></svg><template><i>in</i></template>"""


@pytest.fixture
def page():
    return parse(PAGE)


def test_a_document_knows_its_parts(page):
    assert [node.name for node in (page.root, page.head, page.body)] == ["html", "head", "body"]
    assert (page.type, page.title, page.quirks) == ("document", "The tides", "no-quirks")
    assert page.root.parent is page is page.body.document and page.parent is None
    assert repr(page.children) == "[<doctype html>, <element html>]"
    assert parse("<!DOCTYPE a PUBLIC 'b' 'c'>").first_child.system_id == "c"
    fragment = parse_fragment("<path/>", "svg")
    assert (fragment.type, fragment.body, fragment.title) == ("fragment", None, None)
    assert fragment.first_child.namespace == "svg"
    assert parse("<td>x").html == "<html><head></head><body>x</body></html>"
    with pytest.raises(ValueError, match="context must name an element"):
        parse_fragment("", "<td>")


def test_navigation(page):
    ul = page.select_one("#list")
    one, comment, two, three = ul
    assert ul.children == [one, comment, two, three] and ul.elements == [one, two, three]
    assert (ul.first_child, ul.last_child) == (one, three)
    assert (one.next_sibling, one.next_element, one.previous_sibling) == (comment, two, None)
    assert (two.previous_sibling, two.previous_element, three.next_element) == (comment, one, None)
    assert (comment.type, comment.data, comment.name) == ("comment", "c", "")
    assert one.ancestors() == [ul, page.body, page.root, page]
    assert repr(list(one.descendants())) == "[<text 'One '>, <element b>, <text '\xe9'>]"
    template = page.select_one("template")
    assert template.children == [] and template.content.select_one("i").text == "in"
    assert len({one, ul.first_child, two}) == 2 and one != parse(PAGE).select_one("li")


def test_selectors(page):
    one, two, three = page.select(tagwise.Selector("li"))
    assert one.select("+ li") == [two] and page.body.select("> li") == []
    assert page.select_one("li:last-child") == three and page.select_one("table") is None
    assert one.matches("ul > .a") and not two.matches(".a")
    assert one.closest("li") == one and one.closest("[id]").name == "ul"
    assert one.closest("p") is None
    for number in range(600):  # more than are cached
        assert len(page.select(f"li:nth-child({number})")) == (1 <= number <= 3)
    with pytest.raises(tagwise.SelectorError, match="index 4") as raised:
        page.select("\xe9 > > b")
    assert pickle.loads(pickle.dumps(raised.value)).offset == 4
    with pytest.raises(tagwise.LimitError):
        page.select("a " * 1000)
    with pytest.raises(TypeError, match="str or a Selector"):
        page.select(None)


def test_a_selector_forgets_what_an_edit_or_another_document_changes():
    for _ in range(3):
        assert parse("<p><b>").select("p:has(b)") and not parse("<p><i>").select("p:has(b)")
    page = parse("<p><b>")
    page.select_one("p:has(b)").first_child.remove()
    assert page.select("p:has(b)") == []


def test_attributes(page):
    svg = page.select_one("svg")
    assert svg.attributes == {"viewBox": "0 1"} and svg.first_child.name == "foreignObject"
    assert svg["VIEWBOX"] == svg.get("viewBox") == "0 1" and "viewbox" in svg
    assert (svg.get("x"), svg.get("x", default=1), svg.get("viewBox\0")) == (None, 1, None)
    svg["\xe9"] = '"<'
    del svg["viewBox"]
    assert svg.html.startswith('<svg \xe9="&quot;&lt;">')
    assert json.dumps(svg.attributes) == json.dumps(pickle.loads(pickle.dumps(svg.attributes)))
    for action in (svg.__getitem__, svg.__delitem__):
        with pytest.raises(KeyError):
            action("x")
    for name in ("a b", "", "a\0", "a>"):
        with pytest.raises(ValueError, match="name"):
            svg[name] = "1"
    with pytest.raises(ValueError, match="only an element"):
        page["a"] = "1"
    with pytest.raises(TypeError, match=r"node\[name\] = value"):
        svg.attributes["a"] = "1"
    with pytest.raises(TypeError, match=r"node\[name\] = value"):
        svg.attributes.update(a="1")


def test_text_follows_the_styles_as_they_are_edited():
    page = tagwise.parse("<style>i { display: none }</style><p>a<i>b</i>")
    for _ in range(40):
        assert (page.body.get_text(styles=True), page.body.text) == ("a", "ab")
    page.select_one("style").remove()
    assert page.body.get_text(styles=True) == "ab"


def test_text_is_the_same_however_often_it_is_read(page):
    ul = page.select_one("ul")
    for _ in range(40):
        assert ul.text == "One \xe9\nThree"
        assert ul.get_text(keep_hidden=True) == "One \xe9\nTwo\nThree"
        assert ul.text_content == "One \xe9TwoThree"
    del ul.elements[1]["hidden"]
    assert ul.text == "One \xe9\nTwo\nThree"


def test_positions(page):
    one, two, _ = page.select("li")
    assert PAGE[two.start : two.end] == two.raw == "<li hidden>Two" and two.is_hidden
    assert (two.line, two.column, two.end_tag_span) == (2, 50, None)
    assert PAGE[slice(*one.start_tag_span)] + PAGE[slice(*one.end_tag_span)] == "<li class=a></li>"
    assert page.body.start_tag_span is None and page.raw == PAGE
    added = page.create_element("p", {"a": "b"})
    assert (added.start, added.line, added.raw, added.attribute_spans) == (None, None, None, {})


def test_errors():
    assert parse("<!DOCTYPE html><p>").errors == []
    page = parse("<!DOCTYPE html>\n<p a a></i>")
    page.body.remove()
    assert [(error.line, error.column) for error in page.errors] == [(2, 7), (2, 8)]
    assert page.errors[0].code == "duplicate-attribute"
    assert parse_fragment("<td>", "tr").errors == []


@pytest.mark.parametrize(
    ("keyword", "source"),
    [
        ("max_depth", "<div>" * 20),
        ("max_input_bytes", "x" * 11),
        ("max_copied_nodes", "".join(f"<p><font size={n}>x" for n in range(100))),
    ],
)
def test_a_limit_names_its_keyword(keyword, source):
    with pytest.raises(tagwise.LimitError, match=f"10 .*; {keyword}="):
        parse(source, **{keyword: 10})
    assert parse(source, **{keyword: 10**30}).html == parse(source).html
    with pytest.raises(ValueError, match="negative"):
        parse(source, **{keyword: -1})


def test_options_do_not_leak_into_the_next_parse():
    assert parse("<body><noscript><b>", scripting=True).select("b") == []
    assert parse_fragment("<td>", "tr").select("td")
    page = parse("<body><noscript><b><td>")
    assert page.type == "document" and page.select("b") and not page.select("td")


def test_a_deep_tree_needs_no_stack():
    page = parse("<div>" * 99_000 + "x")
    assert page.text == "x" and len(page.html) > 1_000_000
    assert len(page.select_one("div:not(:has(div))").ancestors()) == 99_002
    assert page.body.copy().text_content == "x"
    with pytest.raises(tagwise.LimitError, match="100000 deep"):
        parse("<div>" * 100_000)


def test_a_node_outlives_everything_else():
    node = parse("<p title=\xe9>a&amp;b" + " " * 3).select_one("p")
    gc.collect()
    parse("<i lang=\xe8>other text")
    assert node.html == '<p title="\xe9">a&amp;b   </p>'


EDITS = [
    (lambda a, b: a.append("<", b), "<a>1&lt;<b>2</b></a>"),
    (lambda a, b: a.prepend(b, "x"), "<a><b>2</b>x1</a>"),
    (lambda a, b: a.before(b, a), "<b>2</b><a>1</a>"),
    (lambda a, b: a.after("x", b, "y"), "<a>1</a>x<b>2</b>y"),
    (lambda a, b: a.replace_with(b, "x"), "<b>2</b>x"),
    (lambda a, b: a.replace_with("x", a), "x<a>1</a><b>2</b>"),
    (lambda a, b: a.remove(), "<b>2</b>"),
    (lambda a, b: a.unwrap(), "1<b>2</b>"),
    (lambda a, b: b.after(copy.deepcopy(a)), "<a>1</a><b>2</b><a>1</a>"),
    (lambda a, b: b.append(parse_fragment("<i>3</i>4")), "<a>1</a><b>2<i>3</i>4</b>"),
    (lambda a, b: a.replace_with(a.document.create_comment("c")), "<!--c--><b>2</b>"),
    (lambda a, b: setattr(a, "text", "<i>"), "<a>&lt;i&gt;</a><b>2</b>"),
    (lambda a, b: setattr(a, "text_content", ""), "<a></a><b>2</b>"),
    (lambda a, b: setattr(a.first_child, "data", "x"), "<a>x</a><b>2</b>"),
    (lambda a, b: setattr(a, "inner_html", "<i>x"), "<a><i>x</i></a><b>2</b>"),
    (lambda a, b: setattr(a, "html", "<i>x</i>y"), "<i>x</i>y<b>2</b>"),
    (lambda a, b: setattr(a.document, "html", "<i>"), "<i></i>"),
    (lambda a, b: a.document.drop("a, i"), "<b>2</b>"),
]


@pytest.mark.parametrize(("edit", "expected"), EDITS)
def test_edits(edit, expected):
    fragment = parse_fragment("<a>1</a><b>2</b>")
    edit(*fragment)
    assert fragment.html == expected
    assert fragment.copy().html == pickle.loads(pickle.dumps(fragment)).html == expected


def test_markup_is_read_in_its_context():
    page = parse("<table><tr></table><template>a</template><svg></svg><style></style>")
    for name in ("tr", "template", "svg", "style"):
        page.select_one(name).inner_html = "<td/>&amp;" if name == "style" else "<td/>"
    page.select_one("template").prepend("x")
    assert page.body.inner_html == (
        "<table><tbody><tr><td></td></tr></tbody></table><template>x<td></td></template>"
        "<svg><td></td></svg><style><td/>&amp;</style>"
    )
    assert page.select_one("svg > td").namespace == "svg"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda n: setattr(n("script"), "text", "</script><b>"), "end an element early"),
        (lambda n: setattr(n("script"), "inner_html", "<!--<script>"), "end an element early"),
        (lambda n: setattr(n("script").first_child, "data", "</SCRIPT >"), "end an element early"),
        (lambda n: n("script").append("ipt>"), "set its `text`"),
        (lambda n: n("script").first_child.after("ipt>"), "set its `text`"),
        (lambda n: setattr(n("p").first_child, "data", "-->"), "end the node"),
        (lambda n: n("br").append("lost"), "no children"),
        (lambda n: setattr(n("br"), "text", "lost"), "no children"),
        (lambda n: n("p").append(n("body")), "inside itself"),
        (lambda n: n("p").replace_with(n("p").document), "inside itself"),
        (lambda n: n("p").document.after("x"), "no parent"),
        (lambda n: n("p").first_child.unwrap(), "only an element"),
        (lambda n: setattr(n("body"), "html", "<body>"), "inner_html"),
        (lambda n: n("p").document.create_element("a b"), "element's name"),
        (lambda n: n("p").append("x", 1), "not int"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    page = parse("<script></scr</script><p><!--c--><br>")
    before = page.dump()
    with pytest.raises((ValueError, TypeError), match=message):
        edit(page.select_one)
    assert page.dump() == before


@pytest.mark.parametrize("method", ["before", "after", "replace_with"])
@pytest.mark.parametrize("names", ["a", "b", "i", "ia", "bi", "ib", "aib", "ii"])
def test_neighbours_can_be_among_the_items(method, names):
    page = parse("<p><a></a><b></b><i></i><u></u>")
    getattr(page.select_one("b"), method)(*map(page.select_one, names))
    order = {"before": "a*biu", "after": "ab*iu", "replace_with": "a*iu"}[method]
    expected = "".join(name for name in order if name not in names)
    expected = expected.replace("*", "".join(dict.fromkeys(names)))
    assert "".join(node.name for node in page.select_one("p")) == expected


def test_finding_errors_leaves_none_in_a_reused_tree():
    for _ in range(3):
        assert [error.code for error in parse("<p a a>").errors] == [
            "missing-doctype",
            "duplicate-attribute",
        ]
        assert parse("<!doctype html><p>").errors == []


def test_a_loop_may_edit_the_tree(page):
    ul = page.select_one("ul")
    for child in ul:
        child.after("x")
        child.remove()
    assert ul.inner_html == "xxxx"
    expected = list(page.descendants())
    assert [(node.remove(), node)[1] for node in page.descendants()] == expected
    assert page.html == ""


@pytest.mark.parametrize("seed", range(10))
def test_random_edits_keep_the_tree_sound(seed):
    chance = random.Random(seed)
    pages = [parse(PAGE), parse_fragment(PAGE + "<script>a</script><br>")]
    nodes = [*pages, *(node for page in pages for node in page.descendants())]
    nodes += [page.select_one("template").content for page in pages]
    for _ in range(150):
        a, b = chance.choices(nodes, k=2)
        action = chance.choice(["append", "prepend", "before", "after", "replace_with", "html"])
        try:
            if chance.random() < 0.1:
                nodes.append(a.copy())
            elif chance.random() < 0.1:
                a.unwrap()
            elif action == "html":
                setattr(a, chance.choice(["html", "inner_html", "text"]), b.html[:50])
            else:
                getattr(a, action)(b, "x")
        except ValueError:
            continue
        assert all(child.parent == a for child in a) and a not in a.ancestors()
        assert set(a.select("ul *, :has(b)")) <= set(a.descendants())
        assert a.text == a.get_text() and str(a) == a.html


def test_documents_can_be_copied_and_pickled():
    data = b"<noscript><b></noscript><p>\xc1"
    page = parse(data, encoding="koi8-r", scripting=True)
    for other in (copy.copy(page), copy.deepcopy(page), pickle.loads(pickle.dumps(page))):
        assert other.dump() == page.dump() and other != page
        assert (other.encoding, other.select_one("p").end) == ("KOI8-R", len(data))
        other.body.remove()
    assert page.body.text == "а"

    page.select_one("p").append(page.create_element("p"))
    assert page.copy().dump() == page.dump()
    assert pickle.loads(pickle.dumps(page)).dump() == page.dump()
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(page.body)


def test_nodes_come_only_from_a_document(page):
    for kind in (tagwise.Node, tagwise.Document, type(page.descendants())):
        for make in (kind, lambda: object.__new__(kind), lambda: type("Sub", (kind,), {})):  # noqa: B023
            with pytest.raises(TypeError):
                make()
    with pytest.raises(TypeError):
        page.body.__class__ = tagwise.Document


@pytest.mark.parametrize(
    ("around", "text"),
    [
        ("noscript", "</NoScript><img>"),
        ("textarea", "</textarea><img>"),
        ("title", "</title><img>"),
        ("svg", "<img>"),
        ("math", "<img>"),
    ],
)
def test_text_that_cannot_be_escaped_does_not_act_on_its_surroundings(around, text):
    page = parse(f"<body><p></p><{around}></{around}>")
    holder, box = page.select_one(around), page.create_element("a")
    style, comment = page.create_element("style"), page.create_comment(text)
    style.text = text
    box.append(style)
    page.select_one("p").append(box, comment)
    with pytest.raises(ValueError, match="read as markup"):
        holder.append(box)
    style.text = "a > b {}"
    holder.append(box)
    with pytest.raises(ValueError, match="read as markup"):
        style.text = text
    if holder.namespace == "html":
        with pytest.raises(ValueError, match="read as markup"):
            holder.append(comment)
        comment.data = ""
        holder.append(comment)
        with pytest.raises(ValueError, match="read as markup"):
            comment.data = text
    assert parse(page.html, scripting=True).select("img") == []


def test_html_within_svg_keeps_its_raw_text():
    page = parse("<svg><foreignObject><style></style></foreignObject><g></g></svg>")
    inner = page.select_one("foreignObject")
    page.select_one("style").text = "<img>"
    page.select_one("g").append(inner)
    with pytest.raises(ValueError, match="read as markup"):
        inner.unwrap()
    assert parse(page.html).select_one("style").text_content == "<img>"
