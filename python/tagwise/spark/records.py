"""Reads one WARC record, and tells whether it holds a page."""

import io
import re
from collections import defaultdict
from datetime import datetime, timezone
from typing import NamedTuple

from warcio.limitreader import LimitReader
from warcio.statusandheaders import StatusAndHeadersParser

from tagwise import LimitError
from tagwise.spark import headers
from tagwise.spark.bodies import decode_body, too_large
from tagwise.spark.common import DamageError, Problem

MAX_HEADER_BYTES = 256 << 10
_SKIP_BYTES = 1 << 20
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--)", re.I)
_LENGTH = re.compile(r"[0-9]{1,18}")
_PARSER = StatusAndHeadersParser([], verify=False)


class Response(NamedTuple):
    """An HTML page as the server meant it: decompressed, but not yet decoded to text."""

    offset: int
    record_id: str | None
    url: str
    date: datetime | None
    charset: str | None
    body: bytes
    truncated: bool


class XhtmlResponse(Response):
    """One that was served as application/xhtml+xml."""

    __slots__ = ()


class Skipped(NamedTuple):
    """A sound record that holds no page."""

    reason: str


Outcome = Response | Skipped | Problem
Fields = dict[str, str]  # by lower-case name


def unwrap(uri: str) -> str:
    """Record IDs stand in angle brackets, and wget puts URLs in them too."""
    return uri[1:-1] if uri.startswith("<") and uri.endswith(">") else uri


def _date(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text[:19].rstrip("Z")).replace(tzinfo=timezone.utc)
    except ValueError:
        return None


def _http_header(head: io.BytesIO) -> tuple[str, Fields]:
    """The status and fields of the final response, past any such as 100 Continue."""
    status = "1"
    while status.startswith("1"):
        line = head.readline()
        if not line.upper().startswith(b"HTTP/"):
            raise DamageError("the response has no HTTP status line")
        header = _PARSER.parse(head, line)
        status = header.get_statuscode()
    if head.tell() == MAX_HEADER_BYTES:
        raise LimitError(f"the HTTP header is larger than {MAX_HEADER_BYTES:,} bytes")
    values = defaultdict(list)
    for name, value in header.headers:
        values[name.lower()].append(value)
    return status, {name: ", ".join(repeated) for name, repeated in values.items()}


class Record:
    """A record of which the header has been read. Faults in its framing raise DamageError."""

    def __init__(self, stream: io.BufferedIOBase, first_line: bytes) -> None:
        if not first_line.startswith(b"WARC/"):
            raise DamageError(f"no WARC record starts here, but {first_line[:20]!r}")
        header = _PARSER.parse(LimitReader(stream, MAX_HEADER_BYTES), first_line)
        self._stream = stream
        self._pairs = [(name.lower(), value) for name, value in header.headers]
        self._fields: Fields = dict(reversed(self._pairs))  # the first of a name counts
        self.url = unwrap(self._fields.get("warc-target-uri", ""))

    def _length(self) -> int:
        # Two types are the sign of a header that was cut off and runs into the next.
        if [name for name, _ in self._pairs].count("warc-type") != 1:
            raise DamageError("the record's header does not have one WARC-Type")
        if not _LENGTH.fullmatch(length := self._fields.get("content-length", "")):
            raise DamageError("the record's header has no valid Content-Length")
        return int(length)

    def read(self, file: str, offset: int, max_page_bytes: int) -> Outcome:
        """Reads to the end of the block, and holds no more of it than a page may take."""
        self._block = LimitReader(self._stream, self._length())
        outcome: Outcome
        try:
            outcome = self._page(offset, max_page_bytes)
        except DamageError as error:
            outcome = Problem(file, offset, self.url or None, "damaged", str(error))
        except LimitError as error:
            outcome = Problem(file, offset, self.url or None, "refused", str(error))
        while self._block.limit:
            if not self._block.read(_SKIP_BYTES):
                raise DamageError(f"the record ends {self._block.limit:,} bytes too soon")
        return outcome

    def _page(self, offset: int, limit: int) -> Response | Skipped:
        warc = self._fields
        kind = warc["warc-type"].lower()
        if kind not in ("response", "resource"):
            return Skipped("not a response")
        if not self.url:
            raise DamageError("the record has no WARC-Target-URI")
        head = io.BytesIO(self._block.read(MAX_HEADER_BYTES))
        if kind == "response" and self.url.lower().startswith(("http:", "https:")):
            status, http = _http_header(head)
            if status != "200":
                return Skipped("not status 200")
        else:
            http = {"content-type": warc.get("content-type", "")}

        media_type, charset = headers.type_and_charset(http.get("content-type", ""))
        if not media_type:
            identified = warc.get("warc-identified-payload-type", "")
            media_type, charset = headers.type_and_charset(identified)
        if media_type and media_type not in _HTML_TYPES:
            return Skipped("not HTML")
        body, whole = self._body(head.read(), http, limit)
        if not media_type and not _HTML_START.match(body):
            return Skipped("not HTML")
        record_id = unwrap(warc.get("warc-record-id", "")) or None
        date = _date(warc.get("warc-date", ""))
        response = XhtmlResponse if media_type == "application/xhtml+xml" else Response
        return response(offset, record_id, self.url, date, charset, body, not whole)

    def _body(self, start: bytes, http: Fields, limit: int) -> tuple[bytes, bool]:
        if len(start) + self._block.limit > limit:
            raise too_large(limit)
        stored = start + self._block.read()
        applied = f"{http.get('content-encoding', '')},{http.get('transfer-encoding', '')}"
        codings = applied.lower().replace(",", " ").split()
        cut = "warc-truncated" in self._fields or "warc-segment-number" in self._fields
        if "chunked" not in codings:
            cut = cut or len(stored) < (headers.length(http.get("content-length", "")) or 0)
        return decode_body(stored, codings, limit, cut)
