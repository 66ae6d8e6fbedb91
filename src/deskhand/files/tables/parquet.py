"""Parquet, whose columns declare their own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.core.errors import InputError, shortened
from deskhand.core.values import to_text
from deskhand.files.tables.grid import Cell, Grid, Nested, Row
from deskhand.files.tables.options import ReadOptions, Remedies

if TYPE_CHECKING:
    import polars as pl

MAX_ROWS = 100_000_000
MAX_TEXT_BYTES_AT_ONCE = 500_000_000
_ROWS_AT_ONCE = 50_000


def parquet_grid(path: Path, options: ReadOptions, remedies: Remedies) -> Grid:
    import polars as pl

    with _naming_damage(path):
        frame = pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
        schema, count = frame.collect_schema(), frame.select(pl.len()).collect().item()
    if count > MAX_ROWS:
        raise InputError(f"{path.name} has {count:,} rows, and the limit is {MAX_ROWS:,}.")

    def rows() -> Iterator[Row]:
        for start in range(0, count, _ROWS_AT_ONCE):
            with _naming_damage(path):
                batch = frame.slice(start, _ROWS_AT_ONCE).collect()
                _refuse_much_text(path, batch)
                columns = list(map(_cells, batch))
            yield from enumerate(map(list, zip(*columns, strict=True)), start + 1)

    types = {name: _type_of(stored) for name, stored in schema.items()}
    # These are integers or decimals, as their size decides.
    types = {
        name: each for name, each in types.items() if schema[name] not in (pl.UInt64, pl.Int128)
    }
    return Grid(path.name, rows, "row", names=list(schema), types=types)


def _refuse_much_text(path: Path, batch: "pl.DataFrame") -> None:
    """The file and Polars keep a repeated text once, and Python makes a copy for each cell."""
    if sum(map(_bytes_of_text, batch)) > MAX_TEXT_BYTES_AT_ONCE:
        raise InputError(
            f"{path.name} has over {MAX_TEXT_BYTES_AT_ONCE:,} bytes of text in "
            f"{_ROWS_AT_ONCE:,} rows. Split it."
        )


def _bytes_of_text(column: "pl.Series") -> int:
    import polars as pl

    match column.dtype:
        case pl.List() | pl.Array():
            return _bytes_of_text(column.explode())
        case pl.Struct():
            return sum(map(_bytes_of_text, column.struct.unnest()))
        case pl.String():
            sizes = column.str.len_bytes()
        case pl.Categorical() | pl.Enum():
            sizes = column.cat.len_bytes()
        case pl.Binary():
            sizes = column.bin.size()
        case _:
            return 0
    return int(sizes.cast(pl.Int64).sum())


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    import polars as pl

    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError) as error:
        cause = shortened(Exception(str(error).partition("\n")[0]), 120)
        raise InputError(f"{path.name} is damaged, cut short or not Parquet: {cause}.") from None


def _type_of(stored: "pl.DataType") -> str:
    import polars as pl

    if stored.is_numeric():
        return "integer" if stored.is_integer() else "decimal"
    if stored.is_nested():
        return "json"
    named = {pl.Boolean: "boolean", pl.Date: "date", pl.Datetime: "datetime", pl.Binary: "binary"}
    return next((name for kind, name in named.items() if stored == kind), "string")


def _cells(column: "pl.Series") -> list[Cell]:
    if column.dtype.is_numeric():
        # Through text, a 32-bit 0.1 stays 0.1.
        written = column.cast(str).to_list()
        return [None if each in (None, "NaN") else Decimal(each) for each in written]
    return list(map(_cell, column.to_list()))


def _cell(value: Any) -> Cell:
    if value is None or isinstance(value, str | date | bytes):
        return value
    return Nested(to_text(value)) if isinstance(value, list | dict) else str(value).lower()
