"""What an administrator sees of the triggers, and what they can do about one."""

from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from deskhand.calls.queueing import run_id_for
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, InputError, Refused, shortened, suggestion
from deskhand.core.origin import Origin
from deskhand.core.values import Json
from deskhand.flows.triggers import cron
from deskhand.flows.triggers.firings import (
    DUE,
    FAILURES,
    IS_EMPTIED,
    OUTCOME,
    WITH_RUNS,
    count_due,
    reason_of,
)
from deskhand.flows.triggers.standing import Standing
from deskhand.flows.triggers.tables import firings
from deskhand.flows.triggers.trigger import Trigger
from deskhand.runs.state import State
from deskhand.runs.tables import runs

_LISTED = sa.select(
    firings.c.run, firings.c.found_at, firings.c.about, firings.c.reason, OUTCOME, runs.c.error
).select_from(WITH_RUNS)


class Overview:
    def __init__(self, admin: Caller) -> None:
        if not admin.principal.is_admin:
            raise Refused("Only admin may see or change the triggers.")
        self._admin, self._state = admin, admin.services[State]

    def listing(self, name: str | None, most: int) -> list[Json]:
        """Each trigger, or the named one, with its newest firings and failures."""
        triggers = self._admin.workspace.all(Trigger) if name is None else [self._named(name)]
        return [self._described(each) | self._history(each, most) for each in triggers]

    def resume(self, name: str) -> None:
        Standing(self._named(name), self._admin).resume()

    def fire_again(self, name: str, run: str) -> str:
        """Gives the id of the new run, which starts from the top under today's definitions."""
        own = (firings.c.trigger_name == self._named(name).name) & (firings.c.run == run)
        query = sa.select(firings.c.data, OUTCOME).select_from(WITH_RUNS).where(own)
        with self._state.transaction() as connection:
            firing = connection.execute(query).first() if run.isprintable() else None
        _insist_on_a_failure(name, run, firing)
        anew = {"run": run_id_for(run, "again"), "status": DUE, "origin": asdict(Origin())}
        with self._state.transaction() as connection:
            connection.execute(firings.update().where(own), anew | {"reason": None})
        return str(anew["run"])

    def _named(self, name: str) -> Trigger:
        known = self._admin.workspace.names(Trigger.namespace)
        if name not in known:
            raise InputError(f"There is no trigger {shortened(name)}.{suggestion(name, known)}")
        return self._admin.workspace.get(Trigger, name)

    def _described(self, trigger: Trigger) -> Json:
        state, reason = self._state_of(trigger)
        zone, is_timed = trigger.zone(self._admin), trigger.schedule and trigger.is_on
        coming = cron.ticks(str(trigger.schedule), zone, self._admin.now) if is_timed else ()
        return {
            "name": trigger.name,
            "type": trigger.sort,
            "watches": _in_words(trigger, str(zone)),
            "action": trigger.run,
            "user": trigger.as_,
            "state": state,
            "reason": reason,
            "next": next((tick.astimezone(zone).isoformat() for tick in coming), None),
        }

    def _state_of(self, trigger: Trigger) -> tuple[str, str | None]:
        try:
            if not trigger.read_enabled():
                return "off", None
        except DefinitionError as error:
            return "off", error.message
        standing = Standing(trigger, self._admin).read()
        if standing.stopped:
            return "stopped", standing.stopped
        return "failing" if standing.trouble else "on", standing.trouble

    def _history(self, trigger: Trigger, most: int) -> Json:
        own = _LISTED.where(firings.c.trigger_name == trigger.name, ~IS_EMPTIED)
        failed = own.where(OUTCOME.in_(FAILURES))
        newest = (firings.c.found_at.desc(), firings.c.position.desc())
        with self._state.transaction() as connection:
            fired, failures = (
                list(map(_shown, connection.execute(query.order_by(*newest).limit(most))))
                for query in (own, failed)
            )
            return {
                "due": count_due(connection, trigger.name),
                "failed": connection.scalar(failed.with_only_columns(sa.func.count())),
                "firings": fired,
                "failures": failures,
            }


def _insist_on_a_failure(name: str, run: str, firing: Any) -> None:
    if firing is None:
        cause = f"{name} has no firing {shortened(run)}. `deskhand triggers {name}` lists them."
        raise InputError(cause, code="unknown_run")
    if firing.outcome not in FAILURES:
        cause = f"Only a failure can be fired again, and {run} is {firing.outcome}."
        raise Refused(cause, code="not_failed")
    if firing.data is None:
        raise InputError("That file was never read. Put the cause right, and deliver it again.")


def _in_words(trigger: Trigger, zone: str) -> str:
    return {
        "schedule": f"{trigger.schedule} ({zone})",
        "file": str(trigger.file),
        "table": f"{trigger.table} where {trigger.when}" if trigger.when else str(trigger.table),
        "webhook": f"POST /hooks/{trigger.name}",
    }[trigger.sort]


def _shown(firing: Any) -> Json:
    shown = {"run": firing.run, "at": firing.found_at, "about": firing.about}
    return shown | {"status": firing.outcome, "reason": reason_of(firing)}
