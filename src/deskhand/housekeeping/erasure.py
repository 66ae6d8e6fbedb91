"""Erases one user's conversations.

Their runs stay, emptied. A record's history then still says who changed it, and whatever would
begin such a run again finds that it has ended.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from deskhand.accounts.people import has_a_past, is_declared
from deskhand.agents.chat_threads import SECONDS_FOR_A_RETRY, threads
from deskhand.agents.conversations import conversations
from deskhand.core.context import COMMIT, Caller
from deskhand.core.errors import DeskhandError, InputError, Refused, shortened
from deskhand.core.origin import Origin
from deskhand.core.values import Json
from deskhand.housekeeping import belongings
from deskhand.housekeeping.sweep import ROWS_A_BATCH, Row, Sweep
from deskhand.housekeeping.unused_uploads import remove_unused_uploads
from deskhand.runs.log import RunLog
from deskhand.runs.notifications import notifications
from deskhand.runs.request_keys import request_keys
from deskhand.runs.segments import SegmentRecords, run_of
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import runs, steps
from deskhand.runs.uploads import uploads

ERASED = DeskhandError("This run's conversation has been erased.", code="erased")
_UNFINISHED = ("running", "waiting")

Runs = list[Row]


def erase(admin: Caller, user: str) -> Json:
    sweep = Sweep(admin.services[State])
    _insist_on_a_user(admin, user)
    admin.services[RunLog].expire()
    by_conversation = _runs_by_conversation(sweep, user)
    unfinished = _unfinished(sweep.state, by_conversation)
    free = {
        conversation: its_runs
        for conversation, its_runs in by_conversation.items()
        if unfinished.isdisjoint(each.id for each in its_runs)
    }
    segments = _segments_of(sweep.state, {each.id for found in free.values() for each in found})
    for batch in _batches(free):
        _erase(sweep, batch, segments)
    belongings.empty_request_keys(sweep, request_keys.c.user_name == user)
    # One that only holds a key keeps a chat client's retry from writing again.
    is_no_key = sa.cast(threads.c.place, sa.Text).contains('"conversation"')
    is_past = threads.c.made_at < timestamp(-SECONDS_FOR_A_RETRY)
    belongings.delete_stray_threads(sweep, threads.c.user_name == user, is_no_key | is_past)
    remove_unused_uploads(sweep, uploads.c.user_name == user)
    return {"removed": sweep.removed(), "unfinished": sorted(unfinished)}


def _insist_on_a_user(admin: Caller, user: str) -> None:
    with admin.services[State].transaction() as connection:
        if is_declared(admin.workspace, user):
            return
        if not (user.isprintable() and has_a_past(connection, user)):
            raise InputError(f"Nobody has had the name {shortened(user)}.", code="unknown_user")


def _runs_by_conversation(sweep: Sweep, user: str) -> dict[str, Runs]:
    """With the runs that those have queued, whose input quotes them."""
    own = sa.select(conversations.c.id).filter_by(user_name=user)
    found: dict[str, Runs] = {conversation: [] for conversation in sweep.values(own)}
    query = sa.select(runs.c.id, runs.c.user_name, runs.c.conversation, runs.c.status)
    query = query.add_columns(runs.c.origin).filter_by(user_name=user).order_by(runs.c.started_at)
    placed: dict[str | None, tuple[str, Origin]] = {}
    for run in sweep.rows(query):
        origin, conversation = Origin(**run.origin or {}), run.conversation
        if origin.run in placed and _was_queued_by(placed[origin.run][1], origin):
            conversation = conversation or placed[origin.run][0]
        if conversation:
            found.setdefault(conversation, []).append(run)
            placed[run.id] = conversation, origin
    return found


def _was_queued_by(parent: Origin, child: Origin) -> bool:
    """And is not the work of a trigger or a case, which the parent only set off."""
    return (parent.case, list(parent.triggers)) == (child.case, list(child.triggers))


def _unfinished(state: State, by_conversation: dict[str, Runs]) -> set[str]:
    """A run that was cancelled may still be in the middle of a step."""
    with state.transaction() as connection:
        in_flight = SegmentRecords(state).in_flight(connection)
        under_way = {each.run for each in in_flight if each.is_under_way}
    every = (run for found in by_conversation.values() for run in found)
    return {run.id for run in every if run.status in _UNFINISHED or run.id in under_way}


def _segments_of(state: State, ids: set[str]) -> dict[str, list[str]]:
    records, found = SegmentRecords(state), defaultdict(list)
    with state.transaction() as connection:
        every = records.ids().execution_options(yield_per=10_000)
        for segment in connection.scalars(every) if records.exist(connection) else ():
            if run_of(segment) in ids:
                found[run_of(segment)].append(segment)
    return found


def _batches(by_conversation: dict[str, Runs]) -> Iterator[dict[str, Runs]]:
    """A conversation is never split, so one that is interrupted is found whole the next time."""
    batch, size = {}, 0
    for conversation, its_runs in by_conversation.items():
        batch[conversation], size = its_runs, size + len(its_runs) + 1
        if size >= ROWS_A_BATCH:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _erase(sweep: Sweep, batch: dict[str, Runs], segments: dict[str, list[str]]) -> None:
    found, records = [run for each in batch.values() for run in each], SegmentRecords(sweep.state)
    with sweep.state.transaction() as connection:
        sweep.counts["conversations"] += belongings.delete_conversations(connection, list(batch))
        for start in range(0, len(found), ROWS_A_BATCH):
            ids = [each.id for each in found[start : start + ROWS_A_BATCH]]
            _empty_runs(connection, ids)
            _empty_steps(connection, ids)
            belongings.delete_those_of_runs(connection, found[start : start + ROWS_A_BATCH])
            told = sa.select(notifications.c.id).where(notifications.c.run.in_(ids))
            belongings.delete_notifications(connection, set(connection.scalars(told)))
            if recorded := [segment for run in ids for segment in segments[run]]:
                records.delete(connection, recorded)
        if connection.scalar(sa.select(sa.exists().where(runs.c.conversation.in_(list(batch))))):
            raise _in_use()
    sweep.counts["runs"] += len(found)


def _empty_runs(connection: sa.Connection, ids: Sequence[str]) -> None:
    """A failed one becomes cancelled, since a retry would have nothing to go by."""
    ended = runs.update().where(runs.c.id.in_(ids), runs.c.status.not_in(_UNFINISHED))
    nothing = dict.fromkeys(("input", "output", "texts", "conversation"), sa.null())
    if connection.execute(ended.values(nothing)).rowcount != len(ids):
        raise _in_use()
    connection.execute(ended.where(runs.c.status != "done"), {"error": ERASED.to_json()})
    connection.execute(ended.where(runs.c.status == "failed"), {"status": "cancelled"})


def _empty_steps(connection: sa.Connection, ids: Sequence[str]) -> None:
    theirs = steps.c.run.in_(ids)
    commits = sa.select(steps.c.run, steps.c.path, steps.c.output).where(theirs)
    committed = connection.execute(commits.filter_by(kind=COMMIT, status="done")).all()
    emptied = dict.fromkeys(("input", "output", "error"), sa.null())
    connection.execute(steps.update().where(theirs).values(emptied))
    unsuccessful = steps.update().where(theirs, steps.c.status != "done")
    connection.execute(unsuccessful, {"error": ERASED.to_json()})
    for run, path, output in committed:
        receipts = {"output": {"receipts": output["receipts"]}}
        connection.execute(steps.update().filter_by(run=run, path=path), receipts)


def _in_use() -> Refused:
    cause = "One of the conversations went on while it was being erased. Erase again."
    return Refused(cause, code="state_in_use")
