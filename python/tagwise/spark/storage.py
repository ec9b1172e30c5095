"""Reads files from storage that fails now and then, as object stores do under load."""

import io
import random
from collections.abc import Callable
from contextlib import suppress
from time import sleep
from typing import Any, TypeVar

from fsspec.core import url_to_fs

from tagwise.spark.common import JobError, describe

RETRY_SECONDS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # the waits between attempts
_SKIP_BYTES = 1 << 20
_GONE = (404, 410)

_T = TypeVar("_T")


class UnreadableError(Exception):
    """The file is missing, forbidden or of another format, which no retry changes."""


def _cause(url: str, error: Exception) -> BaseException:
    """fsspec reports any failure to look up an HTTP address as a missing file, even a 503."""
    cause = error.__cause__
    is_http = url.lower().startswith(("http://", "https://"))
    if is_http and isinstance(error, FileNotFoundError) and cause is not None:
        return error if getattr(cause, "status", None) in _GONE else cause
    return error


def retry(url: str, action: Callable[[], _T], offset: int | None = None) -> _T:
    """Raises JobError if every attempt fails. `offset` is given once the file has been opened."""
    lasting = (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError)
    waits = iter(RETRY_SECONDS)
    while True:
        try:
            return action()
        except JobError:
            raise
        except Exception as error:  # each file system has errors of its own
            cause = _cause(url, error)
            if offset is None and isinstance(cause, lasting):
                raise UnreadableError(describe(cause)) from error
            if (wait := next(waits, None)) is None:
                where = url if offset is None else f"{url} at byte {offset:,}"
                raise JobError(
                    f"cannot read {where}, after {len(RETRY_SECONDS) + 1} attempts: "
                    f"{describe(cause)}"
                ) from error
        sleep(wait * random.uniform(0.5, 1.5))  # so that workers do not come back together


class Source(io.RawIOBase):
    """A file of fsspec, fit for a BufferedReader. After a failure it opens the file again."""

    _file: Any = None  # None after a failure, and otherwise at `_position`
    _position = 0
    _size: int | None = None

    def __init__(self, url: str) -> None:
        self._url = url
        try:
            self._file_system, self._path = url_to_fs(url)
        except (ImportError, ValueError) as error:  # a scheme that is unknown, or lacks its package
            raise UnreadableError(describe(error)) from error
        retry(url, self._open)

    def _open(self) -> None:
        self._file = self._file_system.open(self._path, "rb")
        size = getattr(self._file, "size", None)
        if isinstance(size, int):
            if self._size not in (None, size):
                raise JobError(f"{self._url} changed while it was being read")
            self._size = size
        if self._position and not self._seek():
            self._skip(self._position)

    def _seek(self) -> bool:
        with suppress(Exception):  # a stream cannot
            self._file.seek(self._position)
            return True
        return False

    def _skip(self, count: int) -> None:
        while count:
            if not (data := self._file.read(min(count, _SKIP_BYTES))):
                raise EOFError("the file is shorter than before")
            count -= len(data)

    def _drop_file(self) -> None:
        if self._file is not None:
            with suppress(Exception):  # nothing was written, so nothing is lost
                self._file.close()
        self._file = None

    def _read(self, count: int) -> bytes:
        try:
            if self._file is None:
                self._open()
            data: bytes = self._file.read(count)
            if not data and self._position < (self._size or 0):
                raise EOFError(f"the data ends before its size of {self._size:,} bytes")
        except Exception:
            self._drop_file()
            raise
        return data

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = retry(self._url, lambda: self._read(len(buffer)), self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        assert whence == io.SEEK_SET
        self._position = offset
        if not self._seek():
            self._drop_file()
        return offset

    def close(self) -> None:
        self._drop_file()
        super().close()
