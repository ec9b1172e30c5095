"""Encodes the new text of an edit, for a document that is not in UTF-8."""

# Python's codec for these reads more than other programs do, so a narrower one writes them.
_NARROWER_CODECS = {"GBK": "gbk", "ISO-2022-JP": "iso2022_jp"}
_COVER_UNICODE = ("UTF-16BE", "UTF-16LE", "gb18030")


def _is_lacking(character: str, encoding: str, codec: str) -> bool:
    if encoding == "ISO-2022-JP" and character in "\x0e\x0f\x1b":
        return True
    # Vendors disagree on private use. A codec may also write a look-alike, as \ for the yen sign.
    return (
        "\ue000" <= character <= "\uf8ff"
        or character.encode(codec, "ignore").decode(codec, "replace") != character
    )


def encode(text: str, encoding: str, codec: str | None) -> tuple[bytes, int]:
    """The bytes, with references for the characters that the encoding lacks, and their number."""
    codec = _NARROWER_CODECS.get(encoding, codec or "ascii")
    if encoding in _COVER_UNICODE:
        return text.encode(codec), 0
    references = {ord(c): f"&#{ord(c)};" for c in set(text) if _is_lacking(c, encoding, codec)}
    return text.translate(references).encode(codec), len(references)
