"""Removes old firings. Those of files and webhooks leave their ids, to know a repeat by."""

from collections.abc import Sequence

import sqlalchemy as sa

from deskhand.core.files import FILE
from deskhand.flows.triggers.firings import DUE, IS_EMPTIED, OUTCOME, REFUSED, STOPPED, WITH_RUNS
from deskhand.flows.triggers.inputs import BODY
from deskhand.flows.triggers.tables import deliveries, firings
from deskhand.housekeeping.ages import Ages
from deskhand.housekeeping.sweep import Row, Sweep
from deskhand.runs.tables import runs

IS_UNSETTLED = (firings.c.status == DUE) | firings.c.id.in_(
    sa.select(deliveries.c.firing).where(deliveries.c.reason.is_(None))
)
"""It has yet to start, or its file still lies in the watched folder."""
_FAILED_BEFORE = "This was delivered before. Its run did not succeed, and has since been removed."


def remove_old_firings(sweep: Sweep, ages: Ages) -> None:
    had_no_run = firings.c.status.in_((REFUSED, STOPPED))
    is_over = ages.is_over(runs) | (had_no_run & ages.is_an_old_failure(firings.c.found_at))
    query = sa.select(firings.c.id, firings.c.run, firings.c.data, OUTCOME).select_from(WITH_RUNS)
    for rows in sweep.batches(query.where(is_over, ~IS_UNSETTLED, ~IS_EMPTIED), firings.c.id):
        with sweep.state.transaction() as connection:
            _remove(connection, rows)
        sweep.counts["firings"] += len(rows)


def _remove(connection: sa.Connection, rows: Sequence[Row]) -> None:
    filed = deliveries.c.firing.in_([each.id for each in rows]) & deliveries.c.reason.is_not(None)
    connection.execute(deliveries.delete().where(filed))
    for each in rows:
        # It may have been fired or delivered again since it was read.
        own = (firings.c.id == each.id, firings.c.run == each.run, firings.c.status != DUE)
        if not _may_come_again(each):
            connection.execute(firings.delete().where(*own))
            continue
        failure = {"status": "cancelled", "reason": _FAILED_BEFORE}
        ending = {"status": "done", "reason": None} if each.outcome == "done" else failure
        connection.execute(firings.update().where(*own).values(about="", data=sa.null(), **ending))


def _may_come_again(firing: Row) -> bool:
    """A cursor keeps a tick or a row from being found twice. Nothing keeps a sender from it."""
    has_run = firing.outcome not in (REFUSED, STOPPED)
    return has_run and not {FILE, BODY}.isdisjoint(firing.data or ())
