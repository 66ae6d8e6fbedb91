"""Decides whether a caller's expressions must be kept away from rows that a rule hides.

A planner may run a caller's filter before the rule. If that filter can fail, its error tells of
a hidden row. A fence stops this, at the price of indexes, so harmless tests are copied inside.
"""

from collections.abc import Iterator

from sqlglot import exp

from deskhand.data.sql.functions import is_aggregate
from deskhand.data.sql.language import Language
from deskhand.data.sql.names import Names, Relation, implied_name

SAME_TYPES = "same_types"
"""Noted on a test whose values have its column's type."""

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)
_VALUES = (exp.Literal, exp.Placeholder, exp.Boolean)
_NEVER_FAIL = (
    *_COMPARISONS,
    *_VALUES,
    *(exp.Null, exp.Column, exp.Star, exp.Identifier, exp.Alias, exp.Paren, exp.Tuple),
    *(exp.And, exp.Or, exp.Not, exp.Is, exp.In, exp.Between, exp.Exists, exp.Case, exp.If),
    *(exp.NullSafeEQ, exp.NullSafeNEQ, exp.DataType, exp.DataTypeParam, exp.CurrentDate),
    *(exp.Select, exp.SetOperation, exp.With, exp.CTE, exp.From, exp.Join, exp.Table),
    *(exp.TableAlias, exp.Where, exp.Group, exp.Having, exp.Order, exp.Ordered, exp.Distinct),
)
_NEVER_FAIL_WHEN_LOOSELY_TYPED = (
    exp.Add,
    exp.Sub,
    exp.Mul,
    exp.Div,
    exp.Neg,
    exp.Cast,
    exp.Subquery,
)
_SORTS = (exp.Window, exp.Distinct, exp.Order)


def can_fail(query: exp.Query, language: Language) -> bool:
    """Whether anything that could run before a rule might raise an error."""
    if language.converts_to_compare:
        return True
    return not all(_is_harmless(node, language) for node in _movable(query))


def _movable(query: exp.Query) -> Iterator[exp.Expr]:
    """Every node but the outermost aggregates and results, which run once the rows are chosen.

    What is sorted by is movable: PostgreSQL may sort one table before it joins the rule's.
    """
    waiting = [(child, _runs_last(child, query)) for child in query.iter_expressions()]
    while waiting:
        node, late = waiting.pop()
        if isinstance(node, exp.Query):
            yield from node.walk()
            continue
        late = (late or is_aggregate(node)) and not isinstance(node, _SORTS)
        if not late:
            yield node
        waiting += [(child, late) for child in node.iter_expressions()]


def _runs_last(part: exp.Expr, query: exp.Query) -> bool:
    if part.arg_key != "expressions":
        return part.arg_key in ("limit", "offset")
    return not query.args.get("distinct") and not _is_referred_to(part, query)


def _is_referred_to(result: exp.Expr, query: exp.Query) -> bool:
    """Whether another clause may use a result, by name or by position. SQLite's WHERE can."""
    keys = [query.args[part] for part in ("group", "order") if query.args.get(part)]
    positions = {number.name for clause in keys for number in clause.find_all(exp.Literal)}
    if str((result.index or 0) + 1) in positions:
        return True
    clauses = [each for each in query.iter_expressions() if each.arg_key != "expressions"]
    used = {column.name.lower() for each in clauses for column in each.find_all(exp.Column)}
    return implied_name(result).lower() in used


def _is_harmless(node: exp.Expr, language: Language) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in language.functions_that_cannot_fail
    if isinstance(node, _NEVER_FAIL):
        return True
    if language.loosely_typed:
        return isinstance(node, _NEVER_FAIL_WHEN_LOOSELY_TYPED)
    # A subquery that stands for one value fails when it finds two.
    holds_rows = isinstance(node.parent, exp.From | exp.Join) and node.arg_key == "this"
    return isinstance(node, exp.Subquery) and (holds_rows or node.arg_key == "query")


def harmless_tests(
    relation: Relation, names: Names, language: Language
) -> Iterator[tuple[str, exp.Expr]]:
    """The WHERE's tests of one of this table's columns against values, with the column's name."""
    select = relation.node.find_ancestor(exp.Select) if relation.node else None
    where = select.args.get("where") if select else None
    for test in conjuncts(where.this) if where else ():
        operands = list(test.iter_expressions())
        columns = [each for each in operands if not isinstance(each, _VALUES)]
        # NULL fails each of these tests, so a copy is sound under an outer join too.
        plain = isinstance(test, _COMPARISONS) or (
            isinstance(test, exp.In | exp.Between) and columns[:1] == [test.this]
        )
        if language.converts_to_compare and not test.meta.get(SAME_TYPES):
            continue
        if plain and len(columns) == 1 and names.origin(columns[0]) is relation:
            copy = test.copy()
            for column in copy.find_all(exp.Column):
                column.set("table", None)
            yield columns[0].name, copy


def conjuncts(condition: exp.Expr) -> Iterator[exp.Expr]:
    for node in condition.walk(prune=lambda each: not isinstance(each, exp.And | exp.Paren)):
        if not isinstance(node, exp.And | exp.Paren):
            yield node
