"""Waits for a time, an event or a person. Workflows and diagrams share them."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import Any

from deskhand.calls.approval import confirm_in_a_try
from deskhand.core.clock_shift import ClockShift
from deskhand.core.context import SEND, Caller, Context
from deskhand.core.conversion import convert
from deskhand.core.errors import InputError, Rejected
from deskhand.core.pause import Approvers, Waiting
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json, plain
from deskhand.data.clock import local_now
from deskhand.runs.notifications import post
from deskhand.runs.request_keys import digest
from deskhand.runs.stages import LONGEST_DELAY_IN_MEMORY, seconds_until
from deskhand.runs.state import State

DONE_BY = "done_by"


async def until(context: Context, moment: datetime, *, holding_on: bool = True) -> Json:
    """`moment` must be the same on a replay. With `holding_on`, a short wait needs no worker."""
    by_the_real_clock = moment.astimezone(UTC) - context.services[ClockShift].by
    due_at = by_the_real_clock.isoformat(timespec="microseconds")
    if holding_on and 0 < (seconds := seconds_until(due_at)) <= LONGEST_DELAY_IN_MEMORY:
        await asyncio.sleep(seconds + 0.001)
    shown = moment.astimezone(local_now(context).tzinfo).isoformat(" ", "seconds")
    await context.pause(Waiting("time", f"The run waits until {shown}.", until=due_at))
    return {}


def moment_in(context: Caller, value: Any, name: str) -> datetime:
    """A date means its start. That, and a time without a zone, are in the company's zone."""
    is_a_day = len(str(plain(value)).strip()) <= len("2000-01-01")
    read: date = convert(Input(type="date" if is_a_day else "datetime"), value, name)
    moment = read if isinstance(read, datetime) else datetime.combine(read, time())
    if not date.min < moment.date() < date.max:
        # In another zone, such a time may lie in the year 0 or 10000.
        raise InputError(f"'{name}' must lie between {date.min} and {date.max}, and not on them.")
    return moment if moment.tzinfo else moment.replace(tzinfo=local_now(context).tzinfo)


async def for_a_person(
    context: Context, owner: str, text: str, form: Inputs, assigned: Approvers
) -> Json:
    """The form's values, and who gave them. `owner` is the action that asks."""
    declared = {
        name: each.model_dump(by_alias=True, exclude_none=True) for name, each in form.items()
    }
    details = {"action": owner, "requester": context.principal.owner, "form": declared}
    details |= {"users": list(assigned.users), "roles": list(assigned.roles)}
    if context.principal.tried_by and (assigned.users or assigned.roles):
        whom = assigned.in_words(context.principal.owner)
        await confirm_in_a_try(context, owner, f"Give {whom} this task: {text}")
    answer = await context.pause(Waiting("task", text, details=details, approvers=assigned))
    if answer["values"] is None:
        reason = f" The reason: {answer['text']}" if answer["text"] else ""
        raise Rejected(f"{answer['by']} declined the task.{reason}")
    return {**answer["values"], DONE_BY: answer["by"]}


async def notify(context: Context, text: str, users: Sequence[str], roles: Sequence[str]) -> Json:
    """With nobody named, it goes to the user of the run."""
    if not users and not roles:
        users = [context.principal.owner]
    else:
        await confirm_in_a_try(context, "notify", f"Tell {', '.join([*users, *roles])}: {text}")

    async def send(step: Context) -> Json:
        key = digest([step.run_id, step.path])[:16]
        await asyncio.to_thread(post, step.services[State], key, step.run_id, text, users, roles)
        return {}

    shown = {"text": text, "users": users, "roles": roles}
    return await context.step(SEND, "notification", shown, send)
