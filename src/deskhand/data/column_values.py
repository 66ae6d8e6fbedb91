"""Reads a value that was given for a column, so that every database stores or refuses alike."""

import base64
import json
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum
from typing import Any

from deskhand.core.errors import InputError, QueryError, shortened
from deskhand.core.files import File
from deskhand.core.scalars import SCALARS
from deskhand.core.values import plain, to_text
from deskhand.data.shape import Column

_EXPECTED = {name: scalar.expected for name, scalar in SCALARS.items()} | {
    "json": "an object, a list or JSON text",
    "binary": "bytes, or base64 text",
}
_NOT_FINITE = ("Infinity", "-Infinity", "NaN")


def read_for(column: Column, value: Any) -> Any:
    """It accepts whatever a result shows for the column, such as ISO text for a date."""
    value = value.value if isinstance(value, Enum) else value
    try:
        is_kept = value is None or (column.type == "json" and column.keeps_types)
        return value if is_kept else _read(column, value)
    except ValueError:
        raise InputError(_misfit(column, value)) from None


def read_computed(column: Column, value: Any) -> Any:
    """What PostgreSQL would store of an expression's result, for a database that takes anything."""
    try:
        return None if value is None else _assigned(column, value)
    except ValueError:
        raise QueryError(_misfit(column, value)) from None


def _misfit(column: Column, value: Any) -> str:
    expected = _EXPECTED[column.type]
    return f"{column.name} takes {expected}, not {shortened(value)}. Nothing was written."


def _assigned(column: Column, value: Any) -> Any:
    match column.type, value:
        case "integer", float():
            # Past 15 digits a float is noise, which must not decide which way a half goes.
            number = Decimal(f"{value:.15g}" if abs(value) < 1e14 else value)
            return _read(column, number.to_integral_value(ROUND_HALF_UP))
        case "date" | "datetime", _:
            return SCALARS["datetime"].read(value)
        case "string" | "binary", _:
            return value
    return _read(column, value)


def _read(column: Column, value: Any) -> Any:
    match column.type, value:
        case "json", str():
            json.loads(value)
            return value
        case "json", _:
            return to_text(value)
        case _, File():
            return _content_for(column, value)
        case "binary", str():
            return base64.b64decode(value, validate=True)
        case "string", _:
            return _as_text(value)
        case "date" | "datetime", str():
            return SCALARS["datetime"].read(value)
        case "integer", bool():
            return int(value)
        case "integer" | "boolean", _:
            return SCALARS[column.type].read(value)
        # SQLite lets a number's field hold text, so the type's name alone is no proof.
        case "decimal", _ if column.scale is not None or column.floating:
            is_float = isinstance(value, float) or (column.floating and value in _NOT_FINITE)
            return float(value) if is_float else SCALARS["decimal"].read(value)
    return value


def _content_for(column: Column, file: File) -> bytes:
    if column.type != "binary":
        raise InputError(f"{column.name} is no binary field, so it cannot hold {file.name}.")
    return file.content


def _as_text(value: Any) -> Any:
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, date):
        return value
    return text if isinstance(text := plain(value), str) else to_text(value)
