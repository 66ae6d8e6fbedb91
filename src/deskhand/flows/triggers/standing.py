"""Whether a trigger is in trouble or has been stopped, and the telling of it."""

import logging
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.principal import ADMIN
from deskhand.flows.triggers.firings import standing_of, storable
from deskhand.flows.triggers.tables import firings, standings
from deskhand.runs.notifications import notifications, post
from deskhand.runs.request_keys import digest
from deskhand.runs.state import State, timestamp

if TYPE_CHECKING:
    from deskhand.flows.triggers.trigger import Trigger

COUNTED_AT_ONCE = 100

logger = logging.getLogger("deskhand")


class Standing:
    def __init__(self, trigger: "Trigger", admin: Caller) -> None:
        self._trigger, self._admin, self._state = trigger, admin, admin.services[State]

    def read(self) -> Any:
        with self._state.transaction() as connection:
            return standing_of(connection, self._state, self._trigger.name)

    def note_trouble(self, trouble: str | None) -> None:
        trouble = trouble and storable(self._admin.workspace.secrets().mask_message(trouble))
        if self.read().trouble != trouble:
            self._change(trouble=trouble)
            if trouble:
                self.tell("cannot do its work, and keeps trying")

    def is_stopped(self) -> bool:
        """Stops it first, where it has fired too often."""
        row, most = self.read(), self._trigger.runs_an_hour
        if row.stopped or self._trigger.schedule or self._fired_lately(row.resumed_at) <= most:
            return bool(row.stopped)
        cause = f"It has fired over {most:,} times in an hour, so it may be setting itself off."
        self._change(stopped=cause)
        self.tell("has been stopped", once_for=row.resumed_at or "the first time")
        return True

    def resume(self) -> None:
        self.read()
        self._change(stopped=None, resumed_at=timestamp())

    def tell(self, news: str, *, run: str = "", once_for: str = "") -> None:
        """At most once an hour. It leaves out the cause, which may quote a row."""
        name = self._trigger.name
        key = digest([name, news, once_for or f"{self._admin.now:%F %H}"])[:16]
        with self._state.transaction() as connection:
            if connection.execute(notifications.select().filter_by(id=key)).first():
                return
        text = f"The trigger {name} {news}. `deskhand triggers {name}` says why."
        logger.warning("%s", text)
        post(self._state, key, run, text, [ADMIN, self._trigger.as_], [])

    def _fired_lately(self, resumed_at: str | None) -> int:
        """A bulk load is no loop, so what one look finds counts only up to a point."""
        since = max(timestamp(-3600), resumed_at or "")
        query = sa.select(sa.func.count()).where(firings.c.found_at > since)
        query = query.where(firings.c.trigger_name == self._trigger.name)
        with self._state.transaction() as connection:
            counts = connection.scalars(query.group_by(firings.c.found_at))
            return sum(min(each, COUNTED_AT_ONCE) for each in counts)

    def _change(self, **values: str | None) -> None:
        with self._state.transaction() as connection:
            connection.execute(standings.update().filter_by(name=self._trigger.name), values)
