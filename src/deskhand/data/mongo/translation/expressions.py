"""Translates one SQL expression. Whatever has no translation here is refused."""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.data.mongo.collection import is_a_name
from deskhand.data.mongo.translation import functions, logic, subqueries
from deskhand.data.mongo.translation.frame import Frame
from deskhand.data.mongo.translation.terms import (
    TEST,
    Term,
    array,
    constant,
    is_null,
    untranslatable,
    when,
)
from deskhand.data.mongo.values import from_bson
from deskhand.data.sql.binding import bound_to

WITHOUT = "deskhand_without"
"""The gate's own function: a value, a path within it, and the rule under which that path stays."""

_COMPARISONS: dict[type, str] = {
    exp.EQ: "$eq", exp.NEQ: "$ne", exp.GT: "$gt", exp.GTE: "$gte", exp.LT: "$lt", exp.LTE: "$lte",
}  # fmt: skip
_ARITHMETIC: dict[type, str] = {
    exp.Add: "$add", exp.Sub: "$subtract", exp.Mul: "$multiply", exp.Div: "$divide",
    exp.Mod: "$mod",
}  # fmt: skip
_CASTS = {
    "string": "TEXT VARCHAR", "integer": "SMALLINT INT BIGINT", "decimal": "DECIMAL FLOAT DOUBLE",
    "boolean": "BOOLEAN", "date": "DATE", "datetime": "TIMESTAMP TIMESTAMPTZ",
}  # fmt: skip


def term_of(node: exp.Expr, frame: Frame) -> Term:
    if frame.grouped and (known := frame.grouped.get(signature(node, frame))) is not None:
        return known
    translate = _TRANSLATORS.get(type(node))
    if translate is None:
        raise untranslatable(node)
    term = translate(node, frame)
    return logic.negated(term) if node.args.get("negate") else term


def signature(node: exp.Expr, frame: Frame) -> Hashable:
    """Equal for two expressions that mean the same, however their columns are qualified."""
    if isinstance(node, exp.Paren):
        return signature(node.this, frame)
    if isinstance(node, exp.Column) and (term := frame.own(node)) is not None:
        return (repr(term.code),)
    if isinstance(node, exp.Placeholder):
        return "value", repr(bound_to(node).value)
    if isinstance(node, exp.Query):
        return "query", id(node)
    words = [pair for pair in node.args.items() if isinstance(pair[1], str) or pair[1] is True]
    if isinstance(node, exp.Anonymous):
        words = [("this", node.name.lower())]
    return node.key, *words, *(signature(each, frame) for each in node.iter_expressions())


def _literal(node: exp.Literal, frame: Frame) -> Term:
    if node.is_string:
        return constant(node.name, frame.zone)
    return constant(int(node.name) if node.name.isdigit() else Decimal(node.name), frame.zone)


def _placeholder(node: exp.Placeholder, frame: Frame) -> Term:
    bound = bound_to(node)
    term = constant(from_bson(bound.value, frame.zone), frame.zone)
    return replace(term, type=bound.type) if bound.value is None else term


def _connected(node: exp.Connector, frame: Frame) -> Term:
    tests = [term_of(each, frame) for each in node.flatten()]
    return logic.all_of(tests) if isinstance(node, exp.And) else logic.any_of(tests)


def _comparison(node: exp.Binary, frame: Frame) -> Term:
    operator, left = _COMPARISONS[type(node)], term_of(node.this, frame)
    if not isinstance(node.expression, exp.Any):
        return logic.compared(operator, left, term_of(node.expression, frame), frame.zone)
    entries = term_of(node.expression.this, frame) if not node.expression.find(exp.Query) else None
    if entries is None or isinstance(entries.constant, str):
        raise untranslatable(node, "ANY takes a field that holds an array. Else use IN.")
    return logic.compared_with_any(operator, left, entries, frame.zone)


def _null_safe(node: exp.Binary, frame: Frame) -> Term:
    left, right = term_of(node.this, frame), term_of(node.expression, frame)
    equal = logic.compared("$eq", left, right, frame.zone).code
    same = {"$or": [equal, {"$and": [is_null(left.code), is_null(right.code)]}]}
    return Term(same if isinstance(node, exp.NullSafeEQ) else {"$not": [same]}, TEST)


def _is(node: exp.Is, frame: Frame) -> Term:
    term = term_of(node.this, frame)
    if isinstance(node.expression, exp.Null):
        return Term(is_null(term.code), TEST)
    if not isinstance(node.expression, exp.Boolean):
        raise untranslatable(node)
    return Term({"$eq": [logic.truth(term), node.expression.this]}, TEST)


def _in(node: exp.In, frame: Frame) -> Term:
    left = term_of(node.this, frame)
    if query := node.args.get("query"):
        return subqueries.among_rows(left, query, frame)
    terms = [term_of(each, frame) for each in node.expressions]
    if all(each.is_constant for each in terms) and not left.is_constant:
        return logic.among(left, terms, frame.zone)
    return logic.any_of([logic.compared("$eq", left, each, frame.zone) for each in terms])


def _between(node: exp.Between, frame: Frame) -> Term:
    if node.args.get("symmetric"):
        raise untranslatable(node)
    term, low, high = (term_of(node.args[part], frame) for part in ("this", "low", "high"))
    ends = (("$gte", low), ("$lte", high))
    return logic.all_of([logic.compared(test, term, end, frame.zone) for test, end in ends])


def _like(node: exp.Expr, frame: Frame, escape: str = "\\") -> Term:
    subject, pattern = term_of(node.this, frame), term_of(node.expression, frame)
    return logic.like(subject, pattern, escape, any_case=isinstance(node, exp.ILike))


def _escape(node: exp.Escape, frame: Frame) -> Term:
    if not isinstance(node.this, exp.Like | exp.ILike) or not node.expression.is_string:
        raise untranslatable(node)
    test = _like(node.this, frame, node.expression.name)
    return logic.negated(test) if node.this.args.get("negate") else test


def _case(node: exp.Case, frame: Frame) -> Term:
    subject = term_of(node.this, frame) if node.this else None
    results = [term_of(node.args.get("default") or exp.null(), frame)]
    branches = []
    for each in node.args["ifs"]:
        test = term_of(each.this, frame)
        test = logic.compared("$eq", subject, test, frame.zone) if subject else test
        results.append(term_of(each.args["true"], frame))
        branches.append({"case": logic.truth(test), "then": results[-1].code})
    code = {"$switch": {"branches": branches, "default": results[0].code}}
    fields = [each.field for each in results if each.constant is not None]
    field = fields[0] if len(fields) == 1 else None
    return Term(code, functions.common_type(results), field=field)


def _arithmetic(node: exp.Binary, frame: Frame) -> Term:
    left, span = term_of(node.this, frame), node.expression
    if isinstance(span, exp.Interval) and isinstance(node, exp.Add | exp.Sub):
        sign = 1 if isinstance(node, exp.Add) else -1
        return functions.shifted(left, f"{span.name} {span.text('unit')}", sign, frame.zone)
    return functions.arithmetic(_ARITHMETIC[type(node)], left, term_of(span, frame), frame.zone)


def _negative(node: exp.Neg, frame: Frame) -> Term:
    term = term_of(node.this, frame)
    if isinstance(term.constant, int | Decimal):
        value = term.constant
        return constant(value.copy_negate() if isinstance(value, Decimal) else -value, frame.zone)
    return functions.arithmetic("$subtract", constant(0, frame.zone), term, frame.zone)


def _cast(node: exp.Cast, frame: Frame) -> Term:
    wanted = node.to.this.name
    type_name = next((name for name, types in _CASTS.items() if wanted in types.split()), None)
    sizes = [int(each.name) for each in node.to.expressions if each.name.isdigit()]
    if type_name is None or (sizes and wanted != "DECIMAL"):
        raise untranslatable(node)
    term = functions.cast(term_of(node.this, frame), type_name, frame.zone)
    if sizes:
        return functions.FUNCTIONS["round"](frame.zone, term, constant([*sizes, 0][1], frame.zone))
    return term


def _call(node: exp.Anonymous, frame: Frame) -> Term:
    name = node.name.lower()
    if name == WITHOUT:
        return _without(node, frame)
    if name not in functions.FUNCTIONS:
        raise QueryError(f"{name}() cannot stand there.")
    arguments = [term_of(each, frame) for each in node.expressions]
    try:
        inspect.signature(functions.FUNCTIONS[name]).bind(frame.zone, *arguments)
    except TypeError:
        raise QueryError(f"{name}() does not take {len(arguments)} arguments.") from None
    return functions.FUNCTIONS[name](frame.zone, *arguments)


def _without(node: exp.Anonymous, frame: Frame) -> Term:
    value, path, rule = node.expressions
    whole, stays = term_of(value, frame), logic.truth(term_of(rule, frame))
    copy = frame.keep(whole.code)
    frame.stages.append({"$unset": f"{copy}.{path.name}"})
    return whole.at(f"${frame.keep(when(stays, whole.code, f'${copy}'))}")


def _nested(node: exp.Binary, frame: Frame) -> Term:
    holder, key = term_of(node.this, frame), node.expression
    if isinstance(key, exp.Literal) and not key.is_string and key.name.isdigit():
        entry = {"$arrayElemAt": [array(holder.code), min(int(key.name), 2**31 - 1)]}
        field = holder.field and holder.field.entry
        return Term(entry, field.type if field else None, field=field)
    if not key.is_string or not is_a_name(key.name):
        raise untranslatable(node, "Name a nested field as in address.city.")
    start = holder.code if isinstance(holder.code, str) else f"${frame.keep(holder.code)}"
    field = holder.field.inner.get(key.name) if holder.field else None
    path = holder.path and f"{holder.path}.{key.name}"
    return Term(f"{start}.{key.name}", field.type if field else None, path=path, field=field)


def _extract(node: exp.Extract, frame: Frame) -> Term:
    part = constant(node.name, frame.zone)
    return functions.date_part(frame.zone, part, term_of(node.expression, frame))


def _joined(node: exp.DPipe, frame: Frame) -> Term:
    return functions.joined([term_of(each, frame) for each in node.flatten()], frame.zone)


_TRANSLATORS: dict[type, Callable[[Any, Frame], Term]] = {
    exp.Column: lambda node, frame: frame.resolve(node),
    exp.Paren: lambda node, frame: term_of(node.this, frame),
    exp.Literal: _literal,
    exp.Placeholder: _placeholder,
    exp.Null: lambda node, frame: constant(None, frame.zone),
    exp.Boolean: lambda node, frame: constant(bool(node.this), frame.zone),
    exp.Not: lambda node, frame: logic.negated(term_of(node.this, frame)),
    exp.Is: _is,
    exp.In: _in,
    exp.Between: _between,
    exp.Escape: _escape,
    exp.Case: _case,
    exp.Neg: _negative,
    exp.Cast: _cast,
    exp.DPipe: _joined,
    exp.Anonymous: _call,
    exp.Extract: _extract,
    exp.CurrentTimestamp: lambda node, frame: Term("$$NOW", "datetime"),
    exp.CurrentDate: lambda node, frame: functions.cast(Term("$$NOW"), "date", frame.zone),
    exp.Exists: lambda node, frame: subqueries.exists(node.this, frame),
    exp.Subquery: subqueries.one_value,
    **dict.fromkeys((exp.And, exp.Or), _connected),
    **dict.fromkeys((exp.Like, exp.ILike), _like),
    **dict.fromkeys((exp.NullSafeEQ, exp.NullSafeNEQ), _null_safe),
    **dict.fromkeys((exp.JSONExtract, exp.JSONExtractScalar), _nested),
    **dict.fromkeys(_COMPARISONS, _comparison),
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
}
