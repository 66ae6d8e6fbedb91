"""Finds the rows that have changed lately, without reading the whole table."""

from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from deskhand.core.values import plain
from deskhand.data import change_feed
from deskhand.data.session import Row
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import cell
from deskhand.data.table import Table
from deskhand.runs.state import State
from deskhand.search.catalog import Index
from deskhand.search.plan import Plan
from deskhand.search.record_text import stored_key, text_of

MAX_RECENT_ROWS = 1_000
"""With more changes than this, the whole table is compared."""
OVERLAP_ROWS = 200
"""The newest rows are read again each time, since a change may commit long after its stamp.
Counting rows, and not minutes, holds whatever the column's type, clock and time zone."""


@dataclass(frozen=True)
class Recent:
    written: set[str]
    """The keys of rows that Deskhand wrote."""
    stamped: dict[str, str]
    """The text of the newest rows, by key."""
    marks: dict[str, Any]
    """Where to go on from, once these have been dealt with."""
    is_whole: bool


def present_marks(plan: Plan) -> dict[str, Any]:
    """Taken before a comparison, so that what changes during it is caught afterwards."""
    newest = _newest(plan, [], None, OVERLAP_ROWS)
    return {
        "feed_cursor": change_feed.latest(plan.services[State]),
        "changed_since": plain(newest[-1][1]) if len(newest) == OVERLAP_ROWS else None,
    }


def recent_changes(plan: Plan, index: Index, *, by_column: bool = True) -> Recent:
    state, key, since = plan.services[State], plan.records.key.name, index.changed_since
    cursor, last, written = index.feed_cursor or 0, change_feed.latest(state), []
    if last > cursor:
        written = change_feed.between(state, cursor, last, _names_of(plan), MAX_RECENT_ROWS)
    rows = [row for change in written for row in change.values() if row]
    is_loaded = not all(any(change.values()) for change in written)
    newest = _newest(plan, index.recipe.fields, since, MAX_RECENT_ROWS) if by_column else []
    is_cut = len(newest) == MAX_RECENT_ROWS and plain(newest[-1][1]) != since
    marks: dict[str, Any] = {"feed_cursor": last}
    if len(newest) >= OVERLAP_ROWS:
        marks["changed_since"] = plain(newest[OVERLAP_ROWS - 1][1])
    return Recent(
        written={stored_key(row[key]) for row in rows if row.get(key) is not None},
        stamped={stored_key(row[0]): text_of(row[2:]) for row in newest},
        marks=marks,
        is_whole=len(written) < MAX_RECENT_ROWS and not (is_cut or is_loaded),
    )


def _newest(plan: Plan, fields: list[str], since: Any, most: int) -> list[Row]:
    """Each row holds the key, when it changed, and the fields."""
    if (column := plan.changed_at) is None:
        return []
    test: exp.Expr = exp.GTE(this=cell(column), expression=parameter(since))
    if since is None:
        test = exp.Not(this=exp.Is(this=cell(column), expression=exp.Null()))
    order = plan.records.sorted_by(column, "DESC")
    return plan.records.read([column, *fields], test, order=order, most=most)


def _names_of(plan: Plan) -> list[str]:
    """One table of a database may be declared under several names."""
    own, physical = plan.records.view.table, plan.records.view.shape.physical.lower()
    tables = [each for each in plan.workspace.all(Table) if each.source == own.source]
    return [each.name for each in tables if (each.physical or each.name).lower() == physical]
