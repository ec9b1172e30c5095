"""Takes an MHTML file apart for the core, which decides what the parts mean."""

from email import message_from_bytes
from email.message import Message
from typing import Any

Part = tuple[bytes, bytes, bytes, bytes]  # subtype, charset, location, body


def _as_written(value: object) -> bytes:
    return "".join(str(value or "").split()).encode("utf-8", "replace")


def _describe(part: Message, was_str: bool) -> Part:
    charset = part.get_content_charset()
    transfer = str(part["Content-Transfer-Encoding"]).strip().lower()
    if transfer != "none":  # get_payload() does not strip it
        part.replace_header("Content-Transfer-Encoding", transfer)
    if was_str and transfer not in ("base64", "quoted-printable"):
        charset = "utf-8"  # whoever made the str has decoded this part already
    body = part.get_payload(decode=True)
    return (
        _as_written(part.get_content_subtype()),
        _as_written(charset),
        _as_written(part["Content-Location"]),
        body if isinstance(body, bytes) else b"",
    )


def text_parts(data: bytes, was_str: bool) -> list[Part]:
    """The parts that may matter, in order. There are none if they are nested too deep to read."""
    try:
        return [
            _describe(part, was_str)
            for part in message_from_bytes(data).walk()
            if part.get_content_maintype() == "text"
            or part.get_content_type() == "application/xhtml+xml"
        ]
    except RecursionError:
        return []


def read_on(start: Any, file: Any) -> Any:
    """`start` and the rest of the file, as one str or bytes."""
    chunks = [start]
    while chunk := file.read(1 << 20):
        chunks.append(chunk)
    return start[:0].join(chunks)
