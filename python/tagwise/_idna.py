"""The URL parser's hook for domains that are not ASCII: ToASCII of UTS 46.

idna.encode() applies the stricter rules of IDNA 2008, which refuse emoji, underscores and some
hyphens that browsers accept. So we call the package's steps one by one, as the URL standard
chooses them. Python's own `idna` codec follows the rules of 2003, and turns ß into ss.
"""

from functools import lru_cache
from unicodedata import bidirectional

import idna  # type: ignore[import-not-found, unused-ignore]

_JOINERS = "\u200c\u200d"
_RIGHT_TO_LEFT = {"R", "AL", "AN"}


def _to_unicode(label: str) -> str:
    if not label.startswith("xn--"):
        return label
    decoded = label[4:].encode("ascii").decode("punycode")
    if decoded.isascii() or idna.uts46_remap(decoded, std3_rules=False) != decoded:
        raise ValueError(f"{label} is not the punycode of a valid label")
    return decoded


def _to_ascii(label: str, in_bidi_domain: bool) -> str:
    if label:
        idna.check_initial_combiner(label)
        if in_bidi_domain:
            idna.check_bidi(label, check_ltr=True)
    if not all(idna.valid_contextj(label, at) for at, c in enumerate(label) if c in _JOINERS):
        raise ValueError(f"{label} has a joiner where none belongs")
    return label if label.isascii() else "xn--" + label.encode("punycode").decode("ascii")


@lru_cache(256)
def domain_to_ascii(domain: str) -> str | None:
    """Gives None if `domain` is not valid."""
    try:
        mapped = idna.uts46_remap(domain, std3_rules=False)
        labels = [_to_unicode(label) for label in mapped.split(".")]
        is_bidi = any(bidirectional(c) in _RIGHT_TO_LEFT for label in labels for c in label)
        return ".".join(_to_ascii(label, is_bidi) for label in labels)
    except ValueError:  # the errors of idna and of the codecs are among these
        return None
