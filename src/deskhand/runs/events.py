"""Events that runs wait for."""

import zlib
from typing import Any

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import IS_OPEN, events, pauses, runs

_TOPIC_LOCKS = 0x746F7063


def send(state: State, event_id: str, topic: str, data: Json, by: str) -> None:
    """Once for each id. The runs that it reaches are left for a worker to wake."""
    row = {"id": event_id, "topic": topic, "data": data, "sent_by": by, "sent_at": timestamp()}
    has_come = for_the_pause().correlate(pauses, runs).exists()
    goes_on = sa.select(runs.c.ended_at.is_(None)).where(IS_OPEN, has_come).correlate(pauses)
    reached = pauses.update().filter_by(topic=topic, answered_at=None)
    with state.transaction() as connection:
        lock_the_topic(connection, topic)
        connection.execute(state.insert_once(events), row)
        connection.execute(reached.where(goes_on.scalar_subquery()), {"due_at": row["sent_at"]})


def lock_the_topic(connection: sa.Connection, topic: str) -> None:
    """Of an event and a wait that come at once, the second then sees the first. SQLite has one
    writer at a time anyway."""
    if connection.dialect.name == "postgresql":
        key = sa.literal(_TOPIC_LOCKS << 32 | zlib.crc32(topic.encode()), sa.BigInteger)
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))


def for_the_pause() -> sa.Select[Any]:
    """An event reaches every wait that is open. One that came earlier in a run is kept for that
    run's next wait, so a quick reply is not lost."""
    other = pauses.alias()
    was_taken = sa.exists().where(other.c.run == pauses.c.run, other.c.event == events.c.id)
    is_kept = (events.c.sent_at >= runs.c.started_at) & ~was_taken.correlate(pauses, events)
    is_in_time = pauses.c.wake_at.is_(None) | (events.c.sent_at <= pauses.c.wake_at)
    return events.select().where(
        events.c.topic == pauses.c.topic,
        (events.c.sent_at >= pauses.c.asked_at) | is_kept,
        is_in_time,
    )
