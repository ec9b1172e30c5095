"""What all jobs share: their settings, interleaved timing, and the check that sides agree."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import build, corpora
from .cache import UnavailableError, say

OURS = "tagwise"
FEWEST_ROUNDS = 2
SECONDS_PER_SIDE = 0.5
# A user's pages may hold markup on which the peers depart from the standard.
SLACK_FOR_UNKNOWN_PAGES = 0.02

Counts = Mapping[str, int]


class FailedError(Exception):
    """A side failed, or did other work than ours, so the figures would mean nothing."""


@cache
def _available(get: Callable[[str], object], name: str) -> bool:
    try:
        get(name)
    except UnavailableError as error:
        say(f"leaving out {name}: {error}")
        return False
    return True


@dataclass(frozen=True)
class Settings:
    """The user's choices. Whatever was asked for by name must be there; the rest may be missing."""

    corpus_choices: list[str]
    peer_choices: list[str]
    rounds: int | None

    def corpora(self, usual: Iterable[str]) -> dict[str, Path]:
        names = self.corpus_choices or [n for n in usual if _available(corpora.corpus, n)]
        found = {n: corpora.corpus(n) if n in corpora.NAMES else Path(n) for n in names}
        for folder in found.values():
            if not any(page.stat().st_size for page in corpora.pages(folder)):
                raise UnavailableError(f"there are no pages (*.html, *.htm) in {folder}")
        if not found:
            raise UnavailableError("no corpus could be fetched; name a folder with --corpus")
        return found

    def peers(self, usual: Iterable[str]) -> dict[str, build.Built]:
        if self.peer_choices:
            return {name: build.peer(name) for name in usual if name in self.peer_choices}
        return {name: build.peer(name) for name in usual if _available(build.peer, name)}

    def race(self, sides: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
        """Each side's best time in seconds. The sides take turns, so that drift hits them alike.

        Unless the user set the rounds, a slow side retires once it has had its share of time.
        """
        best = dict.fromkeys(sides, math.inf)
        spent = dict.fromkeys(sides, 0.0)
        for done in range(self.rounds or rounds):
            for name, run in sides.items():
                if self.rounds or done < FEWEST_ROUNDS or spent[name] < SECONDS_PER_SIDE:
                    start = time.perf_counter()
                    best[name] = min(best[name], run())
                    spent[name] += time.perf_counter() - start
        return best


def cross_check(
    peer: str, corpus: str, ours: Counts, theirs: Counts, slack: Mapping[str, float]
) -> None:
    """Fails unless each count named in `slack` is within that fraction of ours."""
    extra = 0 if corpus in corpora.NAMES else SLACK_FOR_UNKNOWN_PAGES
    faults = [
        f"{theirs[name]:,} {name.replace('_', ' ')} against our {ours[name]:,}"
        for name, fraction in slack.items()
        if abs(theirs[name] - ours[name]) > (fraction + extra) * ours[name]
    ]
    if faults:
        raise FailedError(f"{peer} did other work than tagwise on {corpus}: {'; '.join(faults)}")
