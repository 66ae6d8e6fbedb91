"""Matches a filter's text to the values really stored, whatever their case, accents or dots."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from sqlglot import exp

from deskhand.core.words import folded
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import bound_to, parameter
from deskhand.data.sql.names import Names, exact

if TYPE_CHECKING:
    from deskhand.data.session import Session

_MOST_SPELLINGS = 100


def match_stored_values(
    query: exp.Query, names: Names, loose: Collection[str], session: "Session"
) -> None:
    """Where a text column is tested against a loose input, test it against the stored spellings."""
    for test in list(query.find_all(exp.EQ, exp.NEQ, exp.In)) if loose else ():
        columns = [
            each for each in test.iter_expressions() if not isinstance(each, exp.Placeholder)
        ]
        origin = names.origin(columns[0]) if len(columns) == 1 else None
        if origin is None or (isinstance(test, exp.In) and test.this is not columns[0]):
            continue
        values = [each for each in test.iter_expressions() if each is not columns[0]]
        wanted = [bound_to(each).value for each in values]
        if all(each.name in loose for each in values) and all(isinstance(w, str) for w in wanted):
            spellings = _stored(session, str(origin.table), columns[0].name, wanted)
            if spellings is not None:
                _test_against(test, columns[0], spellings)


def _stored(session: "Session", table: str, field: str, wanted: list[str]) -> list[str] | None:
    """The spellings to look for, or None where the wanted ones will do."""
    column_type = session.sight.view(table).shape.columns[field].type
    if column_type not in ("string", "choice"):
        return None

    def distinct(only: list[str] | None) -> exp.Query:
        column: exp.Expr = exp.Column(this=exact(field))
        column = exp.cast(column, "TEXT") if column_type == "choice" else column
        query = select_from(table, [column]).distinct()
        if only is not None:
            query.where(
                exp.In(this=column.copy(), expressions=list(map(parameter, only))), copy=False
            )
        return session.restricted(query)

    present = {row[0] for row in session.execute(distinct(wanted))}
    missing = {folded(text) for text in wanted if text not in present}
    if not missing:
        return None
    alike = [row[0] for row in session.stream(distinct(None)) if folded(str(row[0])) in missing]
    return [*present, *filter(None, alike[: _MOST_SPELLINGS * len(missing)])]


def _test_against(test: exp.Expr, column: exp.Expr, spellings: list[str]) -> None:
    among: exp.Expr = exp.In(this=column, expressions=list(map(parameter, spellings)))
    if not spellings:
        # Nothing is stored under that name. The test stays false, and unknown for NULL.
        among = exp.paren(exp.NEQ(this=column, expression=column.copy()), copy=False)
    test.replace(exp.Not(this=among) if isinstance(test, exp.NEQ) else among)
