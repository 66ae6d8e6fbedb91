"""Starts a run that nobody waits for."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from deskhand.calls.dispatch import find_action
from deskhand.calls.submitting import Submission
from deskhand.core.context import QUEUE, Caller, Context
from deskhand.core.errors import DeskhandError
from deskhand.core.origin import Origin
from deskhand.core.values import Json
from deskhand.runs.request_keys import digest
from deskhand.runs.result import Result
from deskhand.runs.runner import Runner
from deskhand.runs.trial import Trial

MAX_CHAIN = 20


def run_id_for(*parts: Any) -> str:
    return digest(parts)[:16]


def start(caller: Caller, action: str, given: Any, run_id: str, origin: Origin) -> Result:
    """Leave a run for a worker, once for each id. A forbidden or wrong call is raised."""
    if origin.depth > MAX_CHAIN:
        raise DeskhandError(
            f"{action} was not started: {MAX_CHAIN} runs have each set off the next.",
            code="too_deep",
        )
    submission = Submission(caller, caller.services[Runner], in_background=True, checks_first=True)
    submission = replace(submission, trial=Trial.of(asdict(origin)))
    found = find_action(caller, action)
    request = submission.request(found, given, None, None)
    return submission.queue(found, replace(request, id=run_id, origin=asdict(origin)))


async def queue(context: Context, action: str, given: Mapping[str, Any]) -> Json:
    """As a step of a run, and as its user. It gives the new `run`, and its `conversation`."""

    async def leave(step: Context) -> Json:
        origin = replace(step.origin, run=step.run_id, depth=step.origin.depth + 1, quiet=False)
        run_id = run_id_for(step.run_id, step.path)
        result = await asyncio.to_thread(start, step, action, given, run_id, origin)
        return {"run": result.run, "conversation": result.conversation}

    return await context.step(QUEUE, action, given, leave)
