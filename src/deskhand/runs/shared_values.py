"""Where shared values are kept. A replay skips finished steps, so memory would not do."""

from dataclasses import dataclass
from typing import Any

from deskhand.core.context import Context
from deskhand.runs.state import State
from deskhand.runs.tables import shared


@dataclass(frozen=True)
class Shared:
    value: Any = None
    trouble: str | None = None
    """Why there is no value."""


class SharedValues:
    def __init__(self, step: Context) -> None:
        self._step, self._state = step, step.services[State]
        self._run_id, self._conversation = step.run_id, step.conversation

    def keep(self, path: str, name: str, given: Shared, *, outlasts_run: bool) -> None:
        """A step that is tried again replaces what it shared before."""
        place = {"run": self._run_id, "path": path, "name": name}
        # Inside an object, since SQLite would read a bare JSON number as a number of its own.
        row = {"shared": {"value": given.value}, "trouble": given.trouble}
        row["conversation"] = self._conversation if outlasts_run else None
        with self._state.transaction() as connection:
            self._step.require_the_claim(connection)
            connection.execute(shared.delete().filter_by(**place))
            connection.execute(self._state.insert_once(shared), place | row)

    def latest(self, name: str) -> Shared:
        """The run's own value comes first, whatever other runs have shared while it waited."""
        places = [shared.c.run == self._run_id]
        if self._conversation is not None:
            places.append(shared.c.conversation == self._conversation)
        newest = shared.select().where(shared.c.name == name).order_by(shared.c.id.desc()).limit(1)
        with self._state.transaction() as connection:
            for place in places:
                if row := connection.execute(newest.where(place)).first():
                    return Shared(row.shared["value"], row.trouble)
        return Shared()
