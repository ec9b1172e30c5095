"""Baseline, and the fingerprints of findings."""

import io
import pickle
from pathlib import Path

import pytest
import tagwise

OLD = "<div><span>Rain</div>"


@pytest.fixture
def baseline():
    known = tagwise.Baseline()
    assert known.record(OLD, filename=Path("site/é.html")) == tagwise.lint(OLD)
    return known


def codes(source, baseline, filename="./site/é.html"):
    return [f.code for f in tagwise.lint(source, filename=filename, baseline=baseline)]


def test_a_fingerprint_survives_moving_and_pickling():
    [first], [moved] = tagwise.lint(OLD), tagwise.lint(f"<p>Snow</p>\r\n  {OLD}".encode("utf-16"))
    assert first.fingerprint == moved.fingerprint == pickle.loads(pickle.dumps(first)).fingerprint
    assert first.fingerprint != tagwise.lint(OLD.replace("span", "b"))[0].fingerprint
    assert len(first) == 11


@pytest.mark.parametrize(
    "load",
    [
        lambda known: tagwise.Baseline(str(known)),
        lambda known: tagwise.Baseline(str(known).replace("\n", "\r\n").encode("utf-8-sig")),
        lambda known: tagwise.Baseline(io.BytesIO(str(known).encode("utf-16"))),
        lambda known: pickle.loads(pickle.dumps(known)),
    ],
)
def test_only_new_findings_are_left(baseline, load):
    loaded = load(baseline)
    assert codes(f"</q>\n{OLD}", loaded) == ["stray-end-tag"]
    assert codes(OLD, loaded, "other.html") == ["unclosed-element"]
    loaded.forget("site/é.html")
    assert str(loaded) == str(tagwise.Baseline())


def test_mistakes_in_its_use(baseline):
    with pytest.raises(ValueError, match="line 1: this is no baseline"):
        tagwise.Baseline("known.txt")
    with pytest.raises(TypeError, match="needs the filename"):
        tagwise.lint(OLD, baseline=baseline)
    with pytest.raises(TypeError, match="must be a Baseline"):
        codes(OLD, "known.txt")
    with pytest.raises(ValueError, match="empty"):
        baseline.record(OLD, filename="")
