"""ParseError. The C module makes its instances, and sets their fields by name."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ParseError:
    """A mistake in the markup that a browser forgives. It is data, and is never raised.

    `code` is its name. `line` and `column` are from 1, and the column counts code points.

    >>> tagwise.parse_fragment('<p id=a id=b>').errors[0].to_string()
    '1:11: duplicate-attribute'
    """

    __module__ = "tagwise"  # pickles name it there

    code: str
    line: int
    column: int

    def to_string(self) -> str:
        """The line, column and code, the same as its str()."""
        return f"{self.line}:{self.column}: {self.code}"

    __str__ = to_string

    def __repr__(self) -> str:
        return f"ParseError({self.code!r}, {self.line}, {self.column})"
