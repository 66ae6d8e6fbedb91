"""GROUP BY and the aggregates."""

from collections.abc import Hashable, Iterator, Sequence

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.values import Json
from deskhand.data.mongo.translation.expressions import signature, term_of
from deskhand.data.mongo.translation.frame import Frame
from deskhand.data.mongo.translation.logic import truth
from deskhand.data.mongo.translation.terms import (
    Term,
    is_null,
    number,
    or_null,
    untranslatable,
    when,
)

AGGREGATES = frozenset({"count", "sum", "avg", "min", "max"})


def aggregates_in(select: exp.Select) -> Iterator[exp.Expr]:
    parts = [*select.expressions, select.args.get("having"), select.args.get("order")]
    for part in filter(None, parts):
        nodes = part.walk(prune=lambda n: isinstance(n, exp.Query | exp.Window) or _aggregates(n))
        yield from filter(_aggregates, nodes)


def group(frame: Frame, keys: Sequence[exp.Expr], aggregates: Sequence[exp.Expr]) -> None:
    """From here on the frame's rows are groups."""
    known: dict[Hashable, Term] = {}
    key_codes, sums = {}, {}
    for position, key in enumerate(keys):
        term = term_of(key, frame)
        key_codes[f"k{position}"] = or_null(term.code)
        known[signature(key, frame)] = term.at(f"$_id.k{position}")
    for position, call in enumerate(aggregates):
        sums[f"a{position}"], known[signature(call, frame)] = _summed(call, f"$a{position}", frame)
    stage = {"$group": {"_id": key_codes or None} | sums}
    if keys:
        frame.stages.append(stage)
    else:
        # SQL sums up no rows in one row, where `$group` gives none.
        one_row = {"$ifNull": [{"$first": "$groups"}, {}]}
        frame.stages += [{"$facet": {"groups": [stage]}}, {"$replaceWith": one_row}]
    frame.grouped = known


def _aggregates(node: exp.Expr) -> bool:
    is_call = isinstance(node, exp.Anonymous) and node.name.lower() in AGGREGATES
    return is_call or isinstance(node, exp.Count | exp.Filter)


def _summed(node: exp.Expr, result: str, frame: Frame) -> tuple[Json, Term]:
    """The accumulator, and the aggregate's value once that has run."""
    call = node.this if isinstance(node, exp.Filter) else node
    name = "count" if isinstance(call, exp.Count) else call.name.lower()
    arguments = [call.this] if isinstance(call, exp.Count) else call.expressions
    is_distinct = len(arguments) == 1 and isinstance(arguments[0], exp.Distinct)
    arguments = arguments[0].expressions if is_distinct else arguments
    if name not in AGGREGATES:
        raise untranslatable(node)
    if len(arguments) != 1:
        raise QueryError(f"{name}() takes one argument.")
    counts_rows = name == "count" and isinstance(arguments[0], exp.Star)
    term = Term({"$literal": 1}) if counts_rows else term_of(arguments[0], frame)
    value = number(term) if name in ("sum", "avg") else or_null(term.code)
    if isinstance(node, exp.Filter):
        value = when(truth(term_of(node.expression.this, frame)), value)
    type_name = {"count": "integer", "avg": "decimal"}.get(name, term.type)
    if is_distinct:
        values = {"$setDifference": [{"$ifNull": [result, []]}, [None]]}
        total = {"$size": values} if name == "count" else {f"${name}": values}
        code = total if name == "count" else when({"$size": values}, total)
        return {"$addToSet": value}, Term(code, type_name)
    if name == "count":
        return {"$sum": when(is_null(value), 0, 1)}, Term({"$ifNull": [result, 0]}, type_name)
    # A sum of no numbers is the integer 0, and any other is a decimal.
    code = (
        when({"$eq": [{"$type": result}, "decimal"]}, result) if name == "sum" else or_null(result)
    )
    return {f"${name}": value}, Term(code, type_name)
