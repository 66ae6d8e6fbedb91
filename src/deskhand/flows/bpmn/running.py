"""Runs a process: a strand for each token, and one for each event that could interrupt it."""

from collections.abc import Collection
from functools import partial
from itertools import count, islice

from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.flows.bpmn import repeating
from deskhand.flows.bpmn.acting import Actor
from deskhand.flows.bpmn.memory import Memory
from deskhand.flows.bpmn.model import Body, Node
from deskhand.flows.bpmn.plan import Plan
from deskhand.flows.bpmn.repeats import Instances, Loop
from deskhand.flows.bpmn.rounds import run_in_rounds
from deskhand.flows.bpmn.strands import Behaviour, Strand
from deskhand.flows.bpmn.tokens import Token, Tokens
from deskhand.flows.diagrams.timers import Timer
from deskhand.flows.diagrams.xml import label
from deskhand.flows.scope import Flow

MAX_VISITS = 10_000
MAX_TOKENS = 200

END = "end"


async def run_process(context: Context, plan: Plan, given: Json) -> Json:
    """The variables that its tasks set, and the name of the last end event."""
    declared = context.workspace.actions[plan.owner].inputs
    unset = [*plan.variables, *plan.passing_names, *(step.id for step in plan.steps.values())]
    memory = Memory(Flow(plan.owner, dict.fromkeys(unset) | given, declared))
    course = _Course(plan)
    end = await run_in_rounds(context, partial(course.through, plan.process.body, memory))
    values = memory.flow().values
    return {END: end} | {name: values[name] for name in plan.variables}


class _Course:
    """One run of a process, with all its subprocesses."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._visits = 0

    def through(self, body: Body, memory: Memory, strand: Strand) -> Behaviour:
        return (yield from _Place(self, body, memory, strand).run())

    def perform(self, node: Node, memory: Memory, strand: Strand) -> Behaviour:
        actor, once = Actor(self.plan, node, memory, strand), partial(self.once, node)
        match self.plan.process.repeat_of(node):
            case Loop() as repeat:
                return (yield from repeating.loop(repeat, once, actor))
            case Instances() as repeat:
                return (yield from repeating.for_each(repeat, once, actor))
        return (yield from once(memory, strand))

    def once(self, node: Node, memory: Memory, strand: Strand) -> Behaviour:
        self._visits += 1
        if self._visits > MAX_VISITS:
            cause = f"A run may pass {MAX_VISITS:,} elements. Is there a loop with no end?"
            raise DeskhandError(f"{label(node.element)}: {cause}", code="stopped")
        if body := self.plan.process.inside(node):
            yield from self.through(body, memory, strand)
            return {}
        return (yield from Actor(self.plan, node, memory, strand).act())

    def times_for(self, event: Node) -> int | None:
        """How often an event can come, where it does not interrupt. None stands for no end."""
        if step := self.plan.steps.get(event):
            return None if step.wait_for or step.task else 1
        return Timer.of(event.definitions[0]).times if event.trigger == "timer" else None


class _Place:
    """A process or a subprocess that has begun. The strands of its tokens are its children."""

    def __init__(self, course: _Course, body: Body, memory: Memory, strand: Strand) -> None:
        self._course, self._body, self._memory, self._strand = course, body, memory, strand
        self._tokens = Tokens(body)
        self._watchers: set[Strand] = set()
        self._have_come: list[Node] = body.start_events if body.is_triggered else []
        """Events that were waited for elsewhere, and whose tokens only have to move on."""
        self._end: str | None = None

    def run(self) -> Behaviour:
        for node in self._body.nodes:
            if node.is_event_subprocess:
                self._watchers.add(self._strand.begin(partial(self._watch_for_a_start, node)))
        for node in self._course.plan.process.starts_of(self._body):
            self._tokens.put(node)
        self._meet_arrivals()
        while not self._watchers.issuperset(self._strand.children):
            yield from self._strand.next_to_end()
        for gateway in self._tokens.held_up():
            cause = "It waits for a path that can no longer come."
            raise DeskhandError(f"{label(gateway.element)}: {cause}", code="stopped")
        return self._end

    def _meet_arrivals(self) -> None:
        for token, node in self._tokens.arrivals():
            self._refuse_too_many_paths(node)
            has_come = node in self._have_come
            if has_come:
                self._have_come.remove(node)
            self._strand.begin(partial(self._leave if has_come else self._visit, token, node))

    def _refuse_too_many_paths(self, node: Node) -> None:
        if len(self._tokens) > MAX_TOKENS:
            cause = f"Over {MAX_TOKENS} paths are open at once. Does a loop lack a join?"
            raise DeskhandError(f"{label(node.element)}: {cause}", code="stopped")

    def _go_on_from(self, event: Node) -> None:
        self._have_come.append(event)
        self._tokens.put(event)

    def _visit(self, token: Token, node: Node, strand: Strand) -> Behaviour:
        """The node's own work races against its events. Whichever ends first ends the others."""
        is_a_race = node.type == "eventBasedGateway"
        events = node.following if is_a_race else node.boundaries
        rivals = {strand.begin(partial(self._watch, each)): each for each in events}
        if not is_a_race:
            strand.begin(partial(self._course.perform, node, self._memory))
        while (first := (yield from strand.next_to_end())) in rivals and not first.result:
            pass
        strand.cancel_children()
        if first in rivals:
            self._go_on_from(rivals[first])
            self._tokens.drop(token)
            self._meet_arrivals()
        else:
            yield from self._leave(token, node, strand, first.result)

    def _leave(
        self, token: Token, node: Node, strand: Strand, output: Json | None = None
    ) -> Behaviour:
        actor = Actor(self._course.plan, node, self._memory, strand)
        ways: Collection[str] = yield from actor.choose_ways(output or {})
        if node.type == "endEvent":
            self._end = node.title
        if node.trigger == "terminate":
            self._end_all_but(strand)
        else:
            self._tokens.move(token, ways)
            # Before they arrive: moving one token takes time for every other.
            self._refuse_too_many_paths(node)
            self._meet_arrivals()

    def _watch(self, event: Node, strand: Strand) -> Behaviour:
        """Gives whether it interrupts."""
        for _ in islice(count(), self._course.times_for(event)):
            yield from self._course.once(event, self._memory, strand)
            if event.interrupts:
                return True
            self._go_on_from(event)
            self._meet_arrivals()
        return False

    def _watch_for_a_start(self, subprocess: Node, strand: Strand) -> Behaviour:
        assert subprocess.inner is not None
        (event,) = subprocess.inner.start_events
        for _ in islice(count(), self._course.times_for(event)):
            yield from self._course.once(event, self._memory, strand)
            if event.interrupts:
                self._end_all_but(strand)
            self._strand.begin(partial(self._take_up, subprocess.inner, event.interrupts))
            if event.interrupts:
                return

    def _take_up(self, body: Body, is_the_end: bool, strand: Strand) -> Behaviour:
        end = yield from self._course.through(body, self._memory, strand)
        self._end = end if is_the_end else self._end

    def _end_all_but(self, strand: Strand) -> None:
        self._strand.cancel_children(but=strand)
        self._tokens.drop_all()
