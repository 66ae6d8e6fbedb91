"""SQL over values and rows that are in no database. It is SQLite's, whatever the sources are."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, InputError, QueryError, shortened, suggestion
from deskhand.core.scope import Scope
from deskhand.core.values import Json, plain, to_text
from deskhand.core.words import as_spelt_in
from deskhand.data.backends.sqlite import EmptySQLite
from deskhand.data.clock import local_now
from deskhand.data.condition import session_on
from deskhand.data.loose_values import OPERATIONS, ORDERINGS, Operators, with_own_operators
from deskhand.data.session import Row
from deskhand.data.sql.binding import bind, bind_condition, bound_to, parameter
from deskhand.data.sql.function_calls import call_of, is_call_of
from deskhand.data.sql.language import bound_names

_TRUTHS = (exp.Predicate, exp.Connector, exp.Not, exp.Boolean)
_TAKE_ONE_VALUE = (exp.EQ, exp.NEQ, exp.Between, exp.Connector, exp.Not, exp.Where)
_TOTALS = ("sum", "avg", "count", "total", "group_concat", "string_agg", "json_group_array")
_BARE_DATE = re.compile(r"\d{4} - \d\d - \d\d")


def parsed(text: str) -> exp.Expr:
    tree = EmptySQLite.language.expression(text)
    if tree.find(exp.Query):
        raise QueryError("This SQL cannot read tables. Get the rows in a step before it.")
    for difference in tree.find_all(exp.Sub):
        if _is_of_three_numbers(difference) and _BARE_DATE.fullmatch(written := difference.sql()):
            raise QueryError(f"Write a date in single quotes: '{written.replace(' ', '')}'.")
    return tree


def _is_of_three_numbers(difference: exp.Sub) -> bool:
    first = difference.this
    parts = (first.this, first.expression, difference.expression)
    return isinstance(first, exp.Sub) and all(isinstance(each, exp.Literal) for each in parts)


def totals_rows(text: str) -> bool:
    """Whether it makes one value of all rows."""
    return any(map(_is_a_total, parsed(text).walk()))


def columns_outside_totals(text: str) -> list[str]:
    outside = parsed(text).walk(prune=_is_of_all_rows)
    return [_name_of(each) for each in outside if isinstance(each, exp.Column)]


def _is_a_total(node: exp.Expr) -> bool:
    return is_call_of(node, *_TOTALS) and not node.find_ancestor(exp.Window)


def _is_of_all_rows(node: exp.Expr) -> bool:
    is_an_extreme = is_call_of(node, "min", "max") and len(node.expressions) == 1
    return is_an_extreme or _is_a_total(node) or isinstance(node, exp.Filter)


def names_in(text: str) -> tuple[list[str], list[str]]:
    """The paths that an expression binds, and the columns that it names."""
    tree = parsed(text)
    return bound_names(tree), [*map(_name_of, tree.find_all(exp.Column))]


def column_named(name: str, columns: Collection[str]) -> str:
    if (found := as_spelt_in(columns, name)) is not None:
        return found
    advice = suggestion(name, columns) if columns else f" Write :{name} for an input or a step."
    raise QueryError(f"There is no column {shortened(name)}.{advice}", code="unknown_name")


def holds(caller: Caller, condition: str, scope: Scope) -> bool:
    return bool(filtered(caller, condition, [{}], scope))


def filtered(caller: Caller, condition: str, rows: Sequence[Json], scope: Scope) -> list[Json]:
    query = exp.select(exp.Literal.number(0)).where(bind_condition(parsed(condition), scope))
    query.set("expressions", [_own("key")])
    return [rows[position] for (position,) in _over(caller, query, rows)]


def mapped(
    caller: Caller, expressions: Mapping[str, str], rows: Sequence[Json], scope: Scope
) -> list[Json]:
    trees = [parsed(text).unnest() for text in expressions.values()]
    query = exp.select(_own("key"), *(each.copy() for each in trees), copy=False)
    bind(query, scope)
    return [
        {
            name: _value(tree, value, {} if position is None else rows[position])
            for name, tree, value in zip(expressions, trees, values, strict=True)
        }
        for position, *values in _over(caller, query, rows)
    ]


def _over(caller: Caller, query: exp.Select, rows: Sequence[Json]) -> list[Row]:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    _refuse_several_for_one(query)
    _dates_as_rows_have_them(query)
    with_own_operators(query)
    for column in list(query.find_all(exp.Column)):
        position = columns.index(column_named(_name_of(column), columns)) if rows else 0
        place = exp.Literal.string(f"$[{position}]")
        column.replace(call_of("json_extract", _own("value"), place))
    cells = parameter(to_text([[row.get(name) for name in columns] for row in rows]))
    query.from_(exp.Table(this=call_of("json_each", cells)), copy=False)
    return _executed(caller, query)


def _executed(caller: Caller, query: exp.Select) -> list[Row]:
    operators = Operators(local_now(caller))
    with session_on(caller, None) as session:
        driver: Any = session.connection.connection.driver_connection
        operators.install(driver)
        try:
            return session.execute(query)
        except DeskhandError as error:
            raise operators.failure or error from None


def _refuse_several_for_one(query: exp.Select) -> None:
    for placeholder in query.find_all(exp.Placeholder):
        user = placeholder.parent
        while isinstance(user, exp.Paren):
            user = user.parent
        is_several = isinstance(bound_to(placeholder).value, list | tuple | Mapping)
        if is_several and isinstance(user, (*_TAKE_ONE_VALUE, *ORDERINGS, *OPERATIONS)):
            raise InputError(
                f":{placeholder.name} holds several values, where one is needed. Use IN, a field "
                "of it, or a table's count."
            )


def _dates_as_rows_have_them(query: exp.Select) -> None:
    for placeholder in list(query.find_all(exp.Placeholder)):
        if isinstance(value := bound_to(placeholder).value, date):
            placeholder.replace(parameter(plain(value)))
        elif isinstance(value, Mapping):
            placeholder.replace(parameter(to_text(value)))


def _own(name: str) -> exp.Expr:
    """One of `json_each`'s columns, which no column of the rows can stand in for."""
    return exp.Var(this=name)


def _name_of(column: exp.Column) -> str:
    return ".".join(part.name for part in column.parts)


def _value(tree: exp.Expr, value: Any, row: Json) -> Any:
    if isinstance(tree, exp.Column):
        return row.get(as_spelt_in(row, _name_of(tree)) or "")
    if isinstance(tree, _TRUTHS) and value is not None:
        return bool(value)
    # Past 15 digits a float is noise: 3 * 0.1 is 0.3.
    return plain(float(f"{value:.15g}") if isinstance(value, float) else value)
