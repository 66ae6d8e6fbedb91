"""Each tick, file, crossing or delivery is recorded once, before anything is started for it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

import sqlalchemy as sa

from deskhand.calls.queueing import run_id_for
from deskhand.core.context import Caller
from deskhand.core.origin import Origin
from deskhand.core.values import Json, plain
from deskhand.flows.triggers.tables import firings, standings
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import runs

DUE, STARTED, REFUSED, STOPPED = "due", "started", "refused", "stopped"
FAILURES = (REFUSED, STOPPED, "failed", "rejected", "cancelled")

WITH_RUNS = firings.outerjoin(runs, runs.c.id == firings.c.run)
OUTCOME = sa.func.coalesce(runs.c.status, firings.c.status).label("outcome")
"""The run's status, once there is a run."""
IS_EMPTIED = firings.c.about == ""
"""Retention has left only its id, by which the same delivery is still known."""
_ROWS_A_BATCH = 1_000


@dataclass(frozen=True)
class Occurrence:
    identity: Any
    """Equal for two sightings of one occurrence."""
    about: str
    data: Json | None
    """What templates see. None where nothing could be read."""
    cause: Origin = field(default_factory=Origin)
    fault: str | None = None
    """Why it can have no run."""


def firing_id(trigger: str, occurrence: Occurrence) -> str:
    return run_id_for("trigger", trigger, occurrence.identity)


def record(
    connection: sa.Connection, caller: Caller, trigger: str, found: Sequence[Occurrence]
) -> None:
    """In batches, since PostgreSQL ends a transaction that hears nothing for long."""
    state, secrets, found_at = caller.services[State], caller.workspace.secrets(), timestamp()
    seed = standing_of(connection, state, trigger).seed
    rows = (
        {
            "id": firing_id(trigger, each),
            # Another workspace may have this trigger too, and write to the same ledger.
            "run": run_id_for(seed, firing_id(trigger, each)),
            "trigger_name": trigger,
            "about": storable(secrets.mask(each.about)),
            "status": DUE,
            "found_at": found_at,
            "position": position,
            "reason": each.fault and storable(each.fault),
            "data": secrets.mask(plain(each.data)),
            "origin": asdict(each.cause),
        }
        for position, each in enumerate(found)
    )
    while batch := [*islice(rows, _ROWS_A_BATCH)]:
        connection.execute(state.insert_once(firings), batch)


def standing_of(connection: sa.Connection, state: State, trigger: str) -> Any:
    own = standings.select().filter_by(name=trigger)
    if (row := connection.execute(own).first()) is None:
        connection.execute(state.insert_once(standings), {"name": trigger})
    return row or connection.execute(own).one()


def count_due(connection: sa.Connection, trigger: str) -> int:
    due = sa.select(sa.func.count()).select_from(firings)
    return connection.execute(due.filter_by(trigger_name=trigger, status=DUE)).scalar_one()


def reason_of(firing: Any) -> str | None:
    """For a row with its `outcome`, its `reason` and its run's `error`."""
    if firing.outcome not in FAILURES:
        return None
    told = firing.error["message"] if firing.error else firing.reason
    return told or f"The run was {firing.outcome}."


def storable(text: str) -> str:
    """Names and values from outside may hold a NUL, or half a character."""
    return "".join(each if each.isprintable() else "_" for each in text)
