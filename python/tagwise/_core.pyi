from typing import Protocol, TypeAlias, final, type_check_only

from typing_extensions import Buffer

@type_check_only
class _Readable(Protocol):
    def read(self, size: int = ..., /) -> str | bytes: ...

_Source: TypeAlias = str | Buffer | _Readable

__version__: str
KERNEL: str

class Error(ValueError): ...
class LimitError(Error): ...

class SelectorError(Error):
    offset: int

@final
class Selector:
    def __new__(cls, text: str) -> Selector: ...
    @property
    def text(self) -> str: ...

class Node: ...

@final
class Document(Node): ...

def parse(
    source: _Source,
    *,
    encoding: str | None = None,
    scripting: bool = False,
    max_input_bytes: int | None = None,
    max_depth: int | None = None,
    max_copied_nodes: int | None = None,
) -> Document: ...
def parse_fragment(
    source: _Source,
    context: str = "body",
    *,
    encoding: str | None = None,
    scripting: bool = False,
    max_input_bytes: int | None = None,
    max_depth: int | None = None,
    max_copied_nodes: int | None = None,
) -> Document: ...

# The jobs.

@final
class _EventReader:
    rawdata: str
    lineno: int
    offset: int
    lasttag: str | None
    cdata_elem: str | None
    starttag_text: str | None
    is_escapable: bool
    def feed(self, parser: object, data: str, /) -> None: ...
    def close(self, parser: object, /) -> None: ...
    def getpos(self) -> tuple[int, int]: ...
    @staticmethod
    def note_defaults(base_class: type, /) -> None: ...

def _fill_soup(soup: object, document: Document, recipe: object, /) -> None: ...
