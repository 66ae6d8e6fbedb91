"""Checks a filter, and binds its values, each behind an operator that the author chose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json
from deskhand.data.mongo.collection import Field
from deskhand.data.mongo.native.allowed import CONNECTIVES, TESTS, insist_on, malformed
from deskhand.data.mongo.native.expressions import expression
from deskhand.data.mongo.native.values import Values, fixed, is_typed

NOTHING: Json = {"$expr": False}


@dataclass(frozen=True)
class Filters:
    """A test whose optional input was left out is dropped, as a line of a `retrieve` is."""

    values: Values
    field_at: Callable[[str], Field | None]

    def for_user(self, written: Any) -> Json:
        """An alternative that needs an attribute which the user lacks matches nothing."""
        if not isinstance(written, Mapping) or not self.values.lacks_attribute(written):
            return self.bound(written)
        alternatives = written.get("$or")
        rest = {key: part for key, part in written.items() if key != "$or"}
        if not isinstance(alternatives, list) or self.values.lacks_attribute(rest):
            return NOTHING
        able = [each for each in alternatives if not self.values.lacks_attribute(each)]
        kept = list(filter(None, map(self.bound, able)))
        return self.bound(rest) | {"$or": kept} if kept else NOTHING

    def bound(self, written: Any) -> Json:
        if not isinstance(written, Mapping):
            raise malformed("A filter", "an object of fields and their tests")
        entries = {str(fixed(key)): self._entry(str(key), part) for key, part in written.items()}
        return {key: entry for key, entry in entries.items() if entry is not None}

    def _entry(self, key: str, written: Any) -> Any:
        if key == "$expr":
            return expression(written, self.values)
        if not key.startswith("$"):
            return self._tests(written, key) or None
        insist_on(key, CONNECTIVES, "operator")
        if not isinstance(written, list | tuple) or not written:
            raise malformed(key, "a list of filters")
        parts = [(each, self.bound(each)) for each in written]
        return [bound for each, bound in parts if bound or not each] or None

    def _tests(self, written: Any, path: str) -> Json:
        tests = written if _holds_tests(written) else {"$eq": written}
        bound = {}
        for operator, operand in tests.items():
            insist_on(str(operator), TESTS, "operator")
            if operator in ("$not", "$elemMatch"):
                if (inner := self._within(operator, operand, path)) or not operand:
                    bound[operator] = inner
                continue
            value = self._operand(operator, operand, self.field_at(path))
            if not self._is_dropped(operator, operand):
                bound[operator] = value
        return {} if bound.keys() == {"$options"} else bound

    def _is_dropped(self, operator: str, operand: Any) -> bool:
        if operator in ("$in", "$nin", "$all") and isinstance(operand, list | tuple):
            return bool(operand) and all(map(self.values.is_left_out, operand))
        return self.values.is_left_out(operand)

    def _within(self, operator: str, written: Any, path: str) -> Json:
        if not isinstance(written, Mapping) or (operator == "$not" and not _holds_tests(written)):
            raise malformed(operator, "an object of tests")
        if _holds_tests(written) and CONNECTIVES.isdisjoint(written):
            return self._tests(written, path)
        return replace(self, field_at=lambda name: self.field_at(f"{path}.{name}")).bound(written)

    def _operand(self, operator: str, written: Any, field: Field | None) -> Any:
        if operator == "$regex":
            return self.values.pattern(written)
        if operator in ("$type", "$options"):
            return fixed(written, operator)
        if operator in ("$exists", "$size", "$mod"):
            return self.values.of(written)
        like = field.entry if field and field.stored == {"array"} else field
        if operator not in ("$in", "$nin", "$all"):
            return self.values.of(written, like)
        listing = Field("", "other", entries=like.stored, inner=like.inner) if like else None
        if isinstance(written, list | tuple):
            written = [each for each in written if not self.values.is_left_out(each)]
        if not isinstance(entries := self.values.of(written, listing), list | None):
            raise InputError(f"{operator} takes a list, not {shortened(entries)}.")
        return entries


def _holds_tests(written: Any) -> bool:
    is_an_object = isinstance(written, Mapping) and not is_typed(written)
    return is_an_object and any(str(key).startswith("$") for key in written)
