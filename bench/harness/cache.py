"""The ignored folder that holds corpora and peers, and how things get into it."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent
CACHE = Path(os.environ.get("TAGWISE_BENCH_CACHE") or ROOT / ".cache/bench").resolve()


class UnavailableError(Exception):
    """A corpus or peer cannot be had on this machine. The message says what is missing."""


def say(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def call(*command: str | Path, cwd: Path | None = None) -> str:
    """Runs a set-up step and returns its output, which is shown only if the step fails."""
    if not shutil.which(command[0]):
        raise UnavailableError(f"{command[0]} is not installed")
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        words = " ".join(str(word) for word in command[:6])
        raise UnavailableError(f"`{words} ...` failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The folder `name` of the cache, which `make` fills once.

    It is filled in place, since environments cannot be moved, and counts only once it is marked.
    The lock lets several checkouts share one cache.
    """
    folder = CACHE / name
    mark = folder.with_name(f".{folder.name}.complete")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with mark.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (mark.exists() and folder.exists()):
            say(f"preparing {name}")
            mark.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                make(folder)
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise
            mark.touch()
    return folder


def unpack_debian(package: str, folder: Path) -> str:
    """Unpacks a Debian package into `folder` without installing it. Returns its version."""
    call("apt-get", "download", package, cwd=folder)
    archive = next(folder.glob(f"{package}_*.deb"))
    call("dpkg-deb", "--extract", archive, folder)
    version = call("dpkg-deb", "--field", archive, "Version").strip()
    archive.unlink()
    return version
