"""The conditions by which generated actions pick rows. A caller's value is only ever bound."""

import re
from contextlib import suppress
from typing import Any

from sqlglot import exp

from deskhand.core.conversion import convert
from deskhand.core.errors import InputError
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json
from deskhand.data.column_values import read_for
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.function_calls import call_of
from deskhand.data.sql.names import cell
from deskhand.records.generated.fields import Fields

TYPED = "typed"
"""The name of the values that also find text which is stored in another case."""

_COMPARISONS = {
    "equals": exp.EQ,
    "not_equals": exp.NEQ,
    "less_than": exp.LT,
    "at_most": exp.LTE,
    "greater_than": exp.GT,
    "at_least": exp.GTE,
}
_PATTERNS = {"contains": "%{}%", "starts_with": "{}%"}
_NULL_TESTS = ("is_null", "is_not_null")
TESTS = (*_COMPARISONS, *_PATTERNS, "one_of", *_NULL_TESTS)


def holding(fields: Fields, values: Json) -> list[exp.Expr]:
    """That each field has this value, which has its input's type already."""
    return [_among(fields, field, [value]) for field, value in values.items()]


def condition(fields: Fields, asked: Json, path: str) -> exp.Expr:
    """One entry of a list's `where`."""
    field, test = asked["field"], asked["test"]
    operand, declared = _operand(asked, path), fields.input(field, required=True)
    if test in _NULL_TESTS:
        is_null = cell(field).is_(exp.null())
        return is_null if test == "is_null" else exp.not_(is_null)
    if test in _PATTERNS:
        return _like(field, _PATTERNS[test].format(re.sub("[%_!]", r"!\g<0>", operand)))
    if test == "one_of":
        values = [convert(declared, each, f"{path}.values") for each in operand]
        return _among(fields, field, values)
    value = convert(declared, operand, f"{path}.value")
    return _COMPARISONS[test](this=cell(field), expression=_bound(fields, field, value))


def _bound(fields: Fields, field: str, value: Any) -> exp.Expr:
    """PostgreSQL reads text at the column's precision. As a number, 1.1 equals no `real`."""
    is_approximate = fields.view.shape.columns[field].floating and not fields.loosely_typed
    if is_approximate and value is not None:
        return parameter(str(value))
    return parameter(value, name=TYPED)


def _operand(asked: Json, path: str) -> Any:
    test = asked["test"]
    needed = None if test in _NULL_TESTS else "values" if test == "one_of" else "value"
    for key in ("value", "values"):
        if (asked.get(key) is None) == (key == needed):
            verb = "needs" if key == needed else "takes no"
            raise InputError(f"In '{path}', the test {test} {verb} `{key}`.")
    return asked.get(needed or "")


def _among(fields: Fields, field: str, values: list[Any]) -> exp.Expr:
    column = fields.view.shape.columns[field]
    stored = [read_for(column, each) for each in values]
    # A SQLite column without a type holds 5 and '5' apart, and an input cannot say which is meant.
    for text in values if column.untyped else ():
        with suppress(ValueError):
            stored.append(SCALARS["decimal"].read(text))
    bound = [_bound(fields, field, each) for each in stored]
    if len(bound) == 1:
        return exp.EQ(this=cell(field), expression=bound[0])
    return exp.In(this=cell(field), expressions=bound) if bound else exp.false()


def _like(field: str, pattern: str) -> exp.Expr:
    sides = [exp.cast(cell(field), "TEXT"), parameter(pattern)]
    text, wanted = (call_of("lower", each) for each in sides)
    like = exp.Like(this=text, expression=wanted)
    return exp.Escape(this=like, expression=exp.Literal.string("!"))
