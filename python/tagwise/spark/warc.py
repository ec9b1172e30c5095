"""Streams the records of a WARC file, and finds the next one after damage.

The iterators of warcio and FastWARC end quietly at a truncated gzip member and cannot go on past a
corrupt one, so members are taken apart here.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from zlib_ng import zlib_ng

from tagwise.spark.common import MAX_PAGE_BYTES, DamageError, Problem
from tagwise.spark.records import MAX_HEADER_BYTES, Outcome, Record, unwrap
from tagwise.spark.storage import Source, UnreadableError

_BUFFER_BYTES = 64 << 10
_OPENING_BYTES = 4096  # enough of a record to recognize it and to find its URL
_SALVAGE_STEP = 8  # the size of gzip's trailer, so that a bad checksum costs no data
_GZIP = 16 + zlib_ng.MAX_WBITS
_MEMBER_START = re.compile(rb"\x1f\x8b\x08")
_RECORD_START = re.compile(rb"WARC/[01]\.[0-9]{1,2}\r?\n")
_LONGEST_START = 16
_ZSTANDARD_START = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # or its dictionary
_ARC_START = b"filedesc://"
_TARGET = re.compile(rb"^WARC-Target-URI:[ \t]*(\S+)\r?\n", re.IGNORECASE | re.MULTILINE)


class _MemberError(Exception):
    """A gzip member is corrupt or cut off."""


class _Member(io.RawIOBase):
    """The content of one gzip member. It leaves the file at the member's end."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self._inflater = zlib_ng.decompressobj(_GZIP)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        inflater, data = self._inflater, b""
        while not data and not inflater.eof:
            packed = self._file.peek()
            try:
                data = inflater.decompress(packed, len(buffer))
            except zlib_ng.error as error:
                raise _MemberError(f"the gzip member is corrupt: {error}") from None
            if not (packed or data or inflater.eof):
                raise _MemberError("the file ends inside a gzip member")
            left = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            self._file.read(len(packed) - len(left))
        buffer[: len(data)] = data
        return len(data)


def _next_line(stream: io.BufferedIOBase) -> tuple[bytes, int]:
    """The next line that is not blank, and how many blank ones came before it."""
    blanks = 0
    while (line := stream.readline(MAX_HEADER_BYTES)).isspace():
        blanks += 1
    return line, blanks


class _Reader:
    def __init__(self, name: str, file: io.BufferedReader, max_page_bytes: int) -> None:
        self._name = name
        self._file = file
        self._max_page_bytes = max_page_bytes
        start = file.peek()
        self._gzipped = bool(_MEMBER_START.match(start)) or (
            name.lower().endswith(".gz") and not start.lstrip().startswith(b"WARC/")
        )
        self.offset = 0  # of the record being read, or of the gzip member that holds it
        self.url: str | None = None  # of that record, once it is known

    def outcomes(self) -> Iterator[Outcome]:
        if not self._file.peek():
            yield self._damage("the file is empty")
        self._refuse_other_formats()
        yield from self._members() if self._gzipped else self._plain()

    def _refuse_other_formats(self) -> None:
        start = self._file.peek()[:_OPENING_BYTES]
        if _ZSTANDARD_START.match(start):
            raise UnreadableError(
                "the file is compressed with Zstandard, which is not supported: decompress it first"
            )
        if self._salvage(start).startswith(_ARC_START):
            raise UnreadableError(
                "the file is in the ARC format, which is not supported: "
                "`warcio recompress` converts it to WARC"
            )

    def _damage(self, cause: object) -> Problem:
        return Problem(self._name, self.offset, self.url, "damaged", str(cause))

    def _record(self, stream: io.BufferedIOBase, first_line: bytes) -> tuple[Outcome, bytes]:
        """Also gives the line after the record: reading that checks its length and checksum."""
        self.url = None
        record = Record(stream, first_line)
        self.url = record.url or None
        outcome = record.read(self._name, self.offset, self._max_page_bytes)
        line, blanks = _next_line(stream)
        # In a plain file, what follows a proper end is a matter for the next record.
        if line and not line.startswith(b"WARC/") and (self._gzipped or blanks < 2):
            raise DamageError("the record does not end where its Content-Length says")
        return outcome, line

    def _plain(self) -> Iterator[Outcome]:
        line, _ = _next_line(self._file)
        while line:
            self.offset = self._file.tell() - len(line)
            try:
                outcome, line = self._record(self._file, line)
            except DamageError as error:
                yield self._recover(error)
                line, _ = _next_line(self._file)
            else:
                yield outcome

    def _members(self) -> Iterator[Outcome]:
        while self._file.peek():
            self.offset, self.url = self._file.tell(), None
            member = io.BufferedReader(_Member(self._file), _BUFFER_BYTES)
            first = True
            try:
                for outcome in self._records_of(member):
                    first = False
                    yield outcome
            except _MemberError as error:
                yield self._recover(error, at_own_offset=first)

    def _records_of(self, member: io.BufferedIOBase) -> Iterator[Outcome]:
        """As a rule there is one, but a file may also be compressed as a whole."""
        line, _ = _next_line(member)
        while line:
            try:
                outcome, line = self._record(member, line)
            except DamageError as error:
                outcome = self._damage(error)
                while (line := _next_line(member)[0]) and not _RECORD_START.match(line):
                    pass
            yield outcome

    def _recover(self, error: Exception, at_own_offset: bool = True) -> Problem:
        """Moves to the next record. It may begin inside what the damaged one took for its own."""
        if self.url is None and at_own_offset:
            header = self._opening(self.offset).partition(b"\r\n\r\n")[0] + b"\r\n"
            if target := _TARGET.search(header):
                self.url = unwrap(target[1].decode(errors="replace"))
        position = self.offset + 1
        pattern = _MEMBER_START if self._gzipped else _RECORD_START
        while True:
            self._file.seek(position)
            window = self._file.read(_BUFFER_BYTES)
            for match in pattern.finditer(window):
                if _RECORD_START.match(self._opening(start := position + match.start())):
                    self._file.seek(start)
                    return self._damage(f"{error}; the next record is at {start}")
            if len(window) < _BUFFER_BYTES:
                self._file.seek(position + len(window))
                return self._damage(f"{error}; no record follows")
            position += _BUFFER_BYTES - _LONGEST_START

    def _opening(self, offset: int) -> bytes:
        """As much as can be read of the start of a record that may be damaged."""
        self._file.seek(offset)
        return self._salvage(self._file.read(_OPENING_BYTES))

    def _salvage(self, data: bytes) -> bytes:
        if not self._gzipped:
            return data
        inflater, opening = zlib_ng.decompressobj(_GZIP), b""
        with suppress(zlib_ng.error):
            for start in range(0, len(data), _SALVAGE_STEP):
                opening += inflater.decompress(data[start : start + _SALVAGE_STEP])
                if len(opening) >= _OPENING_BYTES:
                    break
        return opening


def read_warc(file: str, *, max_page_bytes: int = MAX_PAGE_BYTES) -> Iterator[Outcome]:
    """A Response, Skipped or Problem for each record of a path or URL.

    Bad input never raises. Storage that keeps failing raises JobError.
    """
    try:
        stream: io.BufferedReader = io.BufferedReader(Source(file), _BUFFER_BYTES)
        with stream:
            yield from _Reader(file, stream, max_page_bytes).outcomes()
    except UnreadableError as error:
        yield Problem(file, 0, None, "unreadable", str(error))
