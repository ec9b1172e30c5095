"""The pickles that each release wrote still open, whole."""

import json
import pickle
from pathlib import Path

import pytest

RELEASES = Path(__file__).resolve().parents[1] / "releases"


@pytest.mark.parametrize("version", [path.parent.name for path in RELEASES.glob("*/*.pickle")])
def test_pickles_open(version, monkeypatch):
    monkeypatch.syspath_prepend(RELEASES)
    import stored

    objects = pickle.loads((RELEASES / version / "objects.pickle").read_bytes())
    assert stored.describe(objects) == json.loads(
        (RELEASES / version / "objects.json").read_bytes()
    )
