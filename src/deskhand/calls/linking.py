"""Keeps the input with which an action really ran, from which the links of its rows are made."""

import sqlalchemy as sa

from deskhand.core.action import Action
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.files import FILE
from deskhand.core.values import Json, plain
from deskhand.runs.state import State
from deskhand.runs.tables import steps

_COMPLETED = "completed input"


async def note_completed_input(
    context: Context, action: Action, given: Json, complete: Json
) -> None:
    """Only where the step's own input does not tell it, as after a lookup or a `from`."""
    if not (action.link or action.lists_records):
        return
    files = {name for name, each in action.inputs.items() if each.base_type == FILE}
    kept: Json = plain({name: value for name, value in complete.items() if name not in files})

    async def noted(step: Context) -> Json:
        return kept

    if kept != plain(given):
        await context.step(NOTE, _COMPLETED, {}, noted)


def completed_input(caller: Caller, run: str, action: Action, given: Json | None) -> Json | None:
    """None unless the calls that were given this input, or else all calls, agree on it."""
    done = sa.and_(steps.c.run == run, steps.c.status == "done")
    calls = sa.select(steps.c.path, steps.c.input).where(
        done, steps.c.kind == action.kind, steps.c.name == action.name
    )
    notes = sa.select(steps.c.path, steps.c.output).where(
        done, steps.c.kind == NOTE, steps.c.name == _COMPLETED
    )
    with caller.services[State].transaction() as connection:
        noted = {path.rpartition(".")[0]: kept for path, kept in connection.execute(notes)}
        found: list[Json] = [
            noted.get(path, asked)
            for path, asked in connection.execute(calls)
            if given is None or plain(given) == asked
        ]
    return found[0] if found and all(each == found[0] for each in found) else None
