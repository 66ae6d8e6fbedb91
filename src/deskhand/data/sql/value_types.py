"""Gives a bound value the type of the column that it is compared with, as PostgreSQL would.

Other products convert the column. MySQL then finds 0 equal to any word, and 7 to '7b'. DuckDB and
Snowflake fail on the first row that will not convert, and Trino refuses the query.
"""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlglot import exp

from deskhand.core.errors import QueryError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound, bound_to
from deskhand.data.sql.fence import SAME_TYPES

ColumnOf = Callable[[exp.Column], Column | None]

_TESTS = (
    *(exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE),
    *(exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Between),
)
_READ_AS = {
    "integer": "decimal",
    "decimal": "decimal",
    "boolean": "boolean",
    "date": "datetime",
    "datetime": "datetime",
}


def match_value_types(query: exp.Query, column_of: ColumnOf) -> None:
    for test in query.find_all(*_TESTS):
        operands = [e.unnest() if isinstance(e, exp.Paren) else e for e in test.iter_expressions()]
        cells = [each for each in operands if isinstance(each, exp.Column)]
        if len(cells) != 1 or (column := column_of(cells[0])) is None:
            continue
        others = [each for each in operands if each is not cells[0]]
        for each in filter(_is_bound, others):
            bound = bound_to(each)
            each.meta["bound"] = Bound(_typed(bound.value, column), bound.type)
        test.meta[SAME_TYPES] = all(_needs_no_conversion(each, column) for each in others)


def _is_bound(node: exp.Expr) -> bool:
    return isinstance(node, exp.Placeholder) and "bound" in node.meta


def _typed(value: Any, column: Column) -> Any:
    if column.type in ("string", "choice") and isinstance(value, int | float | Decimal | UUID):
        return str(value).lower() if isinstance(value, bool) else str(value)
    if not isinstance(value, str) or not (column.uuid or column.type in _READ_AS):
        return value
    try:
        read: Any = UUID(value) if column.uuid else SCALARS[_READ_AS[column.type]].read(value)
    except ValueError:
        expected = "a UUID" if column.uuid else SCALARS[_READ_AS[column.type]].expected
        raise QueryError(f"{column.name} takes {expected}, not {shortened(value)}.") from None
    is_whole = column.type == "integer" and abs(read) < 2**63 and read == int(read)
    return int(read) if is_whole else read


def _needs_no_conversion(node: exp.Expr, column: Column) -> bool:
    if not _is_bound(node) and not isinstance(node, exp.Literal):
        return False
    value = bound_to(node).value if _is_bound(node) else node.to_py()
    match column.type:
        case "integer":
            return type(value) is int and abs(value) < 2**63
        case "string":
            return isinstance(value, str)
        case "date":
            return type(value) is date
    return column.uuid and isinstance(value, UUID)
