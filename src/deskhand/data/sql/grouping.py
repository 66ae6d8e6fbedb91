"""Keeps PostgreSQL's GROUP BY working once tables are subqueries and values are bound."""

from collections.abc import Collection, Hashable, Iterator

from sqlglot import exp

from deskhand.data.sql.binding import bound_to
from deskhand.data.sql.functions import TABLE_FUNCTIONS, is_aggregate
from deskhand.data.sql.names import Names, Relation, exact


def group_by_what_the_key_decides(relation: Relation, key: Collection[str], names: Names) -> None:
    """Grouping by a table's key lets a query use its other fields. A subquery has no key."""
    select = relation.node.find_ancestor(exp.Select) if relation.node else None
    group = select.args.get("group") if select else None
    if not select or not group or not key or group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        return
    terms = [_meant_by(term, select, names) for term in group.expressions]
    grouped = {term.name for term in terms if names.origin(term) is relation}
    if grouped.issuperset(key):
        for field in sorted(set(_fields_used(select, relation, names)) - grouped):
            group.append("expressions", exp.Column(this=exact(field), table=exact(relation.alias)))


def _meant_by(term: exp.Expr, select: exp.Select, names: Names) -> exp.Expr:
    """A term of a GROUP BY may be a result's position or alias."""
    for position, result in enumerate(select.expressions, 1):
        by_alias = isinstance(term, exp.Column) and term.name == result.alias
        if (by_alias and not names.origin(term)) or (term.is_int and term.to_py() == position):
            meant: exp.Expr = result.unalias()
            return meant
    return term


def _fields_used(select: exp.Select, relation: Relation, names: Names) -> Iterator[str]:
    for part in select.iter_expressions():
        if part.arg_key not in ("expressions", "distinct", "having", "windows", "qualify", "order"):
            continue
        if isinstance(part, exp.Star | exp.Column) and part.is_star:
            yield from relation.columns if part.text("table") in ("", relation.alias) else ()
        for node in part.walk(prune=lambda each: _aggregates_rows_of(select, each)):
            if names.origin(node) is relation:
                yield node.name


def gives_one_row_of_totals(query: exp.Query) -> bool:
    if not isinstance(query, exp.Select) or query.args.get("group"):
        return False
    calls = list(query.find_all(exp.Anonymous))
    if any(call.name.lower() in TABLE_FUNCTIONS for call in calls):
        return False
    # An aggregate in a subquery may sum up that one's rows, and one in a window keeps them all.
    return any(
        is_aggregate(call) and call.find_ancestor(exp.Select, exp.Window) is query for call in calls
    )


def _aggregates_rows_of(select: exp.Select, node: exp.Expr) -> bool:
    return is_aggregate(node) and node.find_ancestor(exp.Select) is select


def sameness(placeholder: exp.Placeholder) -> Hashable:
    """Equal for two placeholders that must be sent as one value.

    A result matches its GROUP BY or DISTINCT term only if both hold the very same parameter.
    Elsewhere each use stays apart, so that each takes the type of what it is compared with.
    """
    select = placeholder.find_ancestor(exp.Select)
    if not select or not (select.args.get("group") or select.args.get("distinct")):
        return id(placeholder)
    place = (id(select), hash(placeholder.parent), placeholder.arg_key, placeholder.index)
    return (*place, repr(bound_to(placeholder)))


def group_by_position(query: exp.Query) -> None:
    """For Trino, which takes no two bound values for the same, so that a result which holds one
    never matches its term of the GROUP BY."""
    for select in query.find_all(exp.Select):
        group = select.args.get("group")
        results = [each.unalias() for each in select.expressions]
        for term in list(group.expressions) if group and not select.is_star else ():
            if term.find(exp.Placeholder) and term in results:
                term.replace(exp.Literal.number(results.index(term) + 1))
