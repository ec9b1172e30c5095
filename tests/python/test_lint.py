"""tagwise.lint()."""

import pickle
from pathlib import Path

import pytest
from tagwise import Finding, LimitError, lint, lint_rules


def codes(source, **keywords):
    return [finding.code for finding in lint(source, **keywords)]


def test_a_finding():
    [finding] = lint("<div>\n <span>Calm</div>")
    assert finding[:7] == ("unclosed-element", "error", "<span> is never closed", 2, 2, 7, 13)
    assert finding.related == ("it is still open at this </div>", 2, 12, 17, 23)
    assert "add the end tag" in finding.fix
    assert "keeps it open" in finding.effect
    assert finding.conditional is False
    assert str(finding) == "2:2: error: <span> is never closed [unclosed-element]"
    assert lint("</b>")[0].related is None
    assert lint("") == lint("<p>fine") == []


@pytest.mark.parametrize(
    ("start", "codec"),
    [
        ("\ufeff", None),
        ("\ud800😀", None),
        ("\ufeff", "utf-8"),
        ("\ufeff😀", "utf-16-be"),
        ("<meta charset=sjis>日本", "cp932"),
        ("<meta charset=koi8-r>", "koi8-r"),
    ],
)
def test_offsets_index_the_callers_object(start, codec):
    def saved(text):
        return text.encode(codec) if codec else text

    source = saved(start + "да\r\nя<b title=ж>")
    [finding] = lint(source)
    assert source[finding.start : finding.end] == saved("<b title=ж>")
    assert (finding.line, finding.column) == (2, 2)


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({}, ["duplicate-id"]),
        ({"ignore": "duplicate-id"}, []),
        ({"enable": "style"}, ["upper-case-name", "duplicate-id"]),
        ({"enable": "all", "ignore": {"style"}}, ["duplicate-id"]),
        ({"ignore": "all", "enable": iter(["UPPER-CASE-NAME"])}, ["upper-case-name"]),
        ({"ignore": ["duplicate-id"], "enable": ["duplicate-id"]}, []),
    ],
)
def test_choosing_rules(keywords, expected):
    assert codes('<BR><br id="a"><br id="a">', **keywords) == expected


def test_the_smaller_of_two_groups_wins():
    page = '<dvi><center><img src="a"><input></center></dvi>'
    assert codes(page) == ["element-typo"]
    assert codes(page, enable="a11y", ignore="typos") == ["missing-alt", "missing-label"]
    assert codes(page, enable="validity", ignore="a11y") == ["element-typo", "obsolete-element"]


def test_templates(tmp_path):
    branches = "{% if a %}<b id=x></b>{% else %}<b id=x></b>{% endif %}"
    assert codes(branches) == codes(branches, template="Jinja") == []
    assert codes(branches, template="none", filename="a.j2") == ["duplicate-id"]
    assert lint("{% if a %}<div>{% endif %}</div>")[0].conditional

    path = tmp_path / "card.vue"
    path.write_text("<template><div/></template>")
    assert codes(path.read_text()) != []
    assert codes(path.read_text(), filename=Path("card.vue")) == []
    with path.open("rb") as file:
        assert codes(file) == []


def test_each_rule_is_explained_by_an_example_of_it():
    rules = lint_rules()
    assert len(rules) > 70
    for code, rule in rules.items():
        assert rule.code == code and rule.summary and rule.effect and rule.fix
        if code != "surrogate-in-input-stream":
            assert codes(rule.example, ignore="all", enable=code) == [code]


def test_pickles():
    found = [*lint("<div><span></div>"), lint_rules()["duplicate-id"]]
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)
    assert str(Finding([None] * 11)) == "None:None: None: None [None]"
    with pytest.raises(TypeError):
        Finding(())
    with pytest.raises(TypeError):
        Finding.n_fields = 1000  # Python sizes each record by it


@pytest.mark.parametrize(
    ("source", "keywords", "error", "words"),
    [
        ("", {"ignore": "stray"}, ValueError, "no rule 'stray'"),
        ("", {"enable": [1]}, TypeError, "must be a str"),
        ("", {"template": "smarty"}, ValueError, "jinja|php"),
        ("", {"filename": "a.tsx"}, ValueError, "JSX"),
        ("", {"filename": 1}, TypeError, "PathLike"),
        ("<b>" * 9, {"max_depth": 5}, LimitError, "max_depth="),
        ("</b>" * 99, {"max_errors": 5}, LimitError, "max_errors="),
    ],
)
def test_refusals(source, keywords, error, words):
    with pytest.raises(error, match=words):
        lint(source, **keywords)
    assert codes("</b>") == ["stray-end-tag"]
