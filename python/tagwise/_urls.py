"""Makes a page's links absolute.

urljoin() takes several times as long as all else that is done for a link. So it is given only the
part that depends on the base, such as `../../`, which many links of a page have in common.
"""

import re
from functools import cache, partial
from urllib.parse import urljoin, urlsplit

_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_TABS_AND_NEWLINES = dict.fromkeys(b"\t\n\r")
_SCHEME = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE | re.ASCII)
_QUERY_OR_FRAGMENT = re.compile(r"[?#]|\Z")
_PLAIN_ABSOLUTE = re.compile(r"https?://[a-zA-Z0-9.:-]+(?:[/?#]|\Z)")
_START_OF_PATH = re.compile(r"//[^/?#]+/|/(?![/.])|(?:\.\.?/)+(?![/.])|(?=[\w%-][^:/]*(?:/|\Z))")


def _join(base: str, reference: str) -> str | None:
    try:
        url = urljoin(base, reference)
        return url if urlsplit(url).scheme else None
    except ValueError:
        return None


class Resolver:
    """Resolves links against one base."""

    def __init__(self, base: str) -> None:
        self._document = base.partition("#")[0]
        self._join = cache(partial(_join, self._document))

    def resolve(self, href: str) -> str | None:
        """The absolute URL, or None if `href` is not a URL."""
        href = href.strip(_CONTROLS_AND_SPACE)
        if "\n" in href or "\t" in href or "\r" in href:
            href = href.translate(_TABS_AND_NEWLINES)
        if "\\" not in href and "/." not in href.lstrip("./"):
            if _PLAIN_ABSOLUTE.match(href):
                return href
            if start := _START_OF_PATH.match(href):
                folder = self._join(start[0] or "./")
                return folder and folder + href[start.end() :]
        return self._resolve_any(href)

    def _resolve_any(self, href: str) -> str | None:
        if not href or href[0] == "#":
            return self._document + href if self._join("") else None
        if scheme := _SCHEME.match(href):
            return scheme[0].lower() + href[scheme.end() :]
        path = _QUERY_OR_FRAGMENT.split(href, maxsplit=1)[0]
        url = self._join(path.replace("\\", "/"))
        return url and url.partition("?")[0] + href[len(path) :]


def resolver_for(url: str, base_href: str | None) -> Resolver:
    """As in the standard, a `base` that is no URL, or is `data:` or `javascript:`, is ignored."""
    own = Resolver(url)
    base = None if base_href is None else own.resolve(base_href)
    return Resolver(base) if base and not base.startswith(("data:", "javascript:")) else own
