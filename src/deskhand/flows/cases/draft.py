"""What one event makes of a case, before it is kept."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from deskhand.calls.queueing import MAX_CHAIN, run_id_for
from deskhand.core.context import Caller, Visitor
from deskhand.core.conversion import convert
from deskhand.core.errors import DeskhandError, InputError, shortened, suggestion
from deskhand.core.origin import Origin
from deskhand.core.principal import Principal
from deskhand.core.values import Json, plain, to_text
from deskhand.data.loose_rows import holds
from deskhand.data.user import find_principal
from deskhand.flows.cases.intent import Effects
from deskhand.flows.cases.names import flow_over
from deskhand.flows.cases.stored import (
    DOCUMENT,
    DONE,
    OPEN,
    PENDING,
    WITHDRAWN,
    CaseEvent,
    Cases,
    Instance,
    Work,
)
from deskhand.flows.cases.veil import scrubbed
from deskhand.flows.scope import Flow
from deskhand.runs.state import timestamp

if TYPE_CHECKING:
    from deskhand.flows.cases.case import Case

MAX_VARIABLES_CHARACTERS = 1_000_000


class Draft:
    """Making one blocks. `sender` has the definitions with which the case was opened."""

    def __init__(
        self, definition: "Case", sender: Caller, case: Instance, event: CaseEvent, origin: Origin
    ) -> None:
        self.definition, self.sender, self.case, self.event = definition, sender, case, event
        self.declared = definition.declared_variables(sender.workspace)
        self.variables, self.progress = deepcopy(case.variables), deepcopy(case.progress)
        self.started: list[str] = []
        self.passed_over: dict[str, str] = {}
        self.weighed: dict[str, str | None] = {}
        """The intents that the event could have started, each with the guard that ruled it out."""
        self.new_work: list[Work] = []
        self.withdrawn: list[str] = []
        self.closes = False
        self._origin = origin
        self._replies: list[tuple[str, str]] = []
        self._work = sender.services[Cases].work_of(case.id)
        added = sender.services[Cases].events(case.id, DOCUMENT)
        self._documents = [e.document for e in added if e.status != PENDING or e.id == event.id]
        self._note_telltales()

    @property
    def values(self) -> Json:
        event, about = self.event, {"case": self.case.id, "opened_by": self.case.user_name}
        said = {name: event.data.get(name) for name in ("message", "instruction")}
        said["document"] = event.document if event.type == DOCUMENT else None
        held = {"documents": self._documents, "sent_by": event.user_name}
        return dict.fromkeys(self.declared) | self.variables | about | held | said

    @property
    def worker(self) -> Caller:
        """The user as whom the work runs."""
        workspace, name = self.sender.workspace, self.definition.as_
        user: Principal = find_principal(workspace, name) if name else self.sender.principal
        return Visitor(workspace, user, self.sender.now, self.sender.services)

    def flow(self) -> Flow:
        return flow_over(self.definition.name, self.values, self.declared)

    def holds(self, condition: str) -> bool:
        return holds(self.sender, condition, self.flow().scope(self.sender))

    def under_way(self) -> list[Json]:
        unended = self.runs_that_are("running", "waiting").difference(self.withdrawn)
        return [each for each in self._work if each["run"] in unended]

    def runs_that_are(self, *statuses: str) -> frozenset[str]:
        return frozenset(each["run"] for each in self._work if each["status"] in statuses)

    def note_done(self, run: str) -> None:
        self._work = [each for each in self._work if each["run"] != run]

    def set(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name not in self.declared:
                hint = suggestion(str(name), self.declared)
                raise InputError(f"There is no variable {shortened(name)}.{hint}")
            self.variables[name] = plain(convert(self.declared[name], value, name))
        insist_on_size(self.variables)
        self._note_telltales()

    def say(self, text: str, for_a_model: str | None = None) -> None:
        self._replies.append((text, text if for_a_model is None else for_a_model))

    def apply(self, effects: Effects, own: Flow) -> None:
        """`own` holds what the intent adds to the case's names: its inputs, its steps' output."""
        self.set(_joined(self.flow(), own).fill(effects.set_, self.sender))
        if effects.reply is not None:
            flow, veil = _joined(self.flow(), own), self.definition.veil
            held = {name: flow.values[name] for name in self.declared}
            masked = flow.plus(**veil.masked(held))
            self.say(*(each.words(effects.reply, self.sender) for each in (flow, masked)))
        if effects.close:
            self.close()

    def close(self) -> None:
        unfinished = (each for each in self._work if each["status"] not in (DONE, WITHDRAWN))
        self.withdrawn += [each["run"] for each in unfinished if each["run"] != self.event.run]
        self.withdrawn += [each.id for each in self.new_work]
        self.closes = True

    def start_work(self, name: str, inputs: Json, user: str, *, is_a_repeat: bool) -> str:
        """This gives its run. Only what can come round again counts towards a loop."""
        depth = self._origin.depth + (is_a_repeat or self.event.type == OPEN)
        if depth > MAX_CHAIN:
            cause = f"{name} was not started: {MAX_CHAIN} runs have each set off the next."
            raise DeskhandError(f"{cause} Give it a guard that ends the loop.", code="too_deep")
        run = run_id_for(self.event.id, len(self.new_work))
        starter = self._origin.started_by or self.event.user_name
        origin = replace(self._origin, run=self.event.run, depth=depth, case=self.case.id)
        origin = replace(origin, started_by=None if starter == user else starter, quiet=True)
        given = {"values": self.values, "inputs": plain(inputs)}
        given["telltales"] = self.progress["telltales"]
        self.new_work.append(
            Work(run, self.case.id, name, user, given, asdict(origin), timestamp())
        )
        return run

    def for_a_model(self, value: Any) -> Any:
        return scrubbed(value, self.progress["telltales"])

    def outcome(self) -> Json:
        return {
            "started": self.started,
            "passed_over": self.passed_over,
            "weighed": self.weighed,
            "replies": [text for text, _ in self._replies],
            "replies_for_a_model": [text for _, text in self._replies],
            "runs": [each.id for each in self.new_work if each.id not in self.withdrawn],
            "withdrawn": self.withdrawn,
            "status": "closed" if self.closes else self.case.status,
        }

    def _note_telltales(self) -> None:
        """A value stays withheld after it has been replaced, since the chat may still hold it."""
        found = self.definition.veil.telltales(self.variables, self.declared)
        self.progress["telltales"] = sorted({*self.progress.get("telltales", ()), *found})


def insist_on_size(variables: Json) -> None:
    if len(to_text(variables)) > MAX_VARIABLES_CHARACTERS:
        cause = f"A case's variables may have {MAX_VARIABLES_CHARACTERS:,} characters as JSON."
        raise InputError(f"{cause} Add what is large as a document.")


def _joined(flow: Flow, own: Flow) -> Flow:
    values, declared = {**flow.values, **own.values}, {**flow.declared, **own.declared}
    return Flow(flow.owner, values, declared, own.outputs)
