"""The parts of Table that are built on its rows, or on other Python libraries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from tagwise._core import Table, _numbers

if TYPE_CHECKING:
    from pandas import DataFrame  # type: ignore[import-untyped, import-not-found, unused-ignore]


def describe(table: Table) -> str:
    name = table.caption or table.title
    name = name if len(name) <= 40 else name[:37] + "..."
    label = f"{table.index} {name!r}" if name else table.index
    return f"<Table {label}, {table.row_count} x {table.column_count}, line {table.line}>"


def _body(table: Table) -> Iterable[Sequence[str]]:
    """The rows below the header, with a field for each key."""
    rows = table.rows[table.header_rows :]
    _, has_links = table._fields
    if table.links is None or not any(has_links):
        return rows
    places = [(column, grid) for column, more in enumerate(has_links) for grid in range(1 + more)]
    pairs = zip(rows, table.links[table.header_rows :], strict=True)
    return ([pair[grid][column] for column, grid in places] for pair in pairs)


def records(table: Table) -> list[dict[str, str]]:
    keys = table.keys
    return [dict(zip(keys, row, strict=True)) for row in _body(table)] if keys else []


def _point_is_in_doubt(values: tuple[str, ...]) -> bool:
    """A workbook shows 1.000 and 3.10 as written. As floats they may be other values."""
    parts = [value.lstrip("-").split(".") for value in values if "." in value]
    if all(len(whole) <= 3 and whole != "0" and len(rest) == 3 for whole, rest in parts):
        return True  # thousands, perhaps
    shortest = min(len(rest) for _, rest in parts)
    return any(len(rest) > shortest and rest[-1] == "0" for _, rest in parts)  # 3.9 and 3.10


def _typed(values: tuple[str, ...], decimal: str) -> tuple[Sequence[Any], str | None]:
    """A column's values and their dtype, by the rule that workbooks follow."""
    numbers = _numbers(values, decimal) or []
    kinds = set(map(type, numbers))
    if float in kinds:
        in_doubt = not decimal and _point_is_in_doubt(values)
        return (values, None) if in_doubt else (numbers, "float64")
    if int in kinds:
        return numbers, "int64" if len(kinds) == 1 else "Int64"
    return values, None


def to_pandas(table: Table, decimal: str | None, all_text: bool) -> DataFrame:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None, not {decimal!r}")
    try:
        from pandas import DataFrame, Series
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "to_pandas() needs pandas: pip install pandas", name=error.name
        ) from error

    keys = table.keys
    # Transposing with zip(*rows) would make an iterator for each row.
    body = list(_body(table))
    if not body or not keys:
        return DataFrame(columns=keys)
    is_link = [grid for more in table._fields[1] for grid in range(1 + more)]
    columns = {}
    for index, key in enumerate(keys):
        text = tuple([row[index] for row in body])
        values, dtype = (text, None) if all_text or is_link[index] else _typed(text, decimal or "")
        columns[key] = Series(values, dtype=dtype)
    return DataFrame(columns)
