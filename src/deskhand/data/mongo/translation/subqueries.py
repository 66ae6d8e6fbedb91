"""Subqueries. One that does not use its row is run once, beforehand, so that indexes can serve."""

from dataclasses import replace
from typing import Any

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.values import Json
from deskhand.data.mongo.translation import logic
from deskhand.data.mongo.translation.frame import Frame, Outside, Plan
from deskhand.data.mongo.translation.terms import TEST, Term, constant, or_null
from deskhand.data.mongo.values import from_bson

MOST_VALUES_INLINED = 20_000
_MOST_CHARACTERS_INLINED = 2_000_000


def exists(query: exp.Expr, frame: Frame) -> Term:
    outside = Outside(frame.statement, frame)
    plan = frame.statement.translate(query, outside)
    stages = [*plan.stages, {"$limit": 1}, {"$replaceWith": {"c0": True}}]
    if not outside.variables:
        return constant(bool(frame.statement.run(plan.collection, stages)), frame.zone)
    return Term({"$gt": [{"$size": _looked_up(plan, stages, outside, frame)}, 0]}, TEST)


def one_value(query: exp.Expr, frame: Frame) -> Term:
    """That of the first row, or NULL."""
    outside = Outside(frame.statement, frame)
    plan = frame.statement.translate(query, outside)
    result, stages = _only_column(plan), [*plan.projected(), {"$limit": 1}]
    if outside.variables:
        first = {"$first": f"{_looked_up(plan, stages, outside, frame)}.c0"}
        return Term(or_null(first), result.type, field=result.field)
    rows = frame.statement.run(plan.collection, stages)
    return replace(_found(rows[0]["c0"] if rows else None, frame), type=result.type)


def among_rows(left: Term, query: exp.Expr, frame: Frame) -> Term:
    outside = Outside(frame.statement, frame)
    plan = frame.statement.translate(query, outside)
    result = _only_column(plan)
    if not outside.variables and not left.is_constant:
        distinct: list[Json] = [
            {"$group": {"_id": or_null(result.code)}},
            {"$limit": MOST_VALUES_INLINED + 1},
        ]
        rows = frame.statement.run(plan.collection, [*plan.stages, *distinct])
        if len(rows) <= MOST_VALUES_INLINED and len(str(rows)) <= _MOST_CHARACTERS_INLINED:
            return logic.among(left, [_found(row["_id"], frame) for row in rows], frame.zone)
    return _among_rows_for_each(left, plan, outside, frame)


def _among_rows_for_each(left: Term, plan: Plan, outside: Outside, frame: Frame) -> Term:
    """A match is looked for by index. Whether no match means false or NULL is asked apart."""
    result = _only_column(plan)
    wanted = left if left.is_constant else outside.hand_in(left)
    test = logic.compared("$eq", result, wanted, frame.zone)
    matching: list[Json] = [
        {"$match": logic.as_filter(test)},
        {"$limit": 1},
        {"$replaceWith": {"c0": True}},
    ]
    matches = _looked_up(plan, [*plan.stages, *matching], outside, frame)
    one_of_each_type = {"$group": {"_id": {"$type": [result.code]}, "c0": {"$first": result.code}}}
    typical = _looked_up(plan, [*plan.stages, one_of_each_type], outside, frame)
    each = logic.compared("$eq", Term("$$row.c0"), left, frame.zone).code
    others = {"$map": {"input": typical, "as": "row", "in": each}}
    return Term(logic.settled_by(True, {"$concatArrays": [f"{matches}.c0", others]}), TEST)


def _looked_up(plan: Plan, stages: list[Json], outside: Outside, frame: Frame) -> str:
    name = frame.statement.new_field()
    frame.stages.append(outside.lookup(plan.collection, stages, name))
    return f"${name}"


def _only_column(plan: Plan) -> Term:
    if len(plan.columns) != 1:
        raise QueryError(f"This subquery must give one column, and not {len(plan.columns)}.")
    return plan.columns[0][1]


def _found(stored: Any, frame: Frame) -> Term:
    return Term({"$literal": stored}, constant=from_bson(stored, frame.zone))
