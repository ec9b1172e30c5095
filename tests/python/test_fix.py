"""tagwise.fix(), and the edits that findings suggest."""

import copy
import io
import pickle

import pytest
from tagwise import Finding, LimitError, fix, lint


def edited(source, finding):
    for edit in reversed(finding.edits):
        text = edit.text if isinstance(source, str) else edit.text.encode()
        source = source[: edit.start] + text + source[edit.end :]
    return source


@pytest.mark.parametrize(
    ("start", "codec"),
    [
        ("", None),
        ("\ufeff\ud800😀", None),
        ("\ufeffé", "utf-8"),
        ("\ufeff😀", "utf-16-be"),
        ("<meta charset=sjis>表", "cp932"),
        ("<meta charset=iso-2022-jp>表", "iso2022_jp"),
        ("<meta charset=koi8-r>Я", "koi8-r"),
    ],
)
def test_every_other_byte_stays(start, codec):
    def saved(text):
        text = start + text + start[-1:] + "\r\n"
        return text.encode(codec) if codec else text

    source = saved("</b>\r\n<DIV><SPAN>1 < 2 &copy</DIV>")
    assert fix(source) == saved("\r\n<DIV><SPAN>1 &lt; 2 &copy;</SPAN></DIV>")
    assert fix(fix(source)) == fix(source)


def test_it_takes_the_keywords_of_lint():
    assert fix("<BR>&copy") == "<BR>&copy;"
    assert fix("<BR>&copy", ignore="all", enable="style") == "<br>&copy"
    assert fix("{{ a < b }}", template="none") == "{{ a &lt; b }}"
    assert fix("{{ a < b }}", filename="a.j2") == "{{ a < b }}"
    assert fix(io.BytesIO(b"&copy")) == b"&copy;"
    with pytest.raises(ValueError, match="there is no rule"):
        fix("", enable="tidy")
    with pytest.raises(LimitError, match="the error limit"):
        fix("</x>" * 100, max_errors=1)
    with pytest.raises(TypeError, match=r"fix\(\)"):
        fix()


@pytest.mark.parametrize("source", ["😀\n<dvi>é</dvi>", "\ufeff😀\n<dvi>é</dvi>".encode()])
def test_a_suggestion_indexes_the_callers_object(source):
    assert fix(source) == source
    [finding] = lint(source)
    assert [edit[:3] for edit in finding.edits] == [("div", 2, 2), ("div", 2, 9)]
    assert lint(edited(source, finding)) == []


def test_edits_are_no_item_of_the_tuple():
    [finding] = lint("&copyright")
    assert len(finding) == len(Finding.__match_args__) == 11
    assert finding.edits == (("amp;", 1, 2, 1, 1),)
    assert pickle.loads(pickle.dumps(finding)).edits == copy.copy(finding).edits == finding.edits
    assert Finding(finding).edits is None
    assert lint("<p id=a><p id=a>")[0].edits is None
