"""The names that one step of a workflow can read, while the workflow is still being written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from deskhand.core.context import Caller
from deskhand.core.declarations import expanded
from deskhand.core.errors import DeskhandError, InputError
from deskhand.core.problems import Document, Report
from deskhand.core.settings import as_list
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.flows.checking import FAILURE, check_steps, item_of
from deskhand.flows.foresight import ANYTHING, LIST, Foresight, Shape
from deskhand.flows.outputs import IN_WORDS, TABLE, TEXT
from deskhand.flows.scope import ERROR, ITEM
from deskhand.flows.step import Step

_ALWAYS = {"now": "datetime", "today": "date", "user_name": "string"}


def names_in_reach(caller: Caller, workflow: Json, place: Sequence[tuple[str, int]]) -> list[Json]:
    """`place` leads to the step: a key that holds steps and a position in it, at each depth.
    A step or an input with a mistake is still named, though nothing is known of it."""
    declared = _inputs_of(workflow, caller)
    sight = Foresight(caller.workspace, declared, caller, within=(str(workflow.get("name")),))
    holder: Any = workflow
    for key, position in place:
        steps = as_list(holder.get(key))
        if position >= len(steps) or not isinstance(holder := steps[position], dict):
            raise InputError("The workflow has no step at that place.")
        sight = sight.plus(ERROR, FAILURE) if key == "on_error" else sight
        for earlier in steps[:position] if key != "parallel" else ():
            sight = _after(earlier, sight)
        if holder.get("each") is not None:
            repeated = Step.model_construct(id="", each=holder["each"])
            sight = sight.plus(ITEM, item_of(repeated, sight, _unheard()))
    named = [each for name, shape in reversed([*sight.shapes.items()]) for each in _of(name, shape)]
    named += [*_of_inputs(declared), *_ALWAYS.items()]
    return [{"path": path, "holds": holds} for path, holds in dict(named).items()]


def _unheard() -> Report:
    return Report(Document("", None), [])


def _inputs_of(workflow: Json, caller: Caller) -> Inputs:
    written = workflow.get("inputs")
    declared: dict[str, Input] = {}
    for name, each in written.items() if isinstance(written, dict) else ():
        declared[name] = Input()
        with suppress(ValidationError, DeskhandError):
            declared |= expanded({name: Input.model_validate(each)}, caller.workspace)
    return declared


def _after(written: Any, sight: Foresight) -> Foresight:
    if not isinstance(written, dict) or not isinstance(name := written.get("id"), str):
        return sight
    try:
        step = Step.model_validate(written)
        shape = check_steps([step], sight, _unheard())
    except (ValidationError, DeskhandError):
        return sight.after(name, ANYTHING)
    action = sight.workspace.actions.get(step.call or "")
    if action and action.outputs and shape.parts is None and TABLE not in shape.kinds:
        shape = replace(shape, parts=dict.fromkeys(action.outputs, ANYTHING))
    return sight.after(name, shape)


def _of(path: str, shape: Shape) -> Iterator[tuple[str, str]]:
    yield path, " or ".join(IN_WORDS.get(each, f"a {each}") for each in sorted(shape.kinds))
    if TABLE in shape.kinds:
        yield f"{path}.count", "the number of rows"
        yield from ((f"{path}.{name}", "from its only row") for name in shape.parts or ())
        yield from ((f"{path}.rows.{name}", "a list") for name in shape.parts or ())
    elif not shape.kinds & {TEXT, LIST}:
        for name, part in (shape.parts or {}).items():
            yield from _of(f"{path}.{name}", part)


def _of_inputs(declared: Inputs, within: str = "") -> Iterator[tuple[str, str]]:
    for name, each in declared.items():
        yield f"{within}{name}", each.type
        if not each.is_list:
            yield from _of_inputs(each.fields or {}, f"{within}{name}.")
