"""Makes a run that was right an example of the action that it called."""

from deskhand.agents.front_desk import checked_message
from deskhand.calls.dispatch import definition_of
from deskhand.core.action import Action, Example
from deskhand.core.context import PAUSE, Caller
from deskhand.core.definition import Definition
from deskhand.core.editing import DefinitionFiles
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.problems import Document, InvalidWorkspace
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.evals.outcome import every_step
from deskhand.evals.recording.case import holds_an_upload
from deskhand.evals.recording.inserting import with_example
from deskhand.evals.recording.past import PastRun
from deskhand.evals.recording.yaml_text import on_one_line


def save_example(maker: Caller, run: str, ask: str | None, action: str | None) -> Json:
    past = PastRun.read_by(maker, run)
    if past.trace["status"] != "done":
        raise InputError(
            f"Only a run that is done makes an example. This is {past.trace['status']}."
        )
    past.insist_on_its_action()
    calls = [each for each in past.chosen_calls() if each["status"] == "done"]
    call = _the_call(calls, action)
    wording = _its_message(past, calls) if ask is None else checked_message(ask)
    if holds_an_upload(call["input"]):
        raise InputError("The call has an uploaded file, which is of no use to another request.")
    said = {"ask": " ".join(wording.split()), "input": call["input"]}
    example = Example(**maker.workspace.secrets().mask(said))
    file = _added(maker.workspace, maker.workspace.actions[call["name"]], example)
    return {"file": file, "action": call["name"], **plain(example)}


def _the_call(calls: list[Json], action: str | None) -> Json:
    names = [each["name"] for each in calls]
    if not calls:
        raise InputError("The run called no action that it could be an example of.")
    if action is not None and action not in names:
        raise InputError(f"The run did not call {shortened(action)}.{suggestion(action, names)}")
    meant = [each for each in calls if action in (None, each["name"])]
    if len(meant) > 1:
        advice = (
            "" if len({each["name"] for each in meant}) == 1 else " Say which `action` is meant."
        )
        raise InputError(
            f"An example is of one call, and the run made these: {', '.join(names)}.{advice}"
        )
    return meant[0]


def _its_message(past: PastRun, calls: list[Json]) -> str:
    """An example whose input its words do not state would teach a model to invent values."""
    steps = every_step(past.trace["steps"])
    if not past.is_a_message:
        cause = "The run has no message"
    elif len(calls) > 1:
        cause = "The message asked for more than this call"
    elif past.earlier(1) or any((s["kind"], s["name"]) == (PAUSE, "question") for s in steps):
        cause = "The call may rest on earlier messages or on an answer"
    else:
        return str(past.trace["input"]["message"])
    raise InputError(f"{cause}. Give the example's words as `ask`.")


def _added(workspace: Workspace, action: Action, example: Example) -> str:
    definition = definition_of(workspace, action)
    by_hand = InputError(
        f"The example cannot be added to {action.name} for you. If it takes examples, add this "
        f"one yourself: {on_one_line(example)}"
    )
    files, origin = DefinitionFiles(workspace), _origin_of(workspace, definition)
    if origin is None or not hasattr(definition, "examples"):
        raise by_hand
    if any(each.ask.casefold() == example.ask.casefold() for each in action.examples):
        raise InputError(f"{action.name} has an example for {shortened(example.ask)} already.")
    old = files.read(origin.file)
    text = with_example(old["text"], definition.kind, definition.name, on_one_line(example))
    try:
        if text is None or not _differs_only_by(files, origin.file, text, action, example):
            raise by_hand
    except InvalidWorkspace as error:
        raise InputError(f"{error.problems[0].message} {by_hand.message}") from None
    files.save(origin.file, text, old["version"])
    return origin.file


def _differs_only_by(
    files: DefinitionFiles, file: str, text: str, action: Action, example: Example
) -> bool:
    """An anchor on the list would carry the example to other definitions too."""
    before, after = files.with_unsaved({}), files.with_unsaved({file: text})
    pairs = zip(before.written(), after.written(), strict=False)
    changed = [(old.data, new.data) for (_, old), (_, new) in pairs if old.data != new.data]
    if len(changed) != 1 or action.name not in after.actions:
        return False
    [(old, new)] = changed
    expected = (*before.actions[action.name].examples, example)
    is_the_rest_alike = old | {"examples": None} == new | {"examples": None}
    return is_the_rest_alike and after.actions[action.name].examples == expected


def _origin_of(workspace: Workspace, definition: Definition) -> Document | None:
    return next((origin for each, origin in workspace.written() if each is definition), None)
