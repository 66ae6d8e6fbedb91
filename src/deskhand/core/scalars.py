"""The built-in types, and how a value from outside is read as one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from deskhand.core.values import Json

MAX_TEXT = 1_000_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Scalar:
    read: Callable[[Any], Any]
    """Returns the typed value, or raises ValueError."""
    expected: str
    schema: Json


def _string(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        raise ValueError
    text = str(value)
    if len(text) > MAX_TEXT or UNSTORABLE.search(text):
        raise ValueError
    return text


def _decimal(value: Any) -> Decimal:
    text = _string(value).strip()
    if len(text) > 200 or not _NUMBER.fullmatch(text):
        raise ValueError
    return Decimal(text)


def _integer(value: Any) -> int:
    number = _decimal(value)
    if not -(2**63) <= number < 2**63 or number != number.to_integral_value():
        raise ValueError
    return int(number)


def _boolean(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise ValueError
    return _BOOLEANS[word]


def _datetime(value: Any) -> datetime:
    text = str(value).strip()
    if not ISO_DAY.match(text):
        raise ValueError
    return datetime.fromisoformat(text)


def _date(value: Any) -> date:
    moment = _datetime(value)
    if moment.time() != time():
        raise ValueError
    return moment.date()


SCALARS = {
    "string": Scalar(
        _string, f"text of at most {MAX_TEXT:,} characters, without NUL", {"type": "string"}
    ),
    "integer": Scalar(_integer, "a whole number that fits 64 bits", {"type": "integer"}),
    "decimal": Scalar(_decimal, "a number such as 1234.5", {"type": "number"}),
    "boolean": Scalar(_boolean, "true or false", {"type": "boolean"}),
    "date": Scalar(_date, "a date as YYYY-MM-DD", {"type": "string", "format": "date"}),
    "datetime": Scalar(
        _datetime, "a time as YYYY-MM-DDTHH:MM:SS", {"type": "string", "format": "date-time"}
    ),
}
