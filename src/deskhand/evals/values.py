"""The values in a case: some are worked out first, and some match more than one thing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any
from unicodedata import normalize

from deskhand.core.clipping import clipped
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.values import plain, to_text

SQL, FILE, EARLIER, EXACTLY = "$sql", "$file", "$earlier", "$exactly"
ANY, CONTAINS = "$any", "$contains"
TO_GIVE = (SQL, FILE, EARLIER, EXACTLY)
TO_MATCH = (SQL, ANY, CONTAINS, EXACTLY)

_LONGEST_SHOWN = 200


@dataclass(frozen=True)
class Containing:
    """Any text with this phrase, in any case. With no phrase, any value but null."""

    phrase: str | None = None


@dataclass(frozen=True)
class Resolver:
    value_of: Callable[[str], Any]
    """The one value that a query gives."""
    earlier: Callable[[str], Any]
    """A field of an earlier turn's output."""
    folder: Path

    def resolved(self, raw: Any, allowed: tuple[str, ...]) -> Any:
        if isinstance(raw, list):
            return [self.resolved(each, allowed) for each in raw]
        if not isinstance(raw, dict):
            return raw
        if not _is_special(raw):
            return {key: self.resolved(each, allowed) for key, each in raw.items()}
        [(key, value)] = raw.items()
        if key not in allowed:
            raise DefinitionError(f"'{key}' cannot be used here.{suggestion(key, allowed)}")
        if look_up := {SQL: self.value_of, EARLIER: self.earlier, FILE: self.file}.get(key):
            return look_up(str(value))
        return value if key == EXACTLY else Containing(str(value) if key == CONTAINS else None)

    def file(self, name: str) -> Path:
        if not (path := self.folder / name).is_file():
            raise DefinitionError(f"There is no file {name} beside this one.")
        return path


def literal(value: Any) -> Any:
    """A value as a case must spell it, so that no part of it is taken for a query or a file."""
    if isinstance(value, list):
        return [literal(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {EXACTLY: value} if _is_special(value) else {k: literal(v) for k, v in value.items()}


def fits(wanted: Any, found: Any) -> bool:
    """An object may have more keys than are wanted."""
    if isinstance(wanted, Containing):
        return found is not None and has(str(found), wanted.phrase or "")
    if isinstance(wanted, Mapping):
        return isinstance(found, Mapping) and not misfits(wanted, found)
    if isinstance(wanted, list):
        is_as_long = isinstance(found, list) and len(found) == len(wanted)
        return is_as_long and all(map(fits, wanted, found))
    return same_cell(wanted, found)


def misfits(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> list[str]:
    """The keys whose values do not fit. One that is absent counts as null."""
    return [key for key, value in wanted.items() if not fits(value, found.get(key))]


def same_cell(first: Any, second: Any) -> bool:
    """YAML reads 12 as a number also where text is meant, and SQLite keeps true as 1."""
    if isinstance(first, str) and isinstance(second, str):
        return first == second or moment_or_text(first) == moment_or_text(second)
    number = number_in(first)
    return bool(first == second) or (number is not None and number == number_in(second))


def number_in(value: Any) -> Decimal | None:
    try:
        number = Decimal(int(value) if isinstance(value, bool) else str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def moment_or_text(text: str) -> str:
    """One spelling for a date with a time, and for an accented letter."""
    if len(text) > 10 and text[4] == text[7] == "-":
        try:
            return datetime.fromisoformat(text).isoformat()
        except ValueError:
            pass
    return normalize("NFC", text)


def has(text: str, phrase: str) -> bool:
    whole, part = (" ".join(normalize("NFC", each).casefold().split()) for each in (text, phrase))
    return part in whole


def shown(value: Any) -> str:
    return clipped(to_text(_as_written(value)), _LONGEST_SHOWN)


def _as_written(value: Any) -> Any:
    if isinstance(value, Containing):
        return {ANY: True} if value.phrase is None else {CONTAINS: value.phrase}
    if isinstance(value, Mapping):
        return {key: _as_written(each) for key, each in value.items()}
    return [*map(_as_written, value)] if isinstance(value, list) else plain(value)


def _is_special(value: Mapping[str, Any]) -> bool:
    return len(value) == 1 and next(iter(value)).startswith("$")
