"""What a strand does at one node: its step, its wait, its throw, and its choice of ways."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.flows.bpmn import jobs
from deskhand.flows.bpmn.duties import WAY, ways_from
from deskhand.flows.bpmn.memory import Memory
from deskhand.flows.bpmn.model import Node
from deskhand.flows.bpmn.plan import Plan
from deskhand.flows.bpmn.strands import THE_OTHERS, Behaviour, Job, Listening, Strand
from deskhand.flows.diagrams.steps import values_in
from deskhand.flows.diagrams.timers import Timer
from deskhand.flows.diagrams.xml import label
from deskhand.flows.running import BEYOND_HANDLING
from deskhand.flows.scope import ERROR
from deskhand.runs.reopening import PASSED_BY, WITHDRAWN

THROWN = ("error", "escalation")

Work = Callable[[Context, Job], Awaitable[Json]]

_CODES_OF_THE_JOURNAL = (*BEYOND_HANDLING, PASSED_BY.code, WITHDRAWN.code, "outcome_unknown")


@dataclass(frozen=True)
class Actor:
    plan: Plan
    node: Node
    memory: Memory
    strand: Strand

    def act(self) -> Behaviour:
        """Gives the output of its step, where it has one."""
        node, output = self.node, {}
        if node in self.plan.steps:
            output = yield from self._take_step()
        elif node.catches and node.trigger == "timer":
            yield from self.do(
                partial(jobs.wait_out, Timer.of(node.definitions[0]), self.memory.flow())
            )
        elif node.catches and node.trigger in THROWN:
            told = yield Listening(node.trigger, self.plan.process.model.code_of(node))
            self.memory.values[ERROR] = told
        if node.throws and node.trigger in THROWN:
            yield from self._throw()
        return output

    def choose_ways(self, output: Json) -> Behaviour:
        """Gives the ids of the outgoing flows that are open."""
        node, process = self.node, self.plan.process
        if process.is_left_to_a_person(node):
            return [ways_from(node)[output[WAY]].id]
        ways = {
            each.id: process.condition_of(each) for each in node.outgoing if not each.is_default
        }
        if not any(ways.values()):
            return list(ways)
        chosen = yield from self.do(partial(jobs.choose_ways, node, ways, self.memory.flow()))
        return chosen["flows"]

    def test(self, sql: str, memory: Memory) -> Behaviour:
        return (yield from self.do(partial(jobs.test, sql, memory.flow())))["holds"]

    def do(self, work: Work) -> Behaviour:
        """A failure that an error event catches ends this strand."""
        outcome = yield Job(self.node.title[:200], partial(self._guarded, work), self.strand)
        if ERROR in outcome:
            yield from self._raise(outcome[ERROR])
        return outcome

    async def _guarded(self, work: Work, context: Context, job: Job) -> Json:
        """A failure that is caught is a value, so that no retry takes it up."""
        try:
            return await work(context, job)
        except DeskhandError as error:
            if error.code not in BEYOND_HANDLING and self.strand.listener_for(ERROR, error.code):
                return {ERROR: self._told(error.code, error.message)}
            raise type(error)(self._placed(error.message), code=error.code) from None

    def _take_step(self) -> Behaviour:
        work = partial(jobs.take_step, self.plan, self.node, self.memory.flow())
        output = (yield from self.do(work))["output"]
        values = values_in(output, self.plan.sets.get(self.node, ()))
        self.memory.keep(self.plan.steps[self.node].id, output, values)
        return output

    def _throw(self) -> Behaviour:
        code = self.plan.process.model.code_of(self.node)
        told = self._told(code, f"The process has ended in the error {code}".strip() + ".")
        if self.node.trigger == ERROR:
            yield from self._raise(told)
        elif listener := self.strand.listener_for(self.node.trigger, code):
            listener.resume(told | {"message": self.node.title})
            yield THE_OTHERS

    def _raise(self, told: Json) -> Behaviour:
        if (listener := self.strand.listener_for(ERROR, told["code"])) is None:
            code = "" if told["code"] in _CODES_OF_THE_JOURNAL else told["code"]
            raise DeskhandError(self._placed(told["message"]), code=code or "stopped")
        listener.resume(told)
        yield THE_OTHERS

    def _told(self, code: str, message: str) -> Json:
        return {"step": self.node.id, "code": code, "message": message}

    def _placed(self, message: str) -> str:
        return message if message.startswith("Step '") else f"{label(self.node.element)}: {message}"
