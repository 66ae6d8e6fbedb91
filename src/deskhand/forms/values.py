"""From a form's values to an action's input, and from its output back to the fields."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ACTION
from deskhand.core.errors import DefinitionError
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.templates import fill, placeholders
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.runs.artifacts import Artifacts

_AGENTS = ("agent", "external_agent")


def fields_in(templates: Any) -> list[str]:
    return list(dict.fromkeys(path.partition(".")[0] for path in placeholders(templates)))


def filled_in(templates: Mapping[str, Any], values: Json, fields: Inputs) -> Json:
    """An empty field is no text, and an input that is made of empty fields alone is left out."""
    scope = Scope(dict.fromkeys(fields) | values, fields)
    given = {
        name: fill(template, scope)
        for name, template in templates.items()
        if not (read := fields_in(template)) or any(values.get(it) is not None for it in read)
    }
    return {name: plain(it) for name, it in given.items() if it is not None and it is not ABSENT}


def outputs_of(action: Action, workspace: Workspace) -> Inputs:
    """An agent's include its answer and its artifacts."""
    is_agent = action.kind in _AGENTS
    written = getattr(workspace.named(ACTION, action.owner), "outputs", {}) if is_agent else {}
    words = {"text": Input()} if is_agent or action.answers_in_words else {}
    return {**words, **written, **action.outputs}


def fillings(caller: Caller, action: Action, wanted: Mapping[str, str], output: Json) -> Json:
    """By field. One for which the result has nothing is left out, and so stays as it is."""
    if action.kind in _AGENTS:
        output = _named_results(caller, output)
    found = {}
    for field, path in wanted.items():
        with suppress(DefinitionError):
            found[field] = Scope(output).get(path)
    return {field: it for field, it in found.items() if it is not None and it is not ABSENT}


def _named_results(caller: Caller, answer: Json) -> Json:
    if answer.get("declined"):
        return {}
    fetch, user = caller.services[Artifacts].fetch, caller.principal.name
    kept = {each["name"]: fetch(each["id"], user)["content"] for each in answer["artifacts"]}
    return {"text": answer["text"], **kept, **answer["outputs"]}


def lookups_in(inputs: Inputs, within: str = "") -> Iterator[tuple[str, str]]:
    """The dotted path of each input that has a lookup, with its search."""
    for name, declared in open_to_callers(inputs).items():
        if declared.lookup:
            yield within + name, declared.lookup
        yield from lookups_in(declared.fields or {}, f"{within}{name}.")
