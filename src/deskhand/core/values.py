"""Values as results and the journal carry them: strictly valid JSON, with every digit kept."""

import base64
import dataclasses
import json
import math
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel

from deskhand.core.errors import InputError, shortened

Json = dict[str, Any]

MAX_DEPTH = 64
_EXACT_INTEGERS = 2**53
_PLAIN_ALREADY = (str, int, bool, type(None))


def plain(value: Any) -> Any:
    """The JSON form of a value from a database, a definition or a Python function."""
    if type(value) in _PLAIN_ALREADY:
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in value]
    if isinstance(value, BaseModel):
        return plain(value.model_dump())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return plain(dataclasses.asdict(value))
    return _plain_scalar(value.value if isinstance(value, Enum) else value)


def _plain_scalar(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(Decimal(value))
    if isinstance(value, Decimal):
        return _plain_decimal(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray | memoryview):
        return base64.b64encode(value).decode("ascii")
    return str(value)


def _plain_decimal(value: Decimal) -> int | float | str:
    if not value.is_finite():
        return str(value)
    if Decimal(repr(float(value))) != value or abs(value) > _EXACT_INTEGERS:
        return format(value, "f") if abs(value.adjusted()) < 1000 else str(value)
    return int(value) if int(value.as_tuple().exponent) >= 0 else float(value)


def to_text(value: Any) -> str:
    """One line of JSON."""
    return json.dumps(plain(value), ensure_ascii=False, allow_nan=False)


def from_text(text: str, what: str) -> Any:
    """Read JSON that a person or a model wrote, without rounding its numbers."""
    try:
        value = json.loads(
            text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_object
        )
    except RecursionError:
        raise _too_deep(what) from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1:,}"
        raise InputError(f"{what} is not valid JSON: {cause}.") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"{what} holds a number that is too large.") from None
    refuse_deep(value, what)
    return value


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise InputError(f"{shortened(key)} is given twice, with different values.")
    return found


def refuse_deep(value: Any, what: str, room: int = MAX_DEPTH) -> None:
    if isinstance(value, Mapping | list | tuple):
        if room == 0:
            raise _too_deep(what)
        for item in value.values() if isinstance(value, Mapping) else value:
            refuse_deep(item, what, room - 1)


def _too_deep(what: str) -> InputError:
    return InputError(f"{what} is nested more than {MAX_DEPTH} levels deep.")
