"""Where Chromium's tree is known to differ from ours. docs/conformance.md gives the reasons."""

import re
from dataclasses import dataclass


@dataclass
class KnownDifference:
    name: str
    shape: str  # a pattern that is found in every minimal input
    cause: str  # a pattern whose removal from any input ends the difference

    def explains(self, minimal: str) -> bool:
        return re.search(self.shape, minimal, re.IGNORECASE | re.DOTALL) is not None

    def remove_from(self, text: str) -> str:
        return re.sub(self.cause, "", text, flags=re.IGNORECASE)


KNOWN_DIFFERENCES = [
    KnownDifference("NUL in a processing instruction", r"<\?\w+\s[^>]*\0", r"\0"),
    KnownDifference("NUL after <", r"<\0", r"(?<=<)\0+"),
    KnownDifference("NUL before the body or in a column group", r"^\0|<col(group)?>\0", r"\0"),
    KnownDifference("white space as a reference, first", r"^&#1[03];", r"&#1[03];"),
    KnownDifference("button in button", r"<button>.*<button>.*</button>.*</button>", r"</button>"),
    KnownDifference("U+FFFD before frameset", r"&#0;?<frameset>", r"&#0;"),
    KnownDifference(
        "white space after the body", r"</(html|body)>(\s|&#1[03];?)$", r"</(html|body)>"
    ),
    KnownDifference("search is special", r"<search", r"<search[^>]*>"),
    KnownDifference("head in noscript", r"<noscript><head>", r"<head\b[^>]*>"),
    KnownDifference(
        "head elements first in a template",
        r"<template><(base|basefont|bgsound|noframes|title)>",
        r"<(base|basefont|bgsound|noframes|title)\b[^>]*>",
    ),
    KnownDifference("details that share a name", r"<details[^>]*name.*<details", r"<details[^>]*>"),
    KnownDifference("end of a form", r"<(template|form)>.*<form>.*</form>", r"</form>"),
    KnownDifference(
        "end tags with capitals in SVG",
        r"<(svg|math)>.*</(foreignObject|linearGradient)>",
        r"</(foreignObject|linearGradient)>",
    ),
    KnownDifference(
        "an option in misnested formatting",
        r"<(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)>"
        r"(?=.*<selectedcontent>).*<option>.*</?\1>",
        r"<selectedcontent[^>]*>",
    ),
]
