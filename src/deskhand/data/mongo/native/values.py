"""Fills a pipeline's templates. What comes out is only ever put where MongoDB reads a value."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import tzinfo
from decimal import Decimal
from typing import Any, TypeVar
from uuid import UUID

from bson import ObjectId
from bson.errors import InvalidId

from deskhand.core.errors import InputError, QueryError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.scope import ABSENT, Scope, is_attribute
from deskhand.core.templates import fill, placeholders, written_in
from deskhand.data.mongo.collection import Field
from deskhand.data.mongo.native.allowed import malformed
from deskhand.data.mongo.values import decimal128, moment, to_bson

_TYPED = ("$oid", "$date", "$numberDecimal", "$numberDouble", "$uuid")

T = TypeVar("T")


@dataclass(frozen=True)
class Values:
    scope: Scope
    zone: tzinfo
    rehearsing: bool = False
    """For `check`, where neither an input nor an attribute has a value."""

    def of(self, template: Any, like: Field | None = None) -> Any:
        """An input that is left out gives null."""
        if is_typed(template):
            [(marker, inner)] = template.items()
            return self._typed(marker, self._filled(inner))
        if isinstance(template, Mapping):
            inner = like.inner if like else {}
            return {_key(name): self.of(part, inner.get(name)) for name, part in template.items()}
        if isinstance(template, list | tuple):
            return [self.of(part, like.entry if like else None) for part in template]
        return to_bson(self._filled(template), self.zone, like)

    def pattern(self, template: Any) -> str | None:
        """A regular expression, in which a value matches only itself."""
        if not isinstance(template, str):
            raise malformed("A regular expression", "text")
        found = {path: self._filled(f"${{{path}}}") for path in placeholders(template)}
        if None in found.values():
            return None
        texts = {path: written_in(f"${{{path}}}", found) for path in found}
        return written_in(template, {path: re.escape(text) for path, text in texts.items()})

    def count(self, template: Any, what: str) -> int | None:
        value = self._filled(template)
        if value is not None and (type(value) is not int or not 0 <= value < 2**53):
            kind = InputError if placeholders(template) else QueryError
            raise kind(f"{what} takes a whole number from 0 up, not {shortened(value)}.")
        return value

    def is_left_out(self, template: Any) -> bool:
        paths = [
            each for each in placeholders(template) if self.rehearsing or not is_attribute(each)
        ]
        return any(self.scope.get(path) in (ABSENT, None) for path in paths)

    def lacks_attribute(self, template: Any) -> bool:
        paths = [] if self.rehearsing else filter(is_attribute, placeholders(template))
        return any(self.scope.get(path) in (ABSENT, None) for path in paths)

    def _filled(self, template: Any) -> Any:
        if self.rehearsing and any(map(is_attribute, placeholders(template))):
            return None
        return None if (value := fill(template, self.scope)) is ABSENT else value

    def _typed(self, marker: str, value: Any) -> Any:
        readers: dict[str, Callable[[], Any]] = {
            "$oid": lambda: ObjectId(str(value)),
            "$date": lambda: moment(SCALARS["datetime"].read(value), self.zone),
            "$numberDecimal": lambda: decimal128(Decimal(SCALARS["decimal"].read(value))),
            "$numberDouble": lambda: float(SCALARS["decimal"].read(value)),
            "$uuid": lambda: UUID(str(value)),
        }
        if isinstance(value, list):
            return [self._typed(marker, each) for each in value]
        try:
            return None if value is None else readers[marker]()
        except (ValueError, InvalidId):
            raise InputError(f"{shortened(value)} is not a valid {marker}.") from None


def is_typed(template: Any) -> bool:
    """Whether it is a value in Extended JSON, such as `{$oid: ...}`."""
    return isinstance(template, Mapping) and len(template) == 1 and next(iter(template)) in _TYPED


def fixed(part: T, what: str = "A field's name") -> T:
    """A part of a pipeline that only its author may choose."""
    if isinstance(part, Mapping):
        for name, inner in part.items():
            fixed([name, inner], what)
    elif isinstance(part, list | tuple):
        for inner in part:
            fixed(inner, what)
    elif placeholders(part):
        raise QueryError(f"{what} cannot come from a value, as in {shortened(part)}.")
    return part


def _key(name: Any) -> str:
    if str(fixed(name)).startswith("$"):
        raise QueryError(f"{shortened(name)} cannot stand within a value.", code="sql_refused")
    return str(name)
