"""Undoes the transfer and content codings of an HTTP body, within a limit.

warcio's own decoding has no limit, and passes damaged data on as if it were the page.
"""

import re

import pyarrow as pa
from zlib_ng import zlib_ng

from tagwise import LimitError
from tagwise.spark.common import DamageError

_CHUNK_HEADER = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_LONGEST_CUT_CHUNK_HEADER = 20
_MARKUP = re.compile(rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_GZIP_OR_ZLIB = 32 + zlib_ng.MAX_WBITS
_GZIP_START = b"\x1f\x8b"
_PACKED_BYTES = 16 << 10  # what follows a member is copied, and there may be very many
_ARROW_CODECS = {"br": "brotli", "zstd": "zstd"}
_PIECE_BYTES = 4096  # a read that meets the end of a truncated stream gives nothing

Decoded = tuple[bytes, bool]  # the data, and whether it came to its proper end


def too_large(limit: int) -> LimitError:
    return LimitError(f"the page is larger than {limit:,} bytes; --max-page-bytes sets the limit")


def _dechunk(data: bytes) -> Decoded:
    body, position = bytearray(), 0
    while header := _CHUNK_HEADER.match(data, position):
        if (size := int(header[1], 16)) == 0:
            return bytes(body), True
        position = min(header.end() + size, len(data))
        body += data[header.end() : position]
    if position == 0:
        return data, True  # the crawler joined the chunks and kept the header
    if len(data) - position > _LONGEST_CUT_CHUNK_HEADER:
        raise DamageError("the body has a bad chunk header")
    return bytes(body), False


def _inflate(data: bytes, limit: int, window_bits: int) -> Decoded:
    inflater = zlib_ng.decompressobj(window_bits)
    return inflater.decompress(data, limit + 1), inflater.eof


def _gunzip(data: bytes, limit: int) -> Decoded:
    """Servers that flush a page in parts send a member for each. Other trailing data is ignored."""
    body, position = bytearray(), 0
    while position == 0 or data.startswith(_GZIP_START, position):
        inflater = zlib_ng.decompressobj(_GZIP_OR_ZLIB)
        while not inflater.eof:
            packed = data[position : position + _PACKED_BYTES]
            if not packed or len(body) > limit:
                return bytes(body), False
            body += inflater.decompress(packed, limit + 1 - len(body))
            position += len(packed) - len(inflater.unused_data)
    return bytes(body), True


def _decompress_with_arrow(data: bytes, limit: int, codec: str, known_cut: bool) -> Decoded:
    stream = pa.CompressedInputStream(pa.BufferReader(data), codec)
    body = bytearray()
    try:
        while len(body) <= limit and (piece := stream.read(_PIECE_BYTES)):
            body += piece
    except OSError:
        if not (known_cut and body):
            raise
        return bytes(body), False
    return bytes(body), True


def _undo(coding: str, data: bytes, limit: int, known_cut: bool) -> Decoded:
    if coding == "chunked":
        return _dechunk(data)
    if coding in _ARROW_CODECS:
        return _decompress_with_arrow(data, limit, _ARROW_CODECS[coding], known_cut)
    if coding in ("gzip", "x-gzip"):
        return _gunzip(data, limit)
    if coding == "deflate":  # servers send it with and without zlib's wrapper
        wrapped = data[0] & 0x0F == zlib_ng.DEFLATED and int.from_bytes(data[:2], "big") % 31 == 0
        return _inflate(data, limit, zlib_ng.MAX_WBITS if wrapped else -zlib_ng.MAX_WBITS)
    if coding in ("compress", "x-compress", "dcb", "dcz"):
        raise LimitError(f"the content coding {coding} is not supported")
    return data, True  # browsers too ignore `identity`, `none`, `utf-8` and the like


def decode_body(data: bytes, codings: list[str], limit: int, known_cut: bool) -> Decoded:
    """`codings` are in the order in which the server applied them."""
    whole = not known_cut
    for coding in reversed(codings):
        if not data:
            break
        try:
            data, ended = _undo(coding, data, limit, not whole)
        except (zlib_ng.error, OSError) as error:
            if _MARKUP.match(data):  # the crawler decoded the body and kept the header
                continue
            raise DamageError(f"the body is not valid {coding}: {error}") from None
        if len(data) > limit:
            raise too_large(limit)
        whole = whole and ended
    return data, whole
