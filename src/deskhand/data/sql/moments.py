"""Has SQLite compare a date or time column with a bound date or time as moments, not as text.

A function gives each stored spelling one form. A wider test of the bare column stands beside it,
so that an index still narrows the rows.
"""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from sqlglot import exp

from deskhand.core.scalars import SCALARS
from deskhand.data.sql.binding import bound_to, parameter
from deskhand.data.sql.functions import SQLITE_MOMENT

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE)
_DAYS_BETWEEN_ZONES = 3


def moment_text(zone: ZoneInfo, stored: Any, type_name: str) -> Any:
    """The SQL function. It must never fail, so what is no time stays as it is."""
    try:
        moment = SCALARS["datetime"].read(stored)
        if type_name == "date":
            return f"{moment.date()} 00:00:00"
        return str(moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment)
    except (ValueError, OverflowError):
        return stored


def compare_as_moments(query: exp.Query, type_of: Callable[[exp.Column], str | None]) -> None:
    if not any(map(_is_moment, query.find_all(exp.Placeholder))):
        return
    for column in query.find_all(exp.Column):
        if (type_name := type_of(column)) in ("date", "datetime"):
            column.meta["moment"] = type_name
    for several in list(query.find_all(exp.Between, exp.In)):
        _split_if_mixed(several)
    for test in list(query.find_all(exp.EQ, exp.NEQ, exp.Between, exp.In, *_ORDERINGS)):
        first, *others = _operands(test)
        if others and all(_is_pair(first, each) for each in others):
            _rewrite(test)


def _operands(test: exp.Expr) -> list[exp.Expr]:
    others = [each for each in test.iter_expressions() if each is not test.this]
    return [e.unnest() if isinstance(e, exp.Paren) else e for e in (test.this, *others)]


def _is_moment(node: exp.Expr) -> bool:
    is_bound = isinstance(node, exp.Placeholder) and "bound" in node.meta
    return is_bound and isinstance(bound_to(node).value, date)


def _is_pair(one: exp.Expr, other: exp.Expr) -> bool:
    column, value = (other, one) if _is_moment(one) else (one, other)
    return "moment" in column.meta and _is_moment(value)


def _split_if_mixed(test: exp.Expr) -> None:
    """Leave whole only a test of one column against nothing but bound moments."""
    first, *others = _operands(test)
    pairs = [_is_pair(first, each) for each in others]
    if not any(pairs) or (all(pairs) and isinstance(first, exp.Column)):
        return
    parts: list[exp.Expr]
    if isinstance(test, exp.Between):
        parts = [
            exp.GTE(this=first, expression=test.args["low"]),
            exp.LTE(this=first.copy(), expression=test.args["high"]),
        ]
    else:
        parts = [exp.EQ(this=first.copy(), expression=each) for each in test.expressions]
    joined = (exp.and_ if isinstance(test, exp.Between) else exp.or_)(*parts, copy=False)
    test.replace(exp.Paren(this=joined))


def _rewrite(test: exp.Expr) -> None:
    operands = _operands(test)
    column = next(each for each in operands if isinstance(each, exp.Column))
    moments: list[datetime] = []
    for value in filter(_is_moment, operands):
        given = bound_to(value).value
        moments.append(given if isinstance(given, datetime) else datetime.combine(given, time()))
        value.replace(parameter(moments[-1]))
    arguments = [column.copy(), exp.Literal.string(column.meta["moment"])]
    column.replace(exp.Anonymous(this=SQLITE_MOMENT, expressions=arguments))
    if not isinstance(test, exp.NEQ):
        nearby = _nearby(column, moments, test, column_is_first=column is operands[0])
        both = exp.And(this=nearby)
        test.replace(exp.Paren(this=both))
        both.set("expression", test)


def _nearby(
    column: exp.Column, moments: list[datetime], test: exp.Expr, *, column_is_first: bool
) -> exp.Expr:
    """A test of the stored text that holds wherever the exact one does."""
    days = [moment.toordinal() for moment in moments]
    first, last = min(days) - _DAYS_BETWEEN_ZONES, max(days) + _DAYS_BETWEEN_ZONES
    low = parameter(str(date.fromordinal(max(first, 1))))
    high = parameter(str(date.fromordinal(last)) if last <= date.max.toordinal() else "9999-13")
    if not isinstance(test, _ORDERINGS):
        return exp.Between(this=column, low=low, high=high)
    if isinstance(test, exp.GT | exp.GTE) == column_is_first:
        return exp.GTE(this=column, expression=low)
    return exp.LTE(this=column, expression=high)
