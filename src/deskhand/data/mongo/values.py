"""Values on their way to and from BSON, with every digit kept."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from decimal import Decimal, DecimalException
from typing import Any
from uuid import UUID

from bson import DBRef, Decimal128, Int64, ObjectId

from deskhand.core.errors import InputError, shortened
from deskhand.core.files import File
from deskhand.core.scalars import SCALARS
from deskhand.core.values import from_text
from deskhand.data.column_values import read_computed
from deskhand.data.mongo.collection import DEEPEST_FIELD, Field, Seen, is_a_name

_OBJECT_ID = re.compile(r"[0-9a-fA-F]{24}")
_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_ENTRIES_SAMPLED = 100
_BSON_TYPES: tuple[tuple[Any, str], ...] = (
    (type(None), "null"), (bool, "bool"), (Int64, "long"), (int, "int"), (float, "double"),
    (Decimal128, "decimal"), (str, "string"), (datetime, "date"), (ObjectId, "objectId"),
    (UUID, "uuid"), (bytes, "binData"), (Mapping, "object"), (list, "array"),
)  # fmt: skip


class IdText(str):
    """An ObjectId as a result shows it. If it is written again, it is an ObjectId again."""

    __slots__ = ()


def bson_type(value: Any) -> str:
    return next((name for kind, name in _BSON_TYPES if isinstance(value, kind)), "other")


def note(seen: Seen, value: Any, depth: int = 0) -> None:
    """Add what one document, or one value within it, shows."""
    if isinstance(value, list):
        for entry in value[:_ENTRIES_SAMPLED]:
            seen.entries.add(bson_type(entry))
            note(seen, entry, depth)
    elif isinstance(value, Mapping) and depth < DEEPEST_FIELD:
        for name, part in value.items():
            inner = seen.at(name)
            inner.stored.add(bson_type(part))
            note(inner, part, depth + 1)


def from_bson(value: Any, zone: tzinfo) -> Any:
    match value:
        case dict():
            return {name: from_bson(part, zone) for name, part in value.items()}
        case list():
            return [from_bson(part, zone) for part in value]
        case ObjectId():
            return IdText(value)
        case Decimal128():
            return value.to_decimal()
        case Int64():
            return int(value)
        case DBRef():
            return from_bson(dict(value.as_doc()), zone)
        case datetime() if value.tzinfo:
            with suppress(OverflowError):
                return value.astimezone(zone)
    return value


def to_bson(value: Any, zone: tzinfo, like: Field | None = None) -> Any:
    """As data, which no server can take for an operator. `like` is a field that holds such."""
    match value:
        case Mapping():
            inner = like.inner if like else {}
            return {_key(name): to_bson(v, zone, inner.get(name)) for name, v in value.items()}
        case list() | tuple():
            return [to_bson(part, zone, like.entry if like else None) for part in value]
        case File():
            return value.content
        case IdText():
            return str(value) if like and like.type == "string" else ObjectId(value)
        case str():
            return _text_as(value, like.stored, zone) if like else value
        case bool():
            return value
        case int() | float() | Decimal():
            return _number_as(value, like)
        case date():
            return value.isoformat() if like and like.type == "string" else moment(value, zone)
    return value


def for_field(value: Any, field: Field, zone: tzinfo) -> Any:
    """What a write stores. A value that does not fit the field's type is refused."""
    if value is None:
        return None
    if isinstance(value, str) and field.stored and field.stored <= {"object", "array"}:
        value = from_text(value, field.name)
    value = value if field.type == "json" else read_computed(field, value)
    if field.type == "date":
        value = moment(value, zone).astimezone(zone).date()
    elif field.type == "decimal" and isinstance(value, str):
        value = _read("decimal", value, field)
    elif field.type == "string" and isinstance(value, int | float | Decimal):
        value = format(Decimal(str(value)), "f") if not isinstance(value, bool) else str(value)
    stored = to_bson(value, zone, field)
    for name, expected in (("objectId", "an ObjectId of 24 hex digits"), ("uuid", "a UUID")):
        if field.stored == {name} and bson_type(stored) != name:
            raise _misfit(field, expected, value)
    return stored


def as_if_stored(shown: Any, field: Field, zone: tzinfo) -> Any:
    """A value from a result, with the types that JSON has taken from it."""
    try:
        return to_bson(shown, zone, field)
    except InputError:
        return shown


def moment(value: date, zone: tzinfo) -> datetime:
    """A day begins, and a time without a zone lies, in the source's time zone."""
    whole = value if isinstance(value, datetime) else datetime.combine(value, time())
    return whole if whole.tzinfo else whole.replace(tzinfo=zone)


def decimal128(number: Decimal | int) -> Decimal128:
    try:
        return Decimal128(Decimal(number))
    except DecimalException:
        raise InputError(
            f"MongoDB keeps 34 digits of a number, and {shortened(str(number))} has more. Round it."
        ) from None


def as_double(number: Decimal) -> float | None:
    """The double that is written with these digits, if there is one."""
    return float(number) if Decimal(repr(float(number))) == number else None


def readings(text: str, zone: tzinfo) -> dict[str, Any]:
    """What else some text may spell, by BSON type."""
    found: dict[str, Any] = {}
    if _OBJECT_ID.fullmatch(text):
        found["objectId"] = ObjectId(text)
    if _UUID.fullmatch(text):
        found["uuid"] = UUID(text)
    with suppress(ValueError):
        found["date"] = moment(SCALARS["datetime"].read(text), zone)
    return found


def _text_as(text: str, stored: frozenset[str], zone: tzinfo) -> Any:
    return readings(text, zone).get(next(iter(stored)), text) if len(stored) == 1 else text


def _number_as(number: int | float | Decimal, like: Field | None) -> Any:
    stored = like.stored if like else frozenset()
    exact = Decimal(repr(number)) if isinstance(number, float) else Decimal(number)
    if "decimal" in stored:
        return decimal128(exact)
    if isinstance(number, float):
        return number
    if "double" in stored and (double := as_double(exact)) is not None:
        return double
    is_whole = isinstance(number, int) or (like and like.type == "integer" and exact % 1 == 0)
    if is_whole and -(2**63) <= number < 2**63:
        return Int64(number) if "long" in stored else int(number)
    return decimal128(exact)


def _key(name: Any) -> str:
    if not isinstance(name, str) or not is_a_name(name):
        raise InputError(
            f"{shortened(name)} cannot be a key within a value: MongoDB would read a leading $ as "
            "an operator, and a dot as a path."
        )
    return name


def _read(type_name: str, text: str, field: Field) -> Any:
    try:
        return SCALARS[type_name].read(text)
    except ValueError:
        raise _misfit(field, SCALARS[type_name].expected, text) from None


def _misfit(field: Field, expected: str, value: Any) -> InputError:
    return InputError(
        f"{field.name} takes {expected}, not {shortened(value)}. Nothing was written."
    )
