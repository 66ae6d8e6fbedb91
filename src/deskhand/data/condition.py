"""An approval's `when`. Unlike a right, it fails safe by holding wherever it cannot be decided."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlglot import exp

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.scope import ABSENT, Scope, is_attribute
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.backends.base import Backend
from deskhand.data.backends.sqlite import EmptySQLite
from deskhand.data.gate import Gate
from deskhand.data.session import Session
from deskhand.data.source import Source
from deskhand.data.sql.binding import bind
from deskhand.data.sql.function_calls import call_of, is_call_of
from deskhand.data.sql.language import bound_names
from deskhand.data.sql.numeric_text import ARITHMETIC, bind_text_as_numbers, read_text_as_numbers
from deskhand.data.table import Table

_TABLE_READ = re.compile(r"""\b(?:from|join)\s+["`]?(\w+)""", re.IGNORECASE)


class _NoSource(Source):
    def backend(self) -> type[Backend]:
        return EmptySQLite


def source_for(workspace: Workspace, action: Action, condition: str) -> str | None:
    """The action's own, or else that of the first table which the condition reads."""
    sources = {each.name.lower(): each.source for each in workspace.all(Table)}
    tables = [action.table or "", *_TABLE_READ.findall(condition)]
    own = workspace.get(ActionDefinition, action.owner).source_used(workspace)
    return own or next(filter(None, (sources.get(name.lower()) for name in tables)), None)


def inputs_for(workspace: Workspace, action: Action) -> Inputs:
    """One condition serves all of a definition's actions. Another's input counts as left out."""
    siblings = workspace.actions_by_owner[action.owner]
    return {name: each for one in (*siblings, action) for name, each in one.inputs.items()}


@contextmanager
def session_on(caller: Caller, source: str | None) -> Iterator[Session]:
    if source is not None:
        with Gate(caller, source).session() as session:
            yield session
        return
    database = _NoSource(kind="source", name="(none)", url="sqlite:///none").open(caller)
    scope = Scope.of(caller.principal, caller.now.replace(microsecond=0))
    with database.transaction() as connection:
        yield Session(caller, database, connection, scope)


def may_hold(session: Session, condition: str, given: Json, declared: Inputs) -> bool:
    scope = session.rewriter.scope.plus(given, declared)
    tree = session.language.expression(condition)
    attributes = [_bound(path, scope) for path in bound_names(tree) if is_attribute(path)]
    if any(value is None or value is ABSENT for value in attributes):
        return True
    query = _bound_query(tree, scope)
    if not bind_text_as_numbers(query):
        return True
    if session.language.loosely_typed:
        read_text_as_numbers(query, session.language)
    return session.holds(query)


def rehearse(caller: Caller, action: Action, condition: str, source: str | None = None) -> None:
    """Raise what testing it would, short of errors that depend on the values."""
    if source := source or source_for(caller.workspace, action, condition):
        Gate(caller, source).database.require_usable()
    with session_on(caller, source) as session:
        query = exp.select("1").where(session.language.expression(condition), copy=False)
        bind(query, session.rewriter.scope.plus({}, inputs_for(caller.workspace, action)))
        session.rewriter.unrestricted(query)
        session.rehearse(query)


def _bound_query(tree: exp.Expr, scope: Scope) -> exp.Select:
    for placeholder in list(tree.find_all(exp.Placeholder)):
        # Else leaving out a fee would take `:amount + :fee > 100` past any amount.
        declared = scope.declaration(placeholder.name)
        is_number = declared is not None and declared.type in ("integer", "decimal")
        within = placeholder.find_ancestor(*ARITHMETIC, exp.Predicate)
        is_term = isinstance(within, exp.Add | exp.Sub) and not _has_fallback(placeholder)
        if is_number and is_term and _is_left_out(placeholder.name, scope):
            placeholder.replace(_or_else(placeholder.copy(), exp.Literal.number(0)))
    query = exp.select("1").where(_decided(tree, scope, in_doubt=True), copy=False)
    bind(query, scope)
    return query


def _decided(node: exp.Expr, scope: Scope, *, in_doubt: bool) -> exp.Expr:
    """A test that gives NULL speaks for an approval, unless an input that it needs was left out."""
    if isinstance(node, exp.And | exp.Or):
        sides = [_decided(side, scope, in_doubt=in_doubt) for side in (node.this, node.expression)]
        return type(node)(this=sides[0], expression=sides[1])
    if isinstance(node, exp.Paren):
        return exp.Paren(this=_decided(node.this, scope, in_doubt=in_doubt))
    if isinstance(node, exp.Not) and not node.meta.get("infix"):
        return exp.Not(this=_decided(node.this, scope, in_doubt=not in_doubt))
    test = node.this if isinstance(node, exp.Not) else node
    sides = list(test.iter_expressions()) if isinstance(test, exp.Predicate) else [test]
    is_excused = any(_rests_on_nothing_given(side, scope) for side in sides)
    return _or_else(node, exp.Boolean(this=in_doubt != is_excused))


def _rests_on_nothing_given(side: exp.Expr, scope: Scope) -> bool:
    """In `:price * :count`, a count that is left out does not excuse any price."""
    bound = side.find_all(exp.Placeholder)
    inputs = [each for each in bound if each.name.partition(".")[0] in scope.declared]
    left_out = [each for each in inputs if _is_left_out(each.name, scope)]
    return len(left_out) == len(inputs) and not all(map(_has_fallback, left_out))


def _or_else(value: exp.Expr, otherwise: exp.Expr) -> exp.Expr:
    return call_of("coalesce", value, otherwise)


def _has_fallback(placeholder: exp.Expr) -> bool:
    return is_call_of(placeholder.parent, "coalesce", "ifnull")


def _is_left_out(path: str, scope: Scope) -> bool:
    """A null is not: to a write it is a change."""
    return _bound(path, scope) is ABSENT


def _bound(path: str, scope: Scope) -> Any:
    try:
        return scope.get(path)
    except DefinitionError as error:
        raise QueryError(error.message) from None
