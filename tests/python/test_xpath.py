"""XPath from Python, and against libxml2."""

import json
import pickle
import random
from collections import Counter

import pytest
import tagwise

PAGE = "<ul><li id=a><a href=/a>A 1</a><li><a href=/b>b</a><!--c--></ul>"


@pytest.fixture
def page():
    return tagwise.parse(PAGE)


def test_results_have_pythons_types(page):
    first = page.select_one("li")
    assert page.xpath("//li[1] | //@href | //a/text()") == [first, "/a", "A 1", "/b", "b"]
    assert [node.data for node in page.xpath("//comment()")] == ["c"]
    assert page.xpath("/") == [page]
    assert [first.xpath(text) for text in ("string()", "count(a)", "@id = 'a'")] == ["A 1", 1, True]
    assert [first.xpath_one(text) for text in ("a/@href", "b", "name()")] == ["/a", None, "li"]


def test_variables(page):
    items = page.select("li")
    assert page.xpath("//li[$n]/a/@href", n=2) == ["/b"]
    assert page.xpath("//a[. = $text][$yes]/@href", text="b", yes=True) == ["/b"]
    assert page.xpath("$all/a/@href | $one/@id", all=items[::-1], one=items[0]) == ["a", "/a", "/b"]
    assert page.xpath("$expression", expression='it\'s "both"') == 'it\'s "both"'
    with pytest.raises(ValueError, match=r"\$missing has no value"):
        page.xpath("//none[$missing]")
    with pytest.raises(TypeError, match="only nodes of this document"):
        page.xpath("$other", other=tagwise.parse(""))
    with pytest.raises(TypeError, match="not NoneType"):
        page.xpath("$value", value=None)


def test_regular_expressions(page):
    assert page.xpath(r"//a[re:test(., '^\w \d$')]/@href") == ["/a"]
    assert page.xpath("//a[re:test(@href, 'B', 'i')]/@href") == ["/b"]
    with pytest.raises(ValueError, match="bad regular expression"):
        page.xpath("//a[re:test(., '(')]")


def test_functions(page):
    functions = {"up": lambda node, depth: node.xpath("ancestor::*[$n]", n=depth), "fail": divmod}
    assert page.xpath(tagwise.XPath("//a[up(1)/@id]/@href", functions)) == ["/a"]
    with pytest.raises(TypeError, match="divmod"):
        page.xpath(tagwise.XPath("fail()", functions))


def test_a_function_may_not_change_the_document(page):
    def edit(node):
        node["href"] = "long" * 10_000
        node.parent.remove()
        return "x"

    page.select_one("a")["href"] = "pooled"
    with pytest.raises(RuntimeError, match="changed during"):
        page.xpath(tagwise.XPath("//a[contains(@href, edit())]", {"edit": edit}))
    assert page.xpath("//@href") == ["/b"]


def test_a_fault_has_its_index(page):
    with pytest.raises(tagwise.SelectorError, match="expected ]") as raised:
        page.xpath("//é[@x")
    assert raised.value.offset == 6


def test_the_work_limit():
    page = tagwise.parse("<div title=" + "x" * 4_000_000 + ">" + "<p>" * 2_000)
    with pytest.raises(tagwise.LimitError, match="the work limit"):
        page.xpath("//p[contains(../@title, 'y')]")


def test_expressions_are_pickled(page):
    assert page.xpath(pickle.loads(pickle.dumps(tagwise.XPath("//@id")))) == ["a"]


def test_a_removed_subtree_is_a_tree_of_its_own(page):
    item = page.select_one("li")
    item.remove()
    assert (item.xpath("//@href"), page.xpath("//@href")) == (["/a"], ["/b"])


def test_every_scrapers_expression_compiles(conformance):
    texts = json.loads((conformance / "xpath/scraper-expressions.json").read_bytes())
    assert len([tagwise.XPath(text) for text in texts]) > 3_000


def test_random_expressions_agree_with_libxml2(project_root, monkeypatch):
    monkeypatch.syspath_prepend(project_root / "tools")
    import compare_xpath

    rng, tally = random.Random(2), Counter()
    for _ in range(60):
        html, texts = compare_xpath.random_page(rng), compare_xpath.random_expressions(rng, 100)
        assert list(compare_xpath.differences(html, texts, None, tally)) == []
    assert tally["with a result"] > 2_000


def test_repeated_searches_see_each_edit():
    page = tagwise.parse("<table><tr><td><p>b</td></tr><p>a</table><x-y><p id=c>c</p></x-y>")

    def found():
        results = [page.xpath("//p/text() | //x-y/@k | //*[@id]/@id") for _ in range(3)]
        assert results[0] == results[1] == results[2]
        assert page.xpath_one("//p") == page.select_one("p")
        return "".join(results[0])

    assert found() == "abcc"
    page.select_one("p").rename("i")
    assert found() == "bcc"
    page.body.prepend(page.select_one("x-y"))
    assert found() == "ccb"
    page.drop("p")
    assert found() == ""
