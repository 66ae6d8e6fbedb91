"""Starts the runs of a trigger's firings. One that cannot start yet stays due."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.calls.dispatch import find_action
from deskhand.calls.queueing import MAX_CHAIN, start
from deskhand.core.context import Caller
from deskhand.core.files import FILE
from deskhand.core.origin import Origin
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.flows.steps.calling import AGENTS
from deskhand.flows.triggers.firings import (
    DUE,
    OUTCOME,
    REFUSED,
    STARTED,
    STOPPED,
    WITH_RUNS,
    storable,
)
from deskhand.flows.triggers.inputs import input_for
from deskhand.flows.triggers.standing import Standing
from deskhand.flows.triggers.tables import firings
from deskhand.runs.crash_points import crash_point
from deskhand.runs.result import expected
from deskhand.runs.runner import Runner
from deskhand.runs.state import State
from deskhand.runs.uploads import Uploads

if TYPE_CHECKING:
    from deskhand.flows.triggers.trigger import Trigger

STARTS_A_ROUND = 50

_OF_ONE_FIRING = ("invalid_input", "invalid_definition", "internal_error")
"""Errors that may be due to one firing's data, which must not hold up those after it."""
_NEWS = {REFUSED: "could not start a run", STOPPED: "set itself off, and no run was started"}


def start_due(trigger: "Trigger", admin: Caller, only: str | None = None) -> int:
    """The oldest first, and how many. Raises what keeps all of them from starting."""
    query = sa.select(firings, OUTCOME).select_from(WITH_RUNS)
    query = query.where(firings.c.trigger_name == trigger.name, firings.c.status == DUE)
    query = query.where(firings.c.id == only) if only else query
    query = query.order_by(firings.c.found_at, firings.c.position).limit(STARTS_A_ROUND)
    with admin.services[State].transaction() as connection:
        due = connection.execute(query).all()
    if not due or Standing(trigger, admin).is_stopped():
        return 0
    user = admin.services[Runner].caller(trigger.as_)
    for firing in due:
        status, reason = _tried(trigger, user, firing)
        crash_point("after_firing")
        _settle(trigger, admin, firing, status, reason)
    return len(due)


def _tried(trigger: "Trigger", user: Caller, firing: Any) -> tuple[str, str | None]:
    if firing.outcome != DUE:
        return STARTED, None
    if firing.data is None:
        return REFUSED, firing.reason
    if loop := _loop_in(trigger, Origin(**firing.origin)):
        return STOPPED, loop
    try:
        _start(trigger, user, firing)
    except Exception as failure:
        if (error := expected(failure)).code not in _OF_ONE_FIRING:
            raise
        return REFUSED, storable(user.workspace.secrets().mask_message(error.message))
    return STARTED, None


def _loop_in(trigger: "Trigger", cause: Origin) -> str | None:
    if trigger.name in cause.triggers:
        circle = [*cause.triggers[cause.triggers.index(trigger.name) :], trigger.name]
        return f"The trigger set itself off ({' > '.join(circle)}), by the run {cause.run}."
    if cause.depth > MAX_CHAIN:
        return f"{MAX_CHAIN} runs in a row seem each to have set off the next."
    return None


def _start(trigger: "Trigger", user: Caller, firing: Any) -> None:
    action, cause = find_action(user, trigger.run), Origin(**firing.origin)
    data, found_at = _handed_to(user, firing.data), datetime.fromisoformat(firing.found_at)
    given = input_for(trigger, action.described_for(user), user, data, found_at)
    origin = replace(
        cause,
        started_by=None if cause.started_by == trigger.as_ else cause.started_by,
        triggers=[*cause.triggers, trigger.name],
        quiet=action.kind not in AGENTS,
    )
    start(user, trigger.run, given, firing.run, origin)


def _handed_to(user: Caller, data: Json) -> Json:
    """The trigger's user may have been changed since a file was taken in."""
    if FILE not in data:
        return data
    uploads = user.services[Uploads]
    file = uploads.fetch(data[FILE]["upload"], ADMIN)
    return {FILE: dict(uploads.keep_bytes(file.name, file.content, user.principal.name))}


def _settle(trigger: "Trigger", admin: Caller, firing: Any, status: str, why: str | None) -> None:
    """The telling comes first, so that a crash cannot lose it."""
    if why:
        Standing(trigger, admin).tell(_NEWS[status], run=firing.origin["run"] or "")
    own = firings.update().filter_by(id=firing.id, run=firing.run, status=DUE)
    with admin.services[State].transaction() as connection:
        connection.execute(own, {"status": status, "reason": why})
