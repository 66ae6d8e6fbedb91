"""Finds the fields that an action's inputs are compared with, or written to.

It reads the keys `query`, `table`, `where`, `values`, `set`, `each` and `steps` of any kind.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlglot import exp

from deskhand.core.templates import lone_placeholder
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sql.names import Names

_ITEM = "item"


@dataclass(frozen=True)
class Use:
    path: str
    """An input's name, with dots into an object."""
    table: str
    field: str
    is_written: bool = False


def uses_in(definition: Any, gate: Gate) -> Iterator[Use]:
    if isinstance(query := getattr(definition, "query", None), str):
        yield from _compared(gate.language.query(query), gate)
    for step in getattr(definition, "steps", None) or [definition]:
        if isinstance(getattr(step, "table", None), str):
            repeated_over = lone_placeholder(getattr(step, "each", None)) or ""
            for use in _uses_in_step(step, gate):
                root, dot, rest = use.path.partition(".")
                is_an_entry = root == _ITEM and getattr(step, "each", None) is not None
                yield replace(use, path=f"{repeated_over}{dot}{rest}") if is_an_entry else use


def _uses_in_step(step: Any, gate: Gate) -> Iterator[Use]:
    view = gate.sight.declared(step.table)
    expressions = {f: gate.language.expression(e) for f, e in getattr(step, "set", {}).items()}
    written = {f: lone_placeholder(each) for f, each in getattr(step, "values", {}).items()}
    written |= {field: _bound(each) for field, each in expressions.items()}
    for field, path in written.items():
        if path:
            yield Use(path, view.name, view.table.field_named(field, view.fields), is_written=True)
    conditions = map(gate.language.expression, getattr(step, "where", ()))
    for expression in (*conditions, *expressions.values()):
        yield from _compared(select_from(view.name).where(expression), gate)


def _compared(query: exp.Query, gate: Gate) -> Iterator[Use]:
    names = Names(query, gate.language, gate.sight.find)
    for test in query.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like, exp.ILike):
        sides = list(test.iter_expressions())
        columns = [column for side in sides for column in _columns_in(side)]
        paths = [path for side in sides for path in _paths_in(side)]
        for column in columns if len(columns) == 1 else ():
            if origin := names.origin(column):
                yield from (Use(path, str(origin.table), column.name) for path in paths)


def _columns_in(side: exp.Expr) -> list[exp.Column]:
    return [each for each in _outside_subqueries(side) if isinstance(each, exp.Column)]


def _paths_in(side: exp.Expr) -> list[str]:
    return [each.name for each in _outside_subqueries(side) if isinstance(each, exp.Placeholder)]


def _outside_subqueries(side: exp.Expr) -> Iterator[exp.Expr]:
    return side.walk(prune=lambda each: isinstance(each, exp.Query))


def _bound(expression: exp.Expr) -> str:
    while isinstance(expression, exp.Paren | exp.Coalesce):
        expression = expression.this
    return expression.name if isinstance(expression, exp.Placeholder) else ""
