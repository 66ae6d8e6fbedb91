"""Checks a plan's actions, references and types, before any step of it runs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from deskhand.agents.reasoning.plan_steps import ITEM, Step
from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.core.action import Action, Actions, Columns
from deskhand.core.context import Caller
from deskhand.core.conversion import convert
from deskhand.core.errors import InputError, QueryError, shortened, suggestion
from deskhand.core.scalars import SCALARS
from deskhand.core.templates import lone_placeholder, placeholders
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.values import Json

Results = Mapping[str, Columns | None]
"""For each step, its result's fields. None where only running it would tell."""

_ALSO_FITS = {"decimal": ("integer",), "datetime": ("date",), "string": tuple(SCALARS)}
_MOST_FAULTS = 10


def check_plan(caller: Caller, steps: Sequence[Step], tools: Actions, earlier: Results) -> None:
    """`earlier` are the steps of a plan that this one revises."""
    results, faults = dict(earlier), []
    for position, step in enumerate(steps):
        try:
            _check_id(step, steps[:position])
            results[step.id] = _checked(caller, step, tools, results)
        except (InputError, QueryError) as error:
            faults.append(f"Step {shortened(step.id)}: {error.message}")
            results[step.id] = None
    if faults:
        raise InputError(
            f"The plan is wrong, and none of it was run. {' '.join(faults[:_MOST_FAULTS])}",
            code="invalid_plan",
        )


def columns_of(caller: Caller, tool: Action, given: Json) -> Columns | None:
    actions = caller.workspace.actions
    action = actions[tool.uses[0]] if tool.kind == AGENT_TOOL else tool
    rows = action.outputs.get("rows")
    fields = (rows.fields or {}) if rows else action.outputs
    declared = {name: each.type for name, each in fields.items()}
    if action.kind == AGENT:
        return {"text": "string"} | declared
    if action.guide and (placeholders(given) or not all(given.get(n) for n in action.inputs)):
        return None
    if found := action.columns and action.columns(caller, given):
        return {name: declared.get(name, each) for name, each in found.items()}
    return declared or None


def _check_id(step: Step, before: Sequence[Step]) -> None:
    if step.id == ITEM or not re.fullmatch(r"[\w-]+", step.id):
        raise InputError(f"An id is letters, digits and '_', and not '{ITEM}'.")
    if step.id in (each.id for each in before):
        raise InputError("An earlier step has this id.")


def _checked(caller: Caller, step: Step, tools: Actions, results: Results) -> Columns | None:
    if (tool := tools.get(step.action)) is None:
        nearest = suggestion(step.action, tools)
        raise InputError(f"There is no action {shortened(step.action)} on offer.{nearest}")
    if tool.kind == AGENT and (step.each or step.needs):
        raise InputError(f"{tool.name} is an agent. It gets the user's words, and no input.")
    if step.each:
        results = {**results, ITEM: _result(step.each, results)}
        if tool.share:
            raise InputError(f"{tool.name} shares one value, so it cannot have `each`.")
        if not step.varying:
            raise InputError(f"It has `each`, and no input takes ${{{ITEM}.FIELD}}.")
    if tool.guide and placeholders(step.input):
        raise InputError("A result cannot go into SQL. Write one query that does both steps.")
    if tool.kind != AGENT:
        _check_fields(open_to_callers(tool.inputs), step.input, results)
    return columns_of(caller, tool, step.input)


def _result(step: str, results: Results) -> Columns | None:
    if step not in results:
        hint = " It needs `each`." if step == ITEM else suggestion(step, results)
        raise InputError(f"No earlier step has the id {shortened(step)}, or it has failed.{hint}")
    return results[step]


def _check_fields(inputs: Inputs, given: Json, results: Results) -> None:
    """A required value that is left out is no fault: the user is asked for it."""
    for name, value in given.items():
        if name not in inputs:
            raise InputError(f"There is no input {shortened(name)}.{suggestion(name, inputs)}")
        if value is not None:
            _check_value(name, inputs[name], value, results)


def _check_value(name: str, declared: Input, value: Any, results: Results) -> None:
    if path := lone_placeholder(value):
        _check_reference(name, declared, path, results)
    elif isinstance(value, list) and declared.is_list:
        for entry in value:
            _check_value(name, declared.entry, entry, results)
    elif isinstance(value, dict) and declared.fields and not declared.is_list:
        _check_fields(declared.fields, value, results)
    else:
        for path in placeholders(value):
            _type_at(path, results)
        is_open = placeholders(value)
        convert(declared.model_copy(update={"options": None}) if is_open else declared, value, name)


def _check_reference(name: str, declared: Input, path: str, results: Results) -> None:
    if "." not in path:
        return _check_whole_rows(name, declared, path, results)
    found = _type_at(path, results)
    if found is None:
        return None
    base, wanted = found.replace("[]", ""), declared.base_type
    fits = base in (wanted, *_ALSO_FITS.get(wanted, ())) or not {base, wanted} & SCALARS.keys()
    if not fits or (found != base and not declared.is_list):
        raise InputError(f"'{name}' takes {declared.type}, and ${{{path}}} is {found}.")
    return None


def _check_whole_rows(name: str, declared: Input, step: str, results: Results) -> None:
    columns = _result(step, results)
    if declared.base_type in SCALARS:
        raise InputError(f"'{name}' takes {declared.type}. Name a field: ${{{step}.FIELD}}.")
    for field, each in (declared.fields or {}).items() if columns else ():
        if each.must_be_given:
            _check_reference(f"{name}.{field}", each, f"{step}.{field}", results)


def _type_at(path: str, results: Results) -> str | None:
    step, _, field = path.partition(".")
    if (columns := _result(step, results)) is None or not field:
        return None
    alike = {name.casefold(): each for name, each in columns.items()}
    if field.casefold() in alike:
        return alike[field.casefold()]
    if alike.get(field.partition(".")[0].casefold(), "string") not in SCALARS:
        return None
    raise InputError(f"'{step}' gives no field {shortened(field)}.{suggestion(field, columns)}")
