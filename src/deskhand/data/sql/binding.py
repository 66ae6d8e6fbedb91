"""Attaches values to a tree's placeholders. A value never becomes part of the SQL text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.files import File
from deskhand.core.scope import ABSENT, Scope, is_attribute
from deskhand.data.sql.language import bound_names
from deskhand.data.sql.missing_attributes import match_nothing_without


@dataclass(frozen=True)
class Bound:
    value: Any
    type: str | None = None
    """The declared type, which PostgreSQL needs for a NULL."""

    def __post_init__(self) -> None:
        if isinstance(self.value, File):
            object.__setattr__(self, "value", self.value.content)

    def __deepcopy__(self, memo: Any) -> "Bound":
        return self


def parameter(value: Any, type_name: str | None = None, name: str = "value") -> exp.Placeholder:
    placeholder = exp.Placeholder(this=name)
    placeholder.meta["bound"] = Bound(value, type_name)
    return placeholder


def bound_to(placeholder: exp.Expr) -> Bound:
    bound: Bound = placeholder.meta["bound"]
    return bound


def bind(tree: exp.Expr, scope: Scope) -> None:
    """Bind every placeholder, in place. An absent value is NULL."""
    missing = []
    for placeholder in list(tree.find_all(exp.Placeholder)):
        try:
            value = scope.get(placeholder.name)
        except DefinitionError as error:
            raise QueryError(error.message) from None
        declared = scope.declaration(placeholder.name)
        bound = Bound(None if value is ABSENT else value, declared.base_type if declared else None)
        placeholder.meta["bound"] = bound
        if isinstance(bound.value, list | tuple):
            _spread(placeholder, bound)
        elif _is_missing_attribute(placeholder.name, scope):
            missing.append(placeholder)
    if missing:
        match_nothing_without(tree, missing)


def bind_condition(condition: exp.Expr, scope: Scope) -> exp.Expr:
    """Like `bind`, and an alternative that needs an attribute which the user lacks is false.

    NULL alone would not do: `NOT IN (SELECT ... = NULL)` holds for every row.
    """
    kept = [
        alternative
        for alternative in _alternatives(condition)
        if not any(_is_missing_attribute(name, scope) for name in bound_names(alternative))
    ]
    result = exp.Paren(this=exp.or_(*kept, copy=False) if kept else exp.false())
    bind(result, scope)
    return result


def _is_missing_attribute(path: str, scope: Scope) -> bool:
    return scope.lacks_attribute(path) or (is_attribute(path) and scope.get(path) is None)


def _alternatives(condition: exp.Expr) -> Iterator[exp.Expr]:
    while isinstance(condition, exp.Paren):
        condition = condition.this
    if isinstance(condition, exp.Or):
        for operand in list(condition.flatten(unnest=False)):
            yield from _alternatives(operand)
    else:
        yield condition


def _spread(placeholder: exp.Placeholder, bound: Bound) -> None:
    test = placeholder.parent
    if isinstance(test, exp.Is):
        placeholder.replace(parameter(len(bound.value)))
    elif isinstance(test, exp.In) and placeholder.arg_key == "expressions":
        entries = [parameter(entry, bound.type, placeholder.name) for entry in bound.value]
        others = [each for each in test.expressions if each is not placeholder]
        if entries or others:
            test.set("expressions", others + entries)
        else:
            test.replace(exp.false())
