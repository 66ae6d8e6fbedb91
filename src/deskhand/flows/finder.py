"""The `workflow_finder` kind: lets an agent search the workflows, and start one."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from deskhand.calls.queueing import queue
from deskhand.core.action import Action, Example
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ACTION, ActionDefinition
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in, name_words, stems
from deskhand.core.workspace import Workspace
from deskhand.flows.outputs import table
from deskhand.llm.embedders import Embedders

MOST_FOUND = 10

_KINDS = ("workflow", "bpmn")
_SEARCH = {"text": Input(description="What is to be done.", required=False, max=1_000)}
_START = {
    "workflow": Input(description="The workflow's name."),
    "input": Input(type="object", description="The workflow's inputs, by name.", required=False),
}


class WorkflowFinder(ActionDefinition):
    """Offers `NAME.search`, which finds the workflows that the user may run, and `NAME.start`,
    which starts one. Give it to an agent that has too many to list as tools."""

    workflows: Many[str] = ()
    """The workflows and BPMN processes to choose from; all by default."""
    background: bool = False
    """Whether the workflow is left for a worker. Else the agent waits for its output."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"workflows"}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace,
            self._search,
            name=f"{self.name}.search",
            description="Finds and lists workflows, with the inputs that each takes.",
            inputs=_SEARCH,
            examples=(
                Example(ask="Which workflows are there?"),
                Example(ask="Is there a workflow for travel?", input={"text": "travel"}),
            ),
            approval=None,
            columns=lambda caller, given: dict.fromkeys(
                ("name", "description", "inputs"), "string"
            ),
        )
        yield self.build_action(
            workspace,
            self._start,
            name=f"{self.name}.start",
            description="Starts a workflow.",
            inputs=_START,
            writes=True,
            uses=tuple(self._names(workspace)),
            tailor=self._with_the_names,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        for position, name in enumerate(self.workflows):
            at = report.at("workflows", position)
            if workspace.expect(ACTION, name, at) and name not in self._names(workspace):
                at.error(f"{name} is not a workflow.")

    def _names(self, workspace: Workspace) -> list[str]:
        every = [each.name for each in workspace if each.kind in _KINDS]
        return [name for name in every if name in (self.workflows or every)]

    def _on_offer(self, caller: Caller) -> dict[str, Action]:
        listed = filter(None, map(caller.workspace.actions.get, self._names(caller.workspace)))
        return {each.name: each for each in listed if each.offered_to(caller)}

    def _with_the_names(self, caller: Caller, action: Action) -> Action | None:
        if not (offered := self._on_offer(caller)):
            return None
        named = _START["workflow"].model_copy(update={"options": tuple(offered)})
        examples = tuple(
            Example(ask=example.ask, input={"workflow": each.name, "input": example.input})
            for each in offered.values()
            for example in each.examples[:1]
        )
        inputs = _START | {"workflow": named}
        return replace(action, inputs=inputs, examples=action.examples or examples[:MOST_FOUND])

    async def _search(self, context: Context, given: Json) -> Json:
        found = list(self._on_offer(context).values())
        if found and (wanted := (given.get("text") or "").strip()):
            found = (await asyncio.to_thread(_nearest_first, context, found, wanted))[:MOST_FOUND]
        return table(
            {"name": each.name, "description": each.description, "inputs": _listed(each.inputs)}
            for each in found
        )

    async def _start(self, context: Context, given: Json) -> Json:
        offered = self._on_offer(context)
        if (name := as_spelt_in(offered, given["workflow"])) is None:
            hint = suggestion(given["workflow"], offered)
            cause = f"There is no workflow {shortened(given['workflow'])} for you to start.{hint}"
            raise InputError(cause, code="unknown_action")
        values = given.get("input") or {}
        return await (
            queue(context, name, values) if self.background else context.call(name, values)
        )


def _nearest_first(caller: Caller, actions: list[Action], wanted: str) -> list[Action]:
    """By meaning, and by the share of the words asked for that each has."""
    texts = [f"{' '.join(name_words(each.name))}. {each.description}" for each in actions]
    asked, *vectors = caller.services[Embedders].of(caller.workspace).embed([wanted, *texts])
    words = stems(wanted)
    scores = {
        action.name: float(vector @ asked) + len(words & stems(text)) / max(len(words), 1) / 2
        for action, text, vector in zip(actions, texts, vectors, strict=True)
    }
    return sorted(actions, key=lambda each: -scores[each.name])


def _listed(inputs: Inputs) -> str:
    def one(name: str, declared: Input) -> str:
        takes = " or ".join(map(str, declared.options or ())) or declared.type
        said = [takes, "" if declared.must_be_given else "optional", declared.description]
        return f"{name} ({', '.join(filter(None, said))})"

    return "; ".join(one(name, each) for name, each in open_to_callers(inputs).items())
