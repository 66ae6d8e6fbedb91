"""Turns a cell into a value of its column's type."""

import base64
import json
import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from deskhand.core.scalars import MAX_TEXT
from deskhand.files.tables.dates import iso_moment
from deskhand.files.tables.grid import Cell, as_text
from deskhand.files.tables.readings import is_gap, reading_of
from deskhand.files.tables.verdicts import Column

EXPECTED = {
    "string": f"text of at most {MAX_TEXT:,} characters, without NUL",
    "integer": "a whole number that fits 64 bits",
    "decimal": "a number",
    "boolean": "true or false",
    "date": "a date without a time",
    "datetime": "a date or a time of a day",
    "json": "JSON",
    "binary": "base64 text",
}
_PLAIN_WHOLE = re.compile(r"-?\d{1,18}", re.ASCII)
_PLAIN_DECIMALS = {
    "point": re.compile(r"-?\d{1,30}(?:\.\d{1,30})?", re.ASCII),
    "comma": re.compile(r"-?\d{1,30}(?:,\d{1,30})?", re.ASCII),
}
_COMPACT_DAY = re.compile(r"(19|20)\d{6}")
_BOOLEANS = {
    **dict.fromkeys("true t yes y 1".split(), True),
    **dict.fromkeys("false f no n 0".split(), False),
}


def typed(cell: Cell, column: Column) -> Any:
    """Raises ValueError for a cell that is not of the column's type."""
    try:
        return None if cell is None else _READERS[column.type](cell, column.convention)
    except (ValueError, KeyError, RecursionError):
        if is_gap(cell):
            return None
        raise ValueError from None


def _string(cell: Cell, _: str) -> str:
    text = as_text(cell)
    if len(text) > MAX_TEXT or "\0" in text or isinstance(cell, bytes):
        raise ValueError
    return text


def _decimal(cell: Cell, convention: str) -> Decimal:
    if isinstance(cell, Decimal):
        return cell
    if isinstance(cell, str) and _PLAIN_DECIMALS[convention].fullmatch(cell):
        return Decimal(cell.replace(",", "."))
    number: Decimal = reading_of(cell, surely_a_number=True).values[convention]
    return number


def _integer(cell: Cell, convention: str) -> int:
    if isinstance(cell, str) and _PLAIN_WHOLE.fullmatch(cell):
        return int(cell)
    if cell in ("true", "false", "TRUE", "FALSE", "True", "False"):
        return int(_boolean(cell, convention))
    number = _decimal(cell, convention)
    if not -(2**63) <= number < 2**63 or number != int(number):
        raise ValueError
    return int(number)


def _boolean(cell: Cell, _: str) -> bool:
    return _BOOLEANS[as_text(cell).lower()]


def _datetime(cell: Cell, convention: str) -> datetime:
    if isinstance(cell, str | Decimal) and _COMPACT_DAY.fullmatch(str(cell)):
        return datetime.fromisoformat(str(cell))
    moment = iso_moment(cell) or reading_of(cell, order=convention).values[convention]
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _date(cell: Cell, convention: str) -> date:
    moment = _datetime(cell, convention)
    if moment.time() != time():
        raise ValueError
    return moment.date()


def _json(cell: Cell, _: str) -> str:
    json.loads(text := as_text(cell))
    return text


def _binary(cell: Cell, _: str) -> bytes:
    return cell if isinstance(cell, bytes) else base64.b64decode(as_text(cell), validate=True)


_READERS: dict[str, Callable[[Cell, str], Any]] = {
    "string": _string,
    "integer": _integer,
    "decimal": _decimal,
    "boolean": _boolean,
    "date": _date,
    "datetime": _datetime,
    "json": _json,
    "binary": _binary,
}
