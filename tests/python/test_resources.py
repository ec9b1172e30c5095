"""Threads, the garbage collector and memory."""

import contextlib
import gc
import io
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import tagwise

ROW = "<p class=\xe9><a href=/x>one &amp; two</a>"
LONG_PAGE = tagwise.parse(ROW * 9999)


@pytest.mark.parametrize("call", [tagwise.parse, tagwise.tokenize, lambda _: LONG_PAGE.html])
def test_another_thread_runs_meanwhile(call):
    """With no switch on a timer, the other thread can run only if the call releases the GIL."""
    source = "<p>x" * 50_000
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any((call(source), ran)[1] for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_get_their_own_results():
    def work(count):
        source = ROW * count
        page = tagwise.parse(source.encode() if count % 2 else source)
        return len(page.select("p > a")), len(tagwise.tokenize(source)), page.text.count("&")

    counts = list(range(1, 1500, 37))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, counts)) == [(n, 4 * n + 1, n) for n in counts]


def test_one_document_can_be_read_and_edited_by_several_threads():
    page = tagwise.parse(ROW * 1000)

    def work(number):
        page.body.append(tagwise.parse_fragment("<i>x</i>" * 100))
        page.body["id"] = "y" * number * 100
        return page.html.count("<i>x</i>") % 100, page.text.count("&")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(60))) == {(0, 1000)}
    assert len(page.select("i")) == 6000


def test_one_tokenizer_gives_each_token_to_one_thread():
    tokenizer = tagwise.Tokenizer(ROW * 5000)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(lambda _: [token.start for token in tokenizer], range(4))
    assert sorted(sum(parts, [])) == [token.start for token in tagwise.tokenize(ROW * 5000)]


def test_a_finalizer_may_use_the_objects_of_the_call_that_it_interrupts():
    page = tagwise.parse(ROW * 3)
    link, token = page.select_one("a"), tagwise.tokenize("<a b=c>")[0]
    other, interruptions = tagwise.tokenize("<i j=k l=m>")[0], []

    class Meddler:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            page.create_element("b", {"title": "x" * 1000})
            interruptions.append((page.body.select("p a"), other.attributes))

    calls = [
        (lambda: link.attributes, {"href": "/x"}),
        (lambda: len(page.select("p a")), 3),
        (lambda: token.attributes, {"b": "c"}),
        (lambda: token.attribute_spans, {"b": (3, 4, 5, 6)}),
    ]
    threshold = gc.get_threshold()
    gc.set_threshold(1, 1, 10**6)
    try:
        for call, expected in calls * 50:
            Meddler()
            assert call() == expected
    finally:
        gc.set_threshold(*threshold)
    assert interruptions


def use_everything(source):
    page = tagwise.parse(source)
    link = page.select_one("a")
    for node in (page, link, link.first_child):
        for name in dir(node):
            getattr(node, name)
        repr(node), list(node), list(node.descendants()), node.select("b, a"), node.closest("p")
    link["title"] = link.text = "\xe9"
    link.inner_html = "<b>"
    link.after("\xe9", page.create_element("i", {"a": "b"}), tagwise.parse_fragment("<u>"))
    pickle.loads(pickle.dumps([page, page.errors, tagwise.Selector("a"), page.copy()]))
    file = io.StringIO(source) if isinstance(source, str) else io.BytesIO(source)
    tokens = tagwise.tokenize(source) + list(tagwise.Tokenizer(file))
    set(pickle.loads(pickle.dumps(tokens))), repr(tokens), tagwise.escape("\xe9<")
    for failure in (
        lambda: page.select("\xe9 >"),
        lambda: tagwise.parse(source, max_depth=1),
        lambda: tagwise.parse(source, encoding="klingon"),
        lambda: tagwise.Token("eof", attributes={"a": "b", "c": 1}),
        lambda: link.append("\xe9", page),
    ):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            failure()


@pytest.mark.parametrize("codec", [None, "cp932"])
def test_nothing_leaks(codec):
    source = "<!DOCTYPE a><meta charset=sjis><?x y><p><a href=/x x-y>表 &amp;</a></x-y>"
    source = source.encode(codec) if codec else source

    def counts(calls):
        for _ in range(calls):
            use_everything(source)
        gc.collect()
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        return sys.getallocatedblocks(), sys.getrefcount(source), sys.getrefcount("x-y")

    before, after = counts(20), counts(100)
    assert after[0] - before[0] < 50 and after[1:] == before[1:]


def run_python(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def test_a_forked_child_can_edit_what_a_thread_was_reading():
    program = """if True:
        import os, signal, sys, threading, tagwise
        page = tagwise.parse('<p>x' * 50_000)
        def read():
            while True:
                page.html
        sys.setswitchinterval(1000)  # so this thread runs only while the other is reading
        threading.Thread(target=read, daemon=True).start()
        for _ in range(5):
            if os.fork() == 0:
                signal.alarm(20)
                page.body['id'] = 'a'
                os._exit(0)
            print(os.wait()[1], flush=True)
        os._exit(0)
    """
    assert run_python(program) == ["0"] * 5


def test_there_is_one_module_and_one_interpreter_has_it():
    pytest.importorskip("_testcapi")
    program = """if True:
        import sys, _testcapi, tagwise
        core = sys.modules.pop('tagwise._core')
        import tagwise._core
        print(sys.modules['tagwise._core'] is core, flush=True)
        _testcapi.run_in_subinterp('''
try: import tagwise
except ImportError as error: print('one interpreter' in str(error), flush=True)''')
        print(tagwise.parse('a').text)
    """
    assert run_python(program) == ["True", "True", "a"]
