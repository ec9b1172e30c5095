"""Makes Python's codecs go on after bytes that they refuse as a browser does.

After "replace", a codec resumes at another byte. The text that follows an unknown character then
comes out as the wrong characters, and a tag can be lost.
"""

import codecs

HANDLER = "tagwise.as_browsers_do"
_ESCAPE = 0x1B


def _refused_length(codec: str, data: bytes, reported: int) -> int:
    if codec.startswith("iso2022"):
        return 1 if data[0] == _ESCAPE else reported
    first, second, third = data.ljust(3)
    if codec == "euc_jp" and first == 0x8F and 0xA0 < second < 0xFF and third >= 0x80:
        return 3
    leads = first > 0xA0 or first in (0x8E, 0x8F) if codec == "euc_jp" else first > 0x80
    return 2 if leads and first < 0xFF and second >= 0x80 else 1  # ASCII is never lost


def _recover(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    codec, data, start, end = error.encoding, error.object, error.start, error.end
    if codec == "charmap":  # one byte a character, where 80 to 9F are controls if nothing else
        return chr(data[start]) if data[start] < 0xA0 else "\ufffd", end
    text = "\u20ac" if codec == "gb18030" and data[start] == 0x80 else "\ufffd"
    resume = start + _refused_length(codec, data[start : start + 3], end - start)
    if "incomplete" in error.reason:  # the input has ended, and an incremental decoder stops here
        return text + data[resume:end].decode(codec, HANDLER), end
    return text, resume


codecs.register_error(HANDLER, _recover)
