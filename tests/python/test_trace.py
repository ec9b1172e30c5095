"""trace(). tests/parity compares it with C and the command."""

import gc
import io
import pickle
import sys

import pytest
import tagwise


def test_each_token_gives_a_step():
    source = "<!DOCTYPE html><p>é\r\n<B id=x><i>one</b>"
    steps = tagwise.trace(source)
    assert [step.token for step in steps] == tagwise.tokenize(source)
    token, line, column, mode, stack, notes = steps[3]
    assert (token.attributes, source[token.start : token.end]) == ({"id": "x"}, "<B id=x>")
    assert (line, column, mode, stack, notes) == (2, 1, "in body", ("html", "body", "p", "b"), ())
    assert steps[-2].notes == ("closed <i> too, because it was still open inside <b>",)
    assert steps[-1].stack == ()
    assert pickle.loads(pickle.dumps(steps)) == steps


def test_the_keywords():
    assert tagwise.trace("<td>", "tbody")[0].stack == ("html", "tr", "td")
    assert tagwise.trace("<a><b><i>", max_stack=2)[2].stack == ("b", "i")
    assert tagwise.trace("<noscript><b>", scripting=True)[1].token.data == "<b>"
    assert tagwise.trace(io.BytesIO(b"<\xe4>"), encoding="koi8-r")[0].token.data == "<Д>"
    with pytest.raises(ValueError, match="context must name an element"):
        tagwise.trace("", "a b c")
    with pytest.raises(tagwise.LimitError, match="max_depth="):
        tagwise.trace("<b>" * 9, max_depth=5)


def test_stacks_cannot_grow_as_the_square_of_the_input():
    deep = "<b>" * 5000
    with pytest.raises(tagwise.LimitError, match="the trace limit.*max_stack="):
        tagwise.trace(deep)
    assert len(tagwise.trace(deep, max_stack=12)) == 5001
    steps = tagwise.trace("<b>" * 1000 + "x<br>" * 20000)
    assert steps[1000].stack is steps[-2].stack


def test_nothing_leaks():
    def blocks(calls):
        for _ in range(calls):
            tagwise.trace("<X-y>&amp;<table>é<li></x-y>")
            with pytest.raises(tagwise.LimitError):
                tagwise.trace("<x-y>" * 9, max_depth=5)
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks(20)
    assert blocks(200) - before < 50


def test_running_out_of_memory_at_any_point_raises():
    testcapi = pytest.importorskip("_testcapi")
    source = "<X-y>&amp;<table>é<li></x-y>" * 3
    expected, failures = tagwise.trace(source), 0
    for allocation in range(300):
        testcapi.set_nomemory(allocation, allocation + 1)
        try:
            steps = tagwise.trace(source)
        except MemoryError:
            steps = None
        finally:
            testcapi.remove_mem_hooks()
        assert steps in (None, expected)
        failures += steps is None
    assert 10 < failures < 300
