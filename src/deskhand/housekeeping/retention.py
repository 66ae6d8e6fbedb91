"""Removes what is old and no longer needed. Each stage leaves a state that is whole."""

import threading
from datetime import timedelta

import sqlalchemy as sa

from deskhand.agents.chat_threads import threads
from deskhand.agents.conversations import conversations
from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.data.change_feed import changes, latest
from deskhand.flows.notifiers.outbox import deliveries
from deskhand.flows.triggers.tables import watches
from deskhand.housekeeping import belongings
from deskhand.housekeeping.ages import Ages
from deskhand.housekeeping.old_firings import remove_old_firings
from deskhand.housekeeping.old_runs import OldRuns
from deskhand.housekeeping.sweep import Sweep
from deskhand.housekeeping.unused_uploads import remove_unused_uploads
from deskhand.runs.log import RunLog
from deskhand.runs.notifications import notifications
from deskhand.runs.request_keys import request_keys
from deskhand.runs.segments import SegmentRecords
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import events, runs, workers
from deskhand.runs.uploads import uploads
from deskhand.search.catalog import indexes

_SECONDS_A_DAY = 86_400


def prune(
    admin: Caller, age: timedelta, failed_age: timedelta | None, stop: threading.Event | None = None
) -> Json:
    sweep, ages = Sweep(admin.services[State], stop), Ages.at(admin.now, age, failed_age)
    admin.services[RunLog].expire()
    # Before the runs: a live key would begin its run anew, and a firing's outcome is its run's.
    belongings.empty_request_keys(sweep, ages.is_old(request_keys.c.made_at), ages=ages)
    remove_old_firings(sweep, ages)
    OldRuns(admin, sweep, ages).remove()
    _remove_conversations(sweep, ages)
    _remove_changes(sweep, ages)
    _remove_notifications(sweep, ages)
    _remove_events(sweep, ages)
    _remove_segments(sweep, ages)
    remove_unused_uploads(sweep, ages.is_old(uploads.c.uploaded_at))
    sweep.delete("workers", workers.c.id, workers.c.seen_at < timestamp(-_SECONDS_A_DAY))
    return {"removed": sweep.removed(), "notes": sweep.notes}


def _remove_conversations(sweep: Sweep, ages: Ages) -> None:
    has_runs = sa.exists().where(runs.c.conversation == conversations.c.id)
    tests = (ages.is_old(conversations.c.used_at), ~has_runs)
    for ids in sweep.keys(conversations.c.id, *tests):
        with sweep.state.transaction() as connection:
            sweep.counts["conversations"] += belongings.delete_conversations(
                connection, ids, *tests
            )
    belongings.delete_stray_threads(sweep, ages.is_old(threads.c.made_at))


def _remove_changes(sweep: Sweep, ages: Ages) -> None:
    """A change has its run's age. A load has no run, and is older than the changes after it.
    The newest stays, since cursors are set by it."""
    has_no_run = ~sa.exists().where(runs.c.id == changes.c.run)
    newest_old = sa.select(sa.func.max(changes.c.id)).where(changes.c.path != "", has_no_run)
    if (last := sweep.rows(newest_old)[0][0]) is None:
        return
    # A trigger that has been off for so long begins anew, and reads no old change.
    is_followed = watches.c.left_at.is_(None) | ~ages.is_old(watches.c.left_at)
    of_triggers = sweep.values(sa.select(watches.c.cursor).where(is_followed))
    of_tables = [int(each) for each in of_triggers if each and each.isdecimal()]
    last = min(last, latest(sweep.state) - 1, *of_tables)
    # An index that has not read them may never be used again. If it is, it is compared whole.
    behind = indexes.update().where(indexes.c.feed_cursor < last)
    with sweep.state.transaction() as connection:
        connection.execute(behind.values(compared_with=None))
    sweep.delete("changes", changes.c.id, changes.c.id <= last, has_no_run)


def _remove_notifications(sweep: Sweep, ages: Ages) -> None:
    has_a_run = sa.exists().where(runs.c.id == notifications.c.run)
    unsent = sa.select(deliveries.c.notification).where(deliveries.c.due_at.is_not(None))
    tests = (ages.is_old(notifications.c.made_at), ~has_a_run, notifications.c.id.not_in(unsent))
    for ids in sweep.keys(notifications.c.id, *tests):
        with sweep.state.transaction() as connection:
            belongings.delete_notifications(connection, ids)
        sweep.counts["notifications"] += len(set(ids))


def _remove_events(sweep: Sweep, ages: Ages) -> None:
    """A run may yet wait for any event that was sent after it began."""
    may_go_on = runs.c.status.in_(("running", "waiting", "failed"))
    first = sweep.rows(sa.select(sa.func.min(runs.c.started_at)).where(may_go_on))[0][0]
    before_all = events.c.sent_at < first if first else sa.true()
    sweep.delete("events", events.c.id, ages.is_old(events.c.sent_at), before_all)


def _remove_segments(sweep: Sweep, ages: Ages) -> None:
    records = SegmentRecords(sweep.state)
    with sweep.state.transaction() as connection:
        if not records.exist(connection):
            return
    for rows in sweep.batches(records.finished_before(ages.moment), records.id):
        with sweep.state.transaction() as connection:
            records.delete(connection, [segment for (segment,) in rows])
        sweep.counts["segments"] += len(rows)
