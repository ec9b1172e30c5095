"""The parts of bench/run that decide what a figure means. They need no peer and time nothing."""

import json
import sys
from pathlib import Path

import pytest

if sys.version_info >= (3, 11):
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
    from harness import build, cache, measure, report
else:
    pytestmark = pytest.mark.skip(reason="the benchmarks need Python 3.11")


def test_counts_that_differ_fail_the_run():
    ours = {"elements": 1000, "bytes": 1000}
    slack = {"elements": 0, "bytes": 0.01}
    measure.cross_check("peer", "web", ours, {"elements": 1000, "bytes": 990}, slack)
    with pytest.raises(measure.FailedError, match="1,001 elements against our 1,000"):
        measure.cross_check("peer", "web", ours, {"elements": 1001, "bytes": 1000}, slack)
    with pytest.raises(measure.FailedError, match="989 bytes"):
        measure.cross_check("peer", "web", ours, {"elements": 1000, "bytes": 989}, slack)


def test_sides_take_turns_and_keep_their_best():
    order = []

    def side(name, times):
        return lambda: order.append(name) or times.pop(0)

    sides = {"a": side("a", [3, 1, 2]), "b": side("b", [4, 6, 5])}
    assert measure.Settings([], [], rounds=3).race(sides, 15, "web") == {"a": 1, "b": 4}
    assert order == ["a", "b"] * 3


def test_report_gives_ratios_and_a_mean_without_snippets(monkeypatch):
    monkeypatch.setattr(build, "peer", lambda name: build.Built(Path(), "1.0"))
    speeds = report.Speeds("parse", "")
    for corpus, seconds in {"web": 0.02, "python": 0.08, "snippets": 0.01}.items():
        speeds.add(corpus, 2_000_000, {"tagwise": 0.01, "lexbor": seconds})
    row = ["lexbor 1.0", "100 (2.00x)", "25 (8.00x)", "200 (1.00x)", "50 (4.00x)"]
    assert speeds.table().rows[-1] == row
    first = {"job": "parse", "corpus": "web", "peer": "lexbor", "ours_mb_s": 200, "peer_mb_s": 100}
    assert json.loads(report.as_json([speeds, report.Table("", "", [])]))[0] == first


def test_a_failed_fetch_names_the_tool_and_is_tried_again(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "CACHE", tmp_path)
    with pytest.raises(cache.UnavailableError, match="no-such-tool is not installed"):
        cache.cached("peer", lambda folder: cache.call("no-such-tool"))
    made = []
    cache.cached("peer", made.append)
    cache.cached("peer", made.append)
    assert made == [tmp_path / "peer"]
