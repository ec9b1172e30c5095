"""XPath's re:test(), as EXSLT defines it, on Python's regular expressions."""

import re


def test(text: str, pattern: str, flags: str) -> bool:
    try:
        return re.search(pattern, text, re.IGNORECASE if "i" in flags else 0) is not None
    except re.error as error:
        raise ValueError(f"bad regular expression: {error}") from None
