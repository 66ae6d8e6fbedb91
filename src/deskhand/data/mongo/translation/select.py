"""Translates a query: its tables, joins, results and order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.values import from_text
from deskhand.data.mongo.collection import ID, Collection
from deskhand.data.mongo.translation.expressions import term_of
from deskhand.data.mongo.translation.frame import FENCE, Columns, Frame, Outside, Plan
from deskhand.data.mongo.translation.grouping import aggregates_in, group
from deskhand.data.mongo.translation.logic import as_filter
from deskhand.data.mongo.translation.terms import Term, is_null, or_null, untranslatable
from deskhand.data.mongo.values import as_if_stored
from deskhand.data.sql.fence import conjuncts
from deskhand.data.sql.names import implied_name

MOST_STAGES = 1_000
_ONE_ROW: dict[str, Any] = {"$documents": [{}]}


def translate(query: exp.Expr, outside: Outside) -> Plan:
    # Parts of a WITH that each use the last one twice would else double without end.
    if next(outside.statement.numbers) > 10 * MOST_STAGES:
        raise untranslatable("a query with so many parts")
    if (clause := query.args.get("with_")) and clause.args.get("recursive"):
        raise untranslatable("WITH RECURSIVE", "A `mongo` action can use $graphLookup.")
    if query.args.get("qualify") or query.args.get("windows"):
        raise untranslatable("a window", "A `mongo` action can use $setWindowFields.")
    if isinstance(query, exp.Select):
        return _select(query, Frame(outside))
    if isinstance(query, exp.Union):
        plan = _union(query, outside)
    elif isinstance(query, exp.Subquery) and not query.args.get("joins"):
        plan = translate(query.this, outside)
    else:
        raise untranslatable(query.key.upper() if isinstance(query, exp.SetOperation) else query)
    _order_and_limit(query, Frame(outside, plan.stages, [("", plan.columns)]), plan.columns)
    return plan


def stored_columns(shape: Collection) -> Columns:
    return [
        (name, Term(f"${name}", column.type, path=name, field=shape.field_at(name)))
        for name, column in shape.columns.items()
    ]


def keep_where(condition: exp.Expr, frame: Frame) -> None:
    """The tests that need no subquery come first, to spare the others their lookups."""
    for test in sorted(conjuncts(condition), key=lambda each: bool(each.find(exp.Query))):
        passing = as_filter(term_of(test, frame))
        frame.stages.append({"$match": passing})


def _select(select: exp.Select, frame: Frame) -> Plan:
    collection = _read_tables(select, frame)
    results = [each for each in select.expressions if isinstance(each, exp.Alias)]
    frame.aliases = {each.alias: partial(term_of, each.this, frame) for each in results}
    if where := select.args.get("where"):
        keep_where(where.this, frame)
    aggregates, having = list(aggregates_in(select)), select.args.get("having")
    if aggregates or having or select.args.get("group"):
        group(frame, _group_keys(select, frame), aggregates)
    if having:
        keep_where(having.this, frame)
    columns = [column for each in select.expressions for column in _results(each, frame)]
    if distinct := select.args.get("distinct"):
        if distinct.args.get("on"):
            raise untranslatable("DISTINCT ON")
        columns = _distinct(columns, frame)
    _order_and_limit(select, frame, columns)
    return Plan(collection, frame.stages, columns)


def _read_tables(select: exp.Select, frame: Frame) -> Collection | None:
    source = select.args.get("from_")
    if source is None:
        frame.stages.append(_ONE_ROW)
        return None
    first = _relation(source.this, frame.outside)
    frame.stages += first.stages
    frame.relations.append((source.this.alias_or_name, first.columns))
    for join in select.args.get("joins") or ():
        _join(join, frame)
    return first.collection


def _relation(node: exp.Expr, outside: Outside) -> Plan:
    statement = outside.statement
    if node.args.get("joins") or not isinstance(node, exp.Table | exp.Subquery):
        raise untranslatable(node)
    if isinstance(node, exp.Subquery):
        return _renamed(translate(node, outside), node)
    if not node.db:
        cte = _part_of_a_with(node)
        return _renamed(_renamed(translate(cte.this, outside), cte), node)
    shape = statement.shape_of(node)
    statement.database = statement.database or shape.schema
    if shape.schema != statement.database:
        raise untranslatable("a query of collections in different databases")
    return _renamed(Plan(shape, [], stored_columns(shape)), node)


def _part_of_a_with(table: exp.Table) -> exp.CTE:
    """The nearest, since a rule's parts are numbered like the caller's."""
    around = table.parent
    while around is not None:
        clause = around.args.get("with_")
        for cte in clause.expressions if clause else ():
            if cte.alias == table.name:
                return cast(exp.CTE, cte)
        around = around.parent
    raise untranslatable(table)


def _renamed(plan: Plan, node: exp.Expr) -> Plan:
    names = node.alias_column_names
    names += [name for name, _ in plan.columns[len(names) :]]
    return replace(plan, columns=[(n, t) for n, (_, t) in zip(names, plan.columns, strict=False)])


def _join(join: exp.Join, frame: Frame) -> None:
    if join.side not in ("", "LEFT") or join.method or join.args.get("using"):
        raise untranslatable("this kind of join", "Use JOIN or LEFT JOIN, with ON.")
    beside, alias = Outside(frame.statement, frame), join.this.alias_or_name
    # A table that is joined sees the queries around this one, but not the tables before it.
    plan = _relation(join.this, replace(beside, frame=Frame(frame.outside)))
    if condition := join.args.get("on"):
        both = Frame(beside, relations=[*frame.relations, (alias, plan.columns)])
        for column in condition.walk(prune=lambda each: isinstance(each, exp.Query)):
            _ = isinstance(column, exp.Column) and both.own(column)
        keep_where(condition, Frame(beside, plan.stages, [(alias, plan.columns)]))
    name = frame.statement.new_field()
    unwind = {"path": f"${name}", "preserveNullAndEmptyArrays": join.side == "LEFT"}
    frame.stages += [beside.lookup(plan.collection, plan.projected(), name), {"$unwind": unwind}]
    frame.relations.append((alias, plan.columns_in(f"{name}.")))


def _group_keys(select: exp.Select, frame: Frame) -> list[exp.Expr]:
    clause = select.args.get("group") or exp.Group()
    if any(value for part, value in clause.args.items() if part != "expressions"):
        raise untranslatable(clause)
    named = {each.alias: each.this for each in select.expressions if isinstance(each, exp.Alias)}

    def meant(key: exp.Expr) -> Any:
        if isinstance(key, exp.Literal) and key.is_int:
            return _at_position(select.expressions, key).unalias()
        is_an_alias = isinstance(key, exp.Column) and not key.table and frame.own(key) is None
        return named.get(key.name, key) if is_an_alias else key

    return [meant(key) for key in clause.expressions]


def _results(result: exp.Expr, frame: Frame) -> Iterator[tuple[str, Term]]:
    if isinstance(result, exp.Star | exp.Column) and result.is_star:
        for alias, columns in frame.relations:
            if result.text("table") in ("", alias):
                yield from ((name, frame.as_grouped(name, term)) for name, term in columns)
    elif isinstance(result, exp.JSONExtract | exp.JSONExtractScalar):
        yield result.expression.name, term_of(result, frame)
    else:
        yield implied_name(result), term_of(result.unalias(), frame)


def _distinct(columns: Columns, frame: Frame) -> Columns:
    cells = {f"c{n}": or_null(term.code) for n, (_, term) in enumerate(columns)}
    frame.stages.append({"$group": {"_id": cells}})
    kept = Plan(None, [], columns).columns_in("_id.")
    pairs = zip(columns, kept, strict=True)
    frame.grouped = {(repr(before.code),): after for (_, before), (_, after) in pairs}
    return kept


def _union(union: exp.Union, outside: Outside) -> Plan:
    """By lookups, since a transaction cannot use `$unionWith`."""
    frame, first, names = Frame(outside, [_ONE_ROW]), None, []
    for branch in _branches(union):
        beside = Outside(outside.statement, Frame(outside))
        plan = translate(branch, beside)
        first = first or plan
        if len(plan.columns) != len(first.columns):
            raise QueryError("The parts of a UNION must have the same number of columns.")
        pairs = zip(plan.columns, first.columns, strict=True)
        plan.columns = [(name, _typed_like(own, top, frame)) for (name, own), (_, top) in pairs]
        names.append(outside.statement.new_field())
        frame.stages.append(beside.lookup(plan.collection, plan.projected(), names[-1]))
    assert first is not None
    rows = {"rows": {"$concatArrays": [f"${name}" for name in names]}}
    frame.stages += [{"$replaceWith": rows}, {"$unwind": "$rows"}]
    columns = first.columns_in("rows.")
    columns = _distinct(columns, frame) if union.args.get("distinct") else columns
    return Plan(None, frame.stages, columns)


def _branches(union: exp.Union) -> list[exp.Expr]:
    later, left = [union.expression], union.this
    while type(left) is exp.Union and left.args.get("distinct") == union.args.get("distinct"):
        later.append(left.expression)
        left = left.this
    return [left, *reversed(later)]


def _typed_like(term: Term, first: Term, frame: Frame) -> Term:
    """As in PostgreSQL, text in a later part of a UNION takes the type of the first part's."""
    field = first.field
    if not term.is_written or field is None or not isinstance(term.constant, str | dict | list):
        return term
    is_json = field.type == "json" and isinstance(term.constant, str)
    value = from_text(str(term.constant), field.name) if is_json else term.constant
    return Term({"$literal": as_if_stored(value, field, frame.zone)})


def _order_and_limit(query: exp.Expr, frame: Frame, columns: Columns) -> None:
    if order := query.args.get("order"):
        keys: dict[str, int] = {}
        for each in order.expressions:
            for name, direction in _sort_keys(each, _sorted_by(each.this, frame, columns), frame):
                keys.setdefault(name, direction)
        frame.stages.append({"$sort": keys})
    if (skipped := _count(query.args.get("offset"), frame)) is not None:
        frame.stages.append({"$skip": skipped} if skipped else FENCE)
    if (most := _count(query.args.get("limit"), frame)) is not None:
        frame.stages.append({"$limit": most} if most else {"$match": {"$expr": False}})


def _sorted_by(node: exp.Expr, frame: Frame, columns: Columns) -> Term:
    if isinstance(node, exp.Literal) and node.is_int:
        term: Term = _at_position(columns, node)[1]
        return term
    bare = isinstance(node, exp.Column) and not node.table
    named = (term for name, term in columns if bare and name == node.name)
    return next(named, None) or term_of(node, frame)


def _sort_keys(ordered: exp.Expr, term: Term, frame: Frame) -> Iterator[tuple[str, int]]:
    """MongoDB takes NULL for the least value, and only that order can come from an index."""
    direction = -1 if ordered.args.get("desc") else 1
    if bool(ordered.args.get("nulls_first")) != (direction == 1) and term.path != ID:
        yield frame.keep(is_null(term.code)), direction
    yield term.path or frame.keep(or_null(term.code)), direction


def _count(clause: exp.Expr | None, frame: Frame) -> int | None:
    if clause is None:
        return None
    if isinstance(clause, exp.Fetch):
        raise untranslatable(clause, "Use LIMIT.")
    value = term_of(clause.expression, frame).constant
    if value is not None and (type(value) is not int or value < 0):
        raise QueryError(f"{clause.key.upper()} takes a whole number that is not negative.")
    return None if value is None else min(value, 2**53)


def _at_position(results: Sequence[Any], position: exp.Literal) -> Any:
    if not 1 <= int(position.name) <= len(results):
        raise QueryError(f"There is no result at position {position.name}.")
    return results[int(position.name) - 1]
