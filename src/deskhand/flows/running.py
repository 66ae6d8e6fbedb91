"""Takes steps in order, with their branches, repeats, tries and error paths."""

import asyncio
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import Any

from deskhand.core.context import NOTE, Context
from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.core.values import Json
from deskhand.data.loose_rows import holds
from deskhand.flows.outputs import rows_in, table
from deskhand.flows.scope import Flow
from deskhand.flows.side_by_side import side_by_side
from deskhand.flows.step import Step
from deskhand.flows.steps.types import STEP_TYPES
from deskhand.runs.reopening import ERROR_PATH

MAX_REPEATS = 10_000

BEYOND_HANDLING = ("cancelled", "run_diverged")


async def run_steps(context: Context, steps: Sequence[Step], flow: Flow) -> Json:
    """The last step's output."""
    output: Json = {}
    for step in steps:
        output = await _take(context, step, flow)
        flow = flow.after(step.id, output)
    return output


async def _take(context: Context, step: Step, flow: Flow) -> Json:
    if step.each is None:
        taking = _once(context, step.id, step, flow)
    else:
        taking = context.stage(step.id, partial(_for_each, step, flow))
    return await _naming(f"Step '{step.id}'", taking)


async def _naming(place: str, work: Awaitable[Json]) -> Json:
    """An error names the innermost step, and the rows on the way to it."""
    try:
        return await work
    except DeskhandError as error:
        is_named = error.message.startswith("Step '") and ", row " not in place
        message = error.message if is_named else f"{place}: {error.message}"
        raise type(error)(message, code=error.code) from None


async def _once(context: Context, name: str, step: Step, flow: Flow) -> Json:
    if step.on_error:
        return await context.stage(name, partial(_with_an_error_path, step, flow))
    return await _tried(context, name, step, flow)


async def _tried(context: Context, name: str, step: Step, flow: Flow) -> Json:
    work = partial(_do, step, flow)
    return await context.stage(name, work, step.tries, apart=step.type == "ask")


async def _with_an_error_path(step: Step, flow: Flow, context: Context) -> Json:
    try:
        return await _tried(context, step.id, step, flow)
    except DeskhandError as error:
        if error.code in BEYOND_HANDLING:
            raise
        told = {"step": step.id, "code": error.code, "message": error.message}
    await context.step(NOTE, ERROR_PATH, {}, _nothing)
    return await run_steps(context, step.on_error, flow.plus(error=told))


async def _nothing(_note: Context) -> Json:
    return {}


async def _do(step: Step, flow: Flow, context: Context) -> Json:
    if step.if_ is not None:
        return await _branch(context, step, flow)
    if step.parallel is not None:
        jobs = [partial(_take, context, each, flow) for each in step.parallel]
        outputs = await side_by_side(jobs, len(jobs))
        return {each.id: output for each, output in zip(step.parallel, outputs, strict=True)}
    if step.steps is not None:
        return await run_steps(context, step.steps, flow)
    return await STEP_TYPES[step.type].run(context, step, flow)


async def _branch(context: Context, step: Step, flow: Flow) -> Json:
    """The verdict is journalled, since a user's attributes may change during a wait."""

    async def decide(note: Context) -> Json:
        return {"holds": await asyncio.to_thread(holds, note, str(step.if_), flow.scope(note))}

    verdict = await context.step(NOTE, step.id, {}, decide)
    return await run_steps(context, step.then if verdict["holds"] else step.else_, flow)


async def _for_each(step: Step, flow: Flow, context: Context) -> Json:
    items = _checked_items(flow.fill(step.each, context))

    async def for_one(number: int, item: Any) -> Json:
        work = _once(context, f"{step.id} {number}", step, flow.plus(item=item))
        return await _naming(f"Step '{step.id}', row {number:,} of {len(items):,}", work)

    jobs = [partial(for_one, number, item) for number, item in enumerate(items, 1)]
    if step.together > 1:
        outputs = await side_by_side(jobs, step.together)
    else:
        outputs = [await job() for job in jobs]
    rows = [row for output in outputs for row in rows_in(output)]
    return table(rows, truncated=any(output.get("truncated") is True for output in outputs))


def _checked_items(items: Any) -> list[Any]:
    if items is None:
        return []
    if not isinstance(items, list):
        raise InputError(f"`each` needs rows or a list, not {shortened(items)}.")
    if len(items) > MAX_REPEATS:
        cause = f"A step may be repeated {MAX_REPEATS:,} times, and this has {len(items):,} rows."
        raise DeskhandError(f"{cause} None was begun.", code="too_many_rows")
    return items
