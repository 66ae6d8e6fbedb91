"""`ask`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from deskhand.core.context import Context
from deskhand.core.definition import ACTION
from deskhand.core.errors import DeskhandError, InputError, Rejected
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.settings import as_list
from deskhand.core.types import Input
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.flows import outputs
from deskhand.flows.asking import tables
from deskhand.flows.asking.fields import check_asked, fitted, misfit
from deskhand.flows.asking.reading import Reading, in_words
from deskhand.flows.cases.withholding import for_a_model
from deskhand.flows.foresight import WORDS, Foresight, Shape
from deskhand.flows.scope import ERROR, ITEM, Flow
from deskhand.flows.step import Step, every_step
from deskhand.flows.steps.calling import AGENTS, action_named, files_for
from deskhand.llm.alias import models_for
from deskhand.llm.brief import Brief, briefing
from deskhand.llm.models import Models
from deskhand.llm.sending import Sending
from deskhand.llm.structured.records import RECORDS

READING = "reading"
"""The kind of the step that turns the `reply` in its input into `rows`, and gives their `count`."""
_LONGEST_REASON = 500


async def ask(context: Context, step: Step, flow: Flow) -> Json:
    agent, template = str(step.ask), str(step.instruction)
    told = [flow.words(template, context), _data(flow) if step.data else None]
    instruction, data = await for_a_model(context, told)
    brief = Brief(instruction, template, step.fields or {}, data)
    with briefing(brief):
        given = {"message": brief.instruction} | _files(context, step, flow)
        answer = await context.call(agent, given)
    _insist_on_an_answer(context, agent, answer)
    reply = in_words(answer)
    if not brief.fields:
        rows, _ = tables.as_text(answer["tables"])
        return outputs.text(f"{reply}\n\n{rows}".strip())
    read = await context.step(
        READING, agent, {"reply": reply}, partial(_read, agent, brief, answer)
    )
    return {"reply": reply} | outputs.table(read["rows"], truncated=read["truncated"])


def _data(flow: Flow) -> Json:
    """What the step is about comes first, where no cut reaches it."""
    own = {name: flow.values[name] for name in (ITEM, ERROR) if name in flow.values}
    earlier = {
        n: each["text"] if outputs.is_text(each) else each for n, each in flow.outputs.items()
    }
    return dict(plain({n: each for n, each in own.items() if n not in flow.declared} | earlier))


def _files(context: Context, step: Step, flow: Flow) -> Json:
    if "files" in step.model_fields_set:
        return files_for(context, step, flow)
    found = [
        f for name, each in flow.declared.items() for f in _files_in(each, flow.values.get(name))
    ]
    takes_them = "files" in context.workspace.actions[str(step.ask)].inputs
    return {"files": plain(found)} if found and takes_them else {}


def _files_in(declared: Input, value: Any) -> Iterator[Any]:
    for each in as_list(value):
        if declared.base_type == FILE and each is not None:
            yield each
        for name, inner in (declared.fields or {}).items() if isinstance(each, Mapping) else ():
            yield from _files_in(inner, each.get(name))


def _insist_on_an_answer(context: Context, agent: str, answer: Json) -> None:
    """A model words a failure as politely as a result."""
    actions, last_of = context.workspace.actions, {each["action"]: each for each in answer["calls"]}
    writes = [each for name, each in last_of.items() if name in actions and actions[name].writes]
    for call in (*writes, *answer["calls"][-1:]):
        if call["status"] != "done":
            family = Rejected if call["status"] == "rejected" else DeskhandError
            cause = f"{agent} could not use {call['action']}: {call['error']['message']}"
            raise family(cause, code=call["error"]["code"])
    if answer["declined"]:
        said = " ".join(answer["text"].split())[:_LONGEST_REASON]
        raise DeskhandError(f"{agent} declined: {said}", code="declined")


async def _read(agent: str, brief: Brief, answer: Json, context: Context) -> Json:
    model = reader_for(context.workspace, agent)
    reading = Reading(brief.instruction, brief.fields, answer)
    try:
        found = answer.get(RECORDS) or await context.services[Models].first_answer(
            context, model, reading.by
        )
    except InputError as error:
        raise misfit(error.message) from None
    rows = fitted(found["rows"], brief.fields)
    is_a_part = found["truncated"] or (brief.is_cut and not answer["tables"])
    return {"count": len(rows)} | found | {"rows": rows, "truncated": is_a_part}


def reader_for(workspace: Workspace, agent: str) -> str:
    """The model that reads its answer into records. An external agent has none of its own."""
    return str(getattr(workspace.named(ACTION, agent), "model", "standard"))


def sendings_of(steps: Sequence[Step], workspace: Workspace) -> Iterator[Sending]:
    for step in every_step(steps):
        if step.ask and step.fields:
            models = models_for(workspace, reader_for(workspace, step.ask))
            yield Sending("language", models, ["An agent's answer and tables, read into records"])


def check_ask(step: Step, sight: Foresight, report: Report) -> Shape:
    action = action_named(str(step.ask), sight, report.at("ask"))
    if action and action.kind not in AGENTS:
        report.at("ask").error(f"{action.name} is no agent. Use `call`.")
    elif action and step.files and "files" not in action.inputs:
        report.at("files").error(f"{action.name} is an external agent, and takes no files.")
    if not (step.instruction or "").strip():
        report.error(f"Give {step.ask} an `instruction`.")
    if step.data and not sight.shapes:
        report.at("data").advise("No step comes before this. Name inputs in the instruction.")
    sight.check_template(step.instruction, report.at("instruction"))
    sight.check_template(step.files, report.at("files"))
    if step.fields is None:
        return WORDS
    check_asked(step.fields, sight.workspace, report.at("fields"))
    return Shape.of(outputs.TABLE, step.fields)
