"""Finds the rows that an update or delete reaches.

The caller's expressions only ever run in this SELECT, over what the caller may see.
"""

from collections.abc import Sequence
from typing import Any, Literal

from sqlglot import exp

from deskhand.core.errors import Refused, shortened
from deskhand.core.principal import Grant
from deskhand.data.rewriting import select_from
from deskhand.data.session import Row, Session
from deskhand.data.sight import View
from deskhand.data.sql.fence import can_fail
from deskhand.data.sql.names import exact
from deskhand.data.stored_rows import Identity, StoredRows

MAX_ROWS_A_CHANGE = 100_000

Expect = Literal["one", "many"] | int


def checked_expect(raw: Any) -> Expect:
    if raw in ("one", "many") or (type(raw) is int and raw > 0):
        expect: Expect = raw
        return expect
    raise ValueError(f"`expect` is one, many or a number above 0, not {shortened(raw)}.")


def find_targets(
    session: Session,
    view: View,
    grants: Sequence[Grant],
    where: Sequence[exp.Expr],
    expect: Expect,
    computed: Sequence[exp.Expr] = (),
) -> list[tuple[Identity, Row]]:
    """Each row's identity, and what the `computed` expressions give for it."""
    rewriter = session.rewriter
    query = select_from(view.name, [exp.Literal.number(1), *computed]).where(*where)
    target = query.args["from_"].this
    names, fenced = rewriter.resolve(query), can_fail(query, session.language)
    for relation in names.tables:
        rows = rewriter.rows_for(relation, names, fenced=fenced)
        if relation.node is target:
            rows.where(rewriter.rule(view, grants), copy=False)
            _carry_out(StoredRows(session, view).identity_fields, rows, query)
        rewriter.swap(relation, rows)
    found = session.execute(query.limit(_most(expect) + 1, copy=False))
    _check_count(len(found), expect, view.name)
    return [(tuple(row[1 + len(computed) :]), row[1 : 1 + len(computed)]) for row in found]


def _carry_out(fields: Sequence[str], inner: exp.Select, outer: exp.Select) -> None:
    """After the caller's names are resolved, so that a hidden key stays out of their reach."""
    for position, field in enumerate(fields):
        carried = f"deskhand_key_{position}"
        inner.append("expressions", exp.Column(this=exact(field)).as_(exact(carried)))
        outer.append("expressions", exp.Column(this=exact(carried)))


def _most(expect: Expect) -> int:
    most = expect if isinstance(expect, int) else {"one": 1, "many": MAX_ROWS_A_CHANGE}[expect]
    return min(most, MAX_ROWS_A_CHANGE)


def _check_count(count: int, expect: Expect, table: str) -> None:
    if count == 0 and expect == "one":
        raise Refused(
            f"No row of {table} that you may change matches, so nothing was written.",
            code="no_match",
        )
    if count > _most(expect):
        most = "one row" if _most(expect) == 1 else f"{_most(expect):,} rows"
        raise Refused(
            f"More than {most} of {table} would change, so nothing was written.",
            code="too_many_rows",
        )
