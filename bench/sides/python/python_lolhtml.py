# mypy: disable-error-code="import-not-found, import-untyped"
from typing import Any

import lolhtml

from . import Page


class _Nofollow:
    def element(self, link: Any) -> None:
        link.set_attribute("rel", "nofollow")


def rewrite(page: Page) -> bytes:
    pieces: list[bytes] = []
    rewriter = lolhtml.HTMLRewriter(pieces.append)
    rewriter.on("a[href]", _Nofollow())
    rewriter.write(page.encode() if isinstance(page, str) else page)
    rewriter.end()
    return b"".join(pieces)
