"""JSON whose numbers keep every digit, on the way in and on the way out."""

import json
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from deskhand.core.errors import InputError

_MOST_ZEROS = 100


def exact(value: Any) -> Any:
    """A JSON value in which each fraction is a Decimal."""
    if isinstance(value, Mapping):
        return {key: exact(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [exact(each) for each in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return Decimal(repr(value)) if isinstance(value, float) else value


def as_json(value: Any) -> str:
    """The standard library can write a Decimal only as text, or rounded."""
    if isinstance(value, Mapping):
        pairs = (f"{as_json(str(key))}:{as_json(each)}" for key, each in value.items())
        return f"{{{','.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(as_json, value))}]"
    if not isinstance(value := exact(value), Decimal):
        return json.dumps(value, ensure_ascii=False)
    if not value.is_finite():
        raise InputError(f"{value} is no number that JSON can carry.")
    return format(value, "f") if abs(value.adjusted()) < _MOST_ZEROS else str(value)


def as_text(value: Any) -> str:
    """Like `as_json`, and text has no quotes."""
    return value if isinstance(value := exact(value), str) else as_json(value)
