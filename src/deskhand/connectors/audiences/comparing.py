"""Turns the comparisons of a rule into SQL that every database reads alike. Values are bound."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlglot import exp

from deskhand.connectors.audiences.rules import BOUNDS, PATTERNS, WINDOWS
from deskhand.connectors.audiences.windows import Window
from deskhand.core.errors import DefinitionError, shortened, suggestion
from deskhand.core.scalars import ISO_DAY, SCALARS
from deskhand.core.words import as_spelt_in
from deskhand.data.shape import Column
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.function_calls import call_of

_OPERATORS: dict[str, Callable[..., exp.Expr]] = {
    "above": exp.GT,
    "at_least": exp.GTE,
    "below": exp.LT,
    "at_most": exp.LTE,
}
_LIKE = {"contains": "%{}%", "starts_with": "{}%", "ends_with": "%{}"}
_ESCAPE = "!"


def all_of(tests: Sequence[exp.Expr]) -> exp.Expr:
    return exp.and_(*tests, copy=False) if tests else exp.true()


def any_of(tests: Sequence[exp.Expr]) -> exp.Expr:
    return exp.or_(*tests, copy=False)


def negated(test: exp.Expr) -> exp.Expr:
    return exp.Not(this=exp.paren(test, copy=False))


def holds_dates(column: Column, *, loosely_typed: bool) -> bool:
    is_text = column.type == "string" or column.untyped
    return column.type in ("date", "datetime") or (loosely_typed and is_text)


@dataclass(frozen=True)
class Operand:
    """A field, a count or a sum, about to be compared."""

    node: exp.Expr
    column: Column
    now: datetime
    loosely_typed: bool
    """As in SQLite: a field of text may hold dates, and any field may hold empty text."""

    def passes(self, comparisons: Mapping[str, Any], *, never_null: bool) -> exp.Expr:
        """Under a NOT the answer must be `never_null`, or a missing value would fail both ways."""
        tests = [self._passes(key, value) for key, value in comparisons.items()]
        if never_null and self.column.nullable and comparisons.keys() - {"is_not", "is_empty"}:
            tests.insert(0, exp.Not(this=self._is_null()))
        return all_of(tests)

    def _passes(self, key: str, value: Any) -> exp.Expr:
        if key in BOUNDS:
            return self._beyond(key, self._ordered(key, value))
        if key in PATTERNS:
            return any_of([self._like(key, each) for each in value])
        if key in WINDOWS:
            return self._in_window(key, Window.read(value))
        if key == "is_empty":
            return self._is_empty() if value else negated(self._is_empty())
        among = self._among([self._read(each) for each in value])
        if key == "is":
            return among
        return any_of([self._is_null(), negated(among)]) if self.column.nullable else negated(among)

    def _is_null(self) -> exp.Expr:
        return exp.Is(this=self.node.copy(), expression=exp.Null())

    def _is_empty(self) -> exp.Expr:
        if not (self._holds_text or self._may_be_blank):
            return self._is_null()
        return any_of([self._is_null(), exp.EQ(this=self.node.copy(), expression=parameter(""))])

    def _among(self, values: Sequence[Any]) -> exp.Expr:
        if self.column.type in ("date", "datetime"):
            ends = ("at_least", "at_most")
            return any_of([all_of([self._bounded(end, each) for end in ends]) for each in values])
        operands = [self.node.copy(), *map(parameter, values)]
        if self._holds_text and all(isinstance(each, str) for each in values):
            operands = [call_of("lower", each) for each in operands]
        first, *others = operands
        if len(others) == 1:
            return exp.EQ(this=first, expression=others[0])
        return exp.In(this=first, expressions=others)

    def _like(self, key: str, text: str) -> exp.Expr:
        if not self._holds_text:
            raise self._misfit(key, "text")
        pattern = _LIKE[key].format(re.sub(f"[%_{_ESCAPE}]", rf"{_ESCAPE}\g<0>", text))
        like = exp.Like(
            this=call_of("lower", self.node.copy()), expression=call_of("lower", parameter(pattern))
        )
        return exp.Escape(this=like, expression=exp.Literal.string(_ESCAPE))

    def _in_window(self, key: str, window: Window) -> exp.Expr:
        if window.is_in_hours and self.column.type != "datetime":
            raise self._misfit(f"{key}: {window}", "a date with a time of day")
        if not holds_dates(self.column, loosely_typed=self.loosely_typed):
            raise self._misfit(key, "a date")
        first, last = window.first(self.now), window.last(self.now)
        if key == "older_than":
            return self._beyond("below", first)
        return all_of([self._bounded("at_least", first), self._bounded("at_most", last)])

    def _bounded(self, key: str, value: Any) -> exp.Expr:
        """A day stands for all of it, so `at_most` reaches to the next midnight."""
        is_a_day = type(value) is date
        if is_a_day and key in ("above", "at_most") and value < date.max:
            key, value = ("at_least" if key == "above" else "below"), value + timedelta(days=1)
        if is_a_day and self.column.type == "datetime":
            value = datetime.combine(value, time())
        return _OPERATORS[key](this=self.node.copy(), expression=parameter(value))

    def _beyond(self, key: str, value: Any) -> exp.Expr:
        """A bound that stands alone. SQLite sorts empty text before dates and after numbers."""
        is_met_by_a_blank = isinstance(value, date) == (key in ("below", "at_most"))
        if not (self._may_be_blank and is_met_by_a_blank):
            return self._bounded(key, value)
        is_filled = exp.NEQ(this=self.node.copy(), expression=parameter(""))
        return all_of([is_filled, self._bounded(key, value)])

    def _ordered(self, key: str, value: Any) -> Any:
        if self.loosely_typed and self._holds_text and ISO_DAY.fullmatch(str(value)):
            return self._read_as("date", value)
        if self.column.type in ("integer", "decimal", "date", "datetime"):
            return self._read(value)
        if self.column.untyped:
            return self._read_as("decimal", value)
        raise self._misfit(key, "a number or a date")

    def _read(self, value: Any) -> Any:
        match self.column.type:
            case "integer" | "decimal":
                number = int(value) if isinstance(value, bool) else self._read_as("decimal", value)
                return int(number) if abs(number) < 2**63 and number == int(number) else number
            case "datetime" if ISO_DAY.fullmatch(str(value)):
                return self._read_as("date", value)
            case "choice":
                return self._option(self._read_as("string", value))
            case "other":
                return value if isinstance(value, int | float) else self._read_as("string", value)
            case "json" | "binary":
                raise DefinitionError(f"{self.column.name} can be tested only with `is_empty`.")
        return self._read_as(self.column.type, value)

    def _read_as(self, type_name: str, value: Any) -> Any:
        scalar = SCALARS[type_name]
        try:
            return scalar.read(value)
        except ValueError:
            expected = "text" if type_name == "string" else scalar.expected
            raise DefinitionError(
                f"{self.column.name} is compared with {expected}, not {shortened(value)}."
            ) from None

    def _option(self, text: str) -> str:
        if (option := as_spelt_in(self.column.options, text)) is None:
            nearest = suggestion(text, self.column.options)
            raise DefinitionError(f"{self.column.name} cannot be {shortened(text)}.{nearest}")
        return option

    @property
    def _holds_text(self) -> bool:
        return self.column.type == "string" or self.column.untyped

    @property
    def _may_be_blank(self) -> bool:
        return self.loosely_typed and isinstance(self.node, exp.Column)

    def _misfit(self, key: str, needed: str) -> DefinitionError:
        return DefinitionError(f"`{key}` needs {needed}, which {self.column.name} does not hold.")
