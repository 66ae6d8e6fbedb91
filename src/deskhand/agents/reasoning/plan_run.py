"""Runs a plan: in order, and reads that do not depend on each other side by side."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from deskhand.agents import budget
from deskhand.agents.asking import completed
from deskhand.agents.excerpt import excerpt_of_rows, told_of
from deskhand.agents.one_call import failed, performed, prepared
from deskhand.agents.reasoning.plan_check import check_plan, columns_of
from deskhand.agents.reasoning.plan_steps import (
    ITEM,
    MAX_REPEATS,
    Step,
    resolved,
    result_rows,
    rows_of,
    steps_in,
)
from deskhand.agents.repeats import Repeated, remembering
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import words_for_a_child
from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.action import Actions
from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError, InputError
from deskhand.core.types import Input
from deskhand.core.values import Json, to_text
from deskhand.llm.messages import ToolCall

PLAN = "plan"
READS_AT_ONCE = 4


class PlanRun:
    def __init__(
        self, context: Context, agent: AgentSetup, turn: Turn, tools: Actions, call: ToolCall
    ) -> None:
        self._context, self._agent, self._turn = context, agent, turn
        self._tools, self._call = tools, call
        self._told: list[str] = []

    async def run(self, given: Json) -> str:
        """What the model is told. It opens with the error, where there is one."""
        steps, first = await self._checked(given), len(self._turn.outcomes)
        left = [each.id for each in steps or ()]
        for wave in self._waves(steps or ()):
            await self._take(wave)
            left = left[len(wave) :]
            if any(each.error for each in self._turn.outcomes[first:]):
                rest = f" These steps were not run: {', '.join(left)}." if left else ""
                self._told.insert(0, f"Error: The plan stopped.{rest} What is done stays done.")
                break
        return "\n\n".join(self._told)

    async def _checked(self, given: Json) -> list[Step] | None:
        """With the user's answers for what it leaves out, so that no question comes halfway."""
        trying = Outcome(self._call, None, given)
        try:
            await self._context.step(PLAN, self._agent.name, given, partial(self._check, given))
            steps = steps_in(given)
            for position, step in enumerate(steps):
                if (trying := self._outcome(step, step.input)).action.kind == AGENT:
                    continue
                asked = await completed(self._context, trying.action, step.input, self._agent.today)
                answers = {name: asked[name] for name in asked if step.input.get(name) is None}
                steps[position] = replace(step, answers=answers)
        except DeskhandError as error:
            self._turn.outcomes.append(outcome := failed(trying, error))
            self._told.append(told_of(outcome))
            return None
        budget.spend(len(steps) - 1)
        return steps

    async def _check(self, given: Json, context: Context) -> Json:
        steps = steps_in(given)
        if len(steps) > (most := budget.steps_left() + 1):
            raise InputError(f"The plan has {len(steps)} steps, and only {most} may be taken.")

        def check() -> None:
            firsts = {name: each[0] for name, each in self._turn.results.items() if each}
            earlier = {name: columns_of(context, o.action, o.given) for name, o in firsts.items()}
            check_plan(context, steps, self._tools, dict.fromkeys(self._turn.results) | earlier)

        await asyncio.to_thread(check)
        return {"order": [[step.id for step in wave] for wave in self._waves(steps)]}

    def _waves(self, steps: Sequence[Step]) -> Iterator[list[Step]]:
        wave: list[Step] = []
        for step in steps:
            needs_them = not step.needs.isdisjoint(each.id for each in wave)
            if wave and (needs_them or self._goes_alone(step) or self._goes_alone(wave[0])):
                yield wave
                wave = []
            wave.append(step)
        yield from [wave] if wave else ()

    def _goes_alone(self, step: Step) -> bool:
        tool = self._tools[step.action]
        return bool(tool.writes or tool.share or tool.approval or tool.before)

    async def _take(self, wave: Sequence[Step]) -> None:
        """Every call of the wave is prepared first, so that a name that fails stops all of them."""
        with remembering([each for each in self._turn.outcomes if each.is_delegated]):
            calls = list(chain.from_iterable([await self._prepared(step) for step in wave]))
        for step in wave:
            self._turn.results.pop(step.id, None)
        if mistakes := [each for each in calls if each.error and not _is_done_already(each)]:
            self._turn.outcomes.append(mistakes[0])
            self._told.append(f"{mistakes[0].step}: {told_of(mistakes[0])}")
            return
        first = len(self._turn.outcomes)
        await self._perform([each for each in calls if not each.error], self._goes_alone(wave[0]))
        for step in wave:
            own = [each for each in calls if each.step == step.id]
            made = [each for each in self._turn.outcomes[first:] if each.step == step.id]
            if (result := _whole_result(own, made)) is not None:
                self._turn.results[step.id] = result
            repeats = [each for each in own if each.error]
            self._told.append(f"{step.id}: {_told_of_a_step(step, made, repeats)}")

    async def _perform(self, calls: Sequence[Outcome], in_turn: bool) -> None:
        context, agent, outcomes = self._context, self._agent, self._turn.outcomes
        size = 1 if in_turn else READS_AT_ONCE
        for batch in (calls[start : start + size] for start in range(0, len(calls), size)):
            with remembering(outcomes):
                started = (performed(context, agent, each) for each in batch)
                # All are waited for, so that none goes on behind a pause or a failure.
                ended = await asyncio.gather(*started, return_exceptions=True)
            outcomes += [each for each in ended if isinstance(each, Outcome)]
            if raised := [each for each in ended if isinstance(each, BaseException)]:
                raise raised[0]
            if any(each.error for each in outcomes[-len(batch) :]):
                return

    async def _prepared(self, step: Step) -> list[Outcome]:
        try:
            inputs = self._inputs(step)
        except InputError as error:
            return [replace(self._outcome(step, step.input), error=error)]
        calls: list[Outcome] = []
        for given in inputs:
            calls.append(
                await prepared(
                    self._context, self._agent, self._outcome(step, given | step.answers)
                )
            )
            if calls[-1].error and not _is_done_already(calls[-1]):
                break
        return calls

    def _inputs(self, step: Step) -> list[Json]:
        tool = self._tools[step.action]
        if tool.kind == AGENT:
            return [{"message": words_for_a_child(self._turn, to_text(step.input))}]
        if lacking := sorted(step.needs - self._turn.results.keys()):
            raise InputError(f"Another agent has done '{lacking[0]}', so it has no result here.")
        declared = Input(type="object", fields=dict(tool.inputs))
        rows = {name: rows_of(name, self._turn.results[name]) for name in step.needs}
        if step.each is None:
            return [resolved(step.input, declared, rows)]
        if len(rows[step.each]) > MAX_REPEATS:
            raise InputError(
                f"'{step.each}' gave {len(rows[step.each]):,} rows, and a step is repeated at most "
                f"{MAX_REPEATS} times. Narrow it.",
                code="too_many_rows",
            )
        inputs = [resolved(step.input, declared, rows | {ITEM: [row]}) for row in rows[step.each]]
        distinct = [each for position, each in enumerate(inputs) if each not in inputs[:position]]
        if tool.writes and not tool.may_answer and len(distinct) < len(inputs):
            raise InputError(
                f"Several rows of '{step.each}' give {tool.name} the same input, and it is not "
                "plain whether to write once or for each. Give one row for each write."
            )
        return distinct

    def _outcome(self, step: Step, given: Json) -> Outcome:
        tool = self._tools[step.action]
        return Outcome(self._call, tool, given, step=step.id, varying=step.varying)


def _is_done_already(call: Outcome) -> bool:
    return isinstance(call.error, Repeated) and call.error.was_done


def _whole_result(calls: Sequence[Outcome], made: Sequence[Outcome]) -> list[Outcome] | None:
    """A repeat counts with what it gave the first time. None unless every call has a result."""
    fresh = iter(made)
    found = [
        each.error.outcome if isinstance(each.error, Repeated) else next(fresh, None)
        for each in calls
    ]
    whole = [each for each in found if each and not each.error]
    return whole if len(whole) == len(calls) else None


def _told_of_a_step(step: Step, made: Sequence[Outcome], repeats: Sequence[Outcome]) -> str:
    if step.each is None:
        return told_of([*made, *repeats][0]) if made or repeats else "It was not run."
    done = [each for each in made if not each.error]
    rows = [row for each in done for row in result_rows(each)]
    truncated = any(each.output.get("truncated") for each in done)
    lines = [f"Ran {len(done)} times.", excerpt_of_rows({"rows": rows, "truncated": truncated})]
    lines += [f"{len(repeats)} calls had been made already."] if repeats else []
    return "\n".join([*lines, *(f"With {o.given}: {told_of(o)}" for o in made if o.error)])
