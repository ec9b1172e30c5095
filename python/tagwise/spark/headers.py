"""Reads HTTP fields, and repeated ones in particular, as the Fetch standard says.

Each function takes the values of all fields of one name, joined by commas.
"""

import re

_TOKEN = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"
_QUOTED = r'"((?:[^"\\]|\\.?)*)"?'
_VALUE = re.compile(rf'(?:[^",]|{_QUOTED})+', re.S)
# Beyond the standard, a space may stand for the semicolon before a charset.
_ESSENCE = re.compile(rf"[ \t]*({_TOKEN}/{_TOKEN})[ \t]*(?=;|\Z|(?<=[ \t])charset=)", re.I)
_PARAMETER = re.compile(rf";?[ \t]*([^;=]*)(?:=(?:{_QUOTED}[^;]*|([^;]*)))?", re.S)
_DIGITS = re.compile(r"[0-9]{1,18}")


def _charset(parameters: str) -> str | None:
    for name, quoted, plain in _PARAMETER.findall(parameters):
        if name.lower() == "charset" and (value := quoted.replace("\\", "") or plain.strip(" \t")):
            return str(value).lower()
    return None


def type_and_charset(content_type: str) -> tuple[str | None, str | None]:
    """The last valid type. Without a charset, it keeps that of the same type just before it.

    Not by email.message, which raises TypeError on parameters such as `a*; a*0`.
    """
    essence = charset = first_charset = None
    for value in _VALUE.finditer(content_type):
        if not (found := _ESSENCE.match(value[0])) or found[1] == "*/*":
            continue
        own = _charset(value[0][found.end() :])
        if found[1].lower() != essence:
            essence, first_charset = found[1].lower(), own
        charset = own or first_charset
    return essence, charset


def length(content_length: str) -> int | None:
    """None unless all its values are the same number."""
    first, *others = (value.strip(" \t") for value in content_length.split(","))
    return int(first) if _DIGITS.fullmatch(first) and set(others) <= {first} else None
