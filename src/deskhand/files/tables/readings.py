"""What one cell could mean, before its column has decided."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from deskhand.files.tables.dates import ORDERS, read_moment
from deskhand.files.tables.grid import Cell, Nested
from deskhand.files.tables.numbers import MARKS, read_number

Kind = Literal["number", "moment", "boolean", "json", "gap", "text"]

_GAP = re.compile(
    r"|n/?a|n\.a\.|null|none|nan|nat|\\N|[$€£]? *[-\u2013\u2014]+"
    r"|#(?:N/A|NV|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    kind: Kind
    """A `gap` is a sign for no value, such as n/a, where the rest of its column is not text."""
    values: Mapping[str, Any] = {}
    """By convention: a decimal mark, or an order of day and month."""
    unit: str = ""
    has_short_year: bool = False


def reading_of(cell: Cell, *, surely_a_number: bool = False, order: str | None = None) -> Reading:
    if isinstance(cell, Decimal):
        return Reading("number", dict.fromkeys(MARKS, cell))
    if isinstance(cell, date):
        return Reading("moment", dict.fromkeys(ORDERS, cell))
    if not isinstance(cell, str) or isinstance(cell, Nested):
        return Reading("json" if isinstance(cell, Nested) else "text")
    if number := read_number(cell, surely=surely_a_number):
        return Reading("number", *number)
    if moment := read_moment(cell, order):
        return Reading("moment", moment[0], has_short_year=moment[1])
    if cell.lower() in ("true", "false"):
        return Reading("boolean")
    return Reading("gap" if is_gap(cell) else "text")


def is_gap(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_GAP.fullmatch(cell))
