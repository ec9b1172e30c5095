"""Turns files, folders, globs and lists of paths into the WARC files to read."""

import gzip
import os
from collections.abc import Iterable

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from tagwise.spark.common import JobError, describe
from tagwise.spark.storage import UnreadableError, retry

# Formats that cannot be read are found too, so that a task names them as problems.
_WARC_ENDINGS = (".warc", ".warc.gz", ".warc.zst", ".arc", ".arc.gz")
_LIST_ENDINGS = (".paths", ".paths.gz", ".txt", ".txt.gz")

Location = str | os.PathLike[str]


def absolute(location: Location) -> str:
    """A name that means the same to a worker, whose current folder is another."""
    url = os.fspath(location)
    if "://" in url and not url.startswith("file://"):
        return url
    return str(url_to_fs(url)[1])


def _expand(url: str) -> list[str]:
    file_system, path = url_to_fs(url)
    try:
        kind = retry(url, lambda: file_system.info(path)["type"])
    except UnreadableError:  # it may be a glob
        kind = None
    if kind == "file":
        return [url]
    if kind == "directory":
        found = [name for name in file_system.find(path) if name.lower().endswith(_WARC_ENDINGS)]
    else:
        matches = file_system.glob(path, detail=True)
        found = [name for name, entry in matches.items() if entry["type"] != "directory"]
    if isinstance(file_system, LocalFileSystem):
        return sorted(found)
    # A listing leaves out the scheme, and on some file systems the host too.
    lead = url.rstrip("/").removesuffix(path.rstrip("/"))
    return [lead + name for name in sorted(found)]


def _listed(url: str, prefix: Location | None) -> list[str]:
    """The entries are not looked up: there may be 100,000, and a task reports a missing one."""
    file_system, path = url_to_fs(url)
    folder = url.rpartition("/")[0] if prefix is None else absolute(prefix).rstrip("/")
    data = retry(url, lambda: file_system.cat_file(path))
    text = (gzip.decompress(data) if url.lower().endswith(".gz") else data).decode("utf-8-sig")
    entries = [entry for line in text.splitlines() if (entry := line.strip()) and entry[0] != "#"]
    return [e if "://" in e or e.startswith("/") else f"{folder}/{e}" for e in entries]


def _files_of(location: Location, prefix: Location | None) -> list[str]:
    files = []
    for url in _expand(absolute(location)):
        files += _listed(url, prefix) if url.lower().endswith(_LIST_ENDINGS) else [url]
    return files


def find_files(inputs: Location | Iterable[Location], prefix: Location | None) -> list[str]:
    """Each file once, in the order given."""
    files = []
    for location in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        try:
            found = _files_of(location, prefix) if os.fspath(location) else []
        except JobError:
            raise
        except Exception as error:  # each file system has errors of its own
            raise JobError(f"cannot read {location}: {describe(error)}") from error
        if not found:
            raise JobError(f"found no WARC file at '{location}'")
        files += found
    if not files:
        raise JobError("no input was given")
    return list(dict.fromkeys(files))
