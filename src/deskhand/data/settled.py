"""An expression with the values of its settled parts written in, for an approval to show."""

from collections.abc import Collection
from typing import Any

from sqlglot import exp

from deskhand.core.values import Json, plain
from deskhand.data.session import Session
from deskhand.data.sql.binding import bound_to


def with_settled_parts(
    session: Session, expression: exp.Expr, row: Json, pending: Collection[str]
) -> exp.Expr:
    """`row` holds the settled columns, in lower case, and `pending` the unsettled bound names."""

    def settled(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Placeholder) and node.name not in pending:
            return _literal(bound_to(node).value)
        if isinstance(node, exp.Column) and not node.parent_select and node.name.lower() in row:
            return _literal(row[node.name.lower()])
        is_one_value = isinstance(node, exp.Subquery) and not isinstance(node.parent, exp.In)
        if is_one_value or isinstance(node, exp.Exists):
            query = session.restricted(exp.Select(expressions=[node.copy()]))
            return _literal(session.execute(query)[0][0])
        return node

    return expression.transform(settled)


def _literal(value: Any) -> exp.Expr:
    value = plain(value)
    return exp.convert(str(value) if isinstance(value, dict | list) else value)
