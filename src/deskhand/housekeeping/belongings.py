"""What goes with a run or a conversation, whether that is removed for its age or erased."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.agents.chat_threads import threads
from deskhand.agents.conversations import conversations, exchanges
from deskhand.flows.notifiers.outbox import deliveries
from deskhand.housekeeping.ages import Ages
from deskhand.housekeeping.sweep import Row, Sweep
from deskhand.runs.artifacts import artifacts
from deskhand.runs.feedback import feedback
from deskhand.runs.notifications import notifications, reads
from deskhand.runs.request_keys import SPENT, request_keys
from deskhand.runs.tables import pauses, runs, shared

_NAMED_IN_A_PLAN = {
    "id": runs.c.id,
    "run": runs.c.id,
    "pause": pauses.c.id,
    "conversation": conversations.c.id,
}


def delete_those_of_runs(connection: sa.Connection, found: Sequence[Row]) -> None:
    """Each run comes with its user and its conversation, which lead to the tables' indexes."""
    ids = [each.id for each in found]
    for table in (pauses, shared, feedback):
        connection.execute(table.delete().where(table.c.run.in_(ids)))
    by_user = artifacts.c.user_name.in_({each.user_name for each in found})
    connection.execute(artifacts.delete().where(by_user, artifacts.c.run.in_(ids)))
    within = exchanges.c.conversation.in_({each.conversation for each in found} - {None})
    connection.execute(exchanges.delete().where(within, exchanges.c.run.in_(ids)))


def delete_conversations(connection: sa.Connection, ids: Collection[str], *tests: Any) -> int:
    deletion = conversations.delete().where(conversations.c.id.in_(ids), *tests)
    gone = connection.scalars(deletion.returning(conversations.c.id)).all()
    for table in (exchanges, shared):
        connection.execute(table.delete().where(table.c.conversation.in_(gone)))
    return len(gone)


def delete_notifications(connection: sa.Connection, ids: Collection[str]) -> None:
    connection.execute(notifications.delete().where(notifications.c.id.in_(ids)))
    for table in (reads, deliveries):
        connection.execute(table.delete().where(table.c.notification.in_(ids)))


def empty_request_keys(
    sweep: Sweep, *tests: sa.ColumnElement[bool], ages: Ages | None = None
) -> None:
    """Of keys whose plan names something that is gone, or with `ages` a run that may go. To delete
    one would let a repeat write."""
    keys = request_keys.c
    query = sa.select(keys.id, keys.plan).where(keys.fingerprint != SPENT, *tests)
    for rows in sweep.batches(query, keys.id):
        spent: set[str] = set()
        for part, column in _NAMED_IN_A_PLAN.items():
            named = {key: plan[part] for key, plan in rows if plan.get(part)}
            stays = ~ages.is_over(runs) if ages and column is runs.c.id else sa.true()
            left = sweep.values(sa.select(column).where(column.in_(set(named.values())), stays))
            spent |= {key for key, name in named.items() if name not in left}
        emptied = request_keys.update().values(fingerprint=SPENT, plan=sa.null())
        with sweep.state.transaction() as connection:
            connection.execute(emptied.where(keys.id.in_(spent)))
        sweep.counts["request_keys"] += len(spent)


def delete_stray_threads(sweep: Sweep, *tests: sa.ColumnElement[bool]) -> None:
    """Those that lead a chat client to no conversation."""
    for rows in sweep.batches(sa.select(threads.c.id, threads.c.place).where(*tests), threads.c.id):
        named = {key: place.get("conversation") for key, place in rows}
        kept = conversations.c.id
        left = sweep.values(sa.select(kept).where(kept.in_(set(named.values()) - {None})))
        stray = [key for key, conversation in named.items() if conversation not in left]
        sweep.delete("chat_threads", threads.c.id, threads.c.id.in_(stray), *tests)
