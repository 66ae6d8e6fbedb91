"""Carries strands through the journal, which is all the state that a process has.

In each round the new jobs begin a stage each, in order. A note then records which finished jobs are
taken up. So a replay, in which more has finished than at first, still numbers its steps alike.
"""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from deskhand.core.context import NOTE, Context
from deskhand.core.errors import DeskhandError
from deskhand.core.pause import Paused
from deskhand.core.values import Json
from deskhand.flows.bpmn.strands import Behaviour, Job, Loom, Strand
from deskhand.flows.running import BEYOND_HANDLING
from deskhand.flows.side_by_side import side_by_side
from deskhand.runs.reopening import WITHDRAWN
from deskhand.runs.stages import seconds_until

MAX_AT_WORK = 10

CAME_AT = "came_at"
"""In the outcome of a job that only waits: when that which it waited for came."""


async def run_in_rounds(context: Context, behave: Callable[[Strand], Behaviour]) -> Any:
    loom, numbers = Loom(), count(1)
    root = Strand(loom, None, behave)
    loom.settle()
    while not root.is_over:
        new = [job for job in loom.jobs if not job.number]
        for job in new:
            job.number, job.is_alone = next(numbers), len(loom.jobs) == 1
        await side_by_side([partial(_begin, context, job) for job in new], MAX_AT_WORK)
        note = await context.step(NOTE, "round", {}, partial(_finished, loom.jobs))
        _take_up(loom, note["finished"])
        while loom.abandoned:
            if (job := loom.abandoned.pop()).path and job.outcome is None:
                await context.withdraw(job.path)
    return root.result


async def _begin(context: Context, job: Job) -> Json:
    async def work(stage: Context) -> Json:
        job.path = stage.path
        return await job.work(stage, job)

    try:
        job.outcome = await context.stage(job.name, work)
    except Paused:
        pass
    except DeskhandError as error:
        if error.code in BEYOND_HANDLING:
            raise
        job.outcome = None if error.code == WITHDRAWN.code else error
    return {}


async def _finished(jobs: list[Job], _: Context) -> Json:
    """Work that is done comes first, and then what was waited for, in the order of its coming.

    A timer that has run out while other jobs kept the run busy counts too.
    """
    came_at = {}
    for job in jobs:
        if isinstance(job.outcome, DeskhandError):
            raise job.outcome
        if job.outcome is not None:
            came_at[job.number] = job.outcome.get(CAME_AT, "")
        elif job.due and seconds_until(due := job.due.isoformat()) <= 0:
            came_at[job.number] = due
    if not came_at:
        raise Paused
    return {"finished": sorted(came_at, key=came_at.__getitem__)}


def _take_up(loom: Loom, numbers: list[int]) -> None:
    by_number = {job.number: job for job in loom.jobs}
    for job in map(by_number.__getitem__, numbers):
        if not job.strand.is_over:
            loom.jobs.remove(job)
            loom.abandoned.append(job)
            job.strand.resume(job.outcome if isinstance(job.outcome, dict) else {})
            loom.settle()
