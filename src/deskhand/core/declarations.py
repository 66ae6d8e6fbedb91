"""Expands named types in declarations, and checks what every action declares."""

import re
from typing import TYPE_CHECKING, Any

from deskhand.core.conversion import convert, convert_callers_part
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.types import OBJECT, Input, Inputs

if TYPE_CHECKING:
    from deskhand.core.definition import ActionDefinition
    from deskhand.core.workspace import Workspace

_ORIGIN = re.compile(r"(user|before)\.\S.*")


def expanded(inputs: Inputs, workspace: "Workspace", within: tuple[str, ...] = ()) -> Inputs:
    """The same declarations, each carrying the fields of the named type that it uses."""
    return {name: _expanded(declared, workspace, within) for name, declared in inputs.items()}


def _expanded(declared: Input, workspace: "Workspace", within: tuple[str, ...]) -> Input:
    name = declared.base_type
    if name in SCALARS or (name == OBJECT and declared.fields is None):
        return declared
    if name in within:
        raise DefinitionError(f"The type '{name}' contains itself.")
    if name == OBJECT:
        fields = expanded(declared.fields or {}, workspace, within)
    else:
        named: Any = workspace.named("type", name)
        fields = expanded(named.fields, workspace, (*within, name))
    return declared.model_copy(update={"fields": fields})


def check_action(definition: "ActionDefinition", workspace: "Workspace", report: Report) -> None:
    _check_before(definition, workspace, report.at("before"))
    for name, output in definition.outputs.items():
        _check_declaration(name, output, workspace, report.at("outputs", name))
    inputs = definition.declared_inputs(workspace)
    for name, declared in inputs.items():
        at = report.at("inputs", name)
        _check_input_name(name, at)
        _check_declaration(name, declared, workspace, at)
        _check_origins(declared, definition.before, at)
    for position, example in enumerate(definition.examples):
        with report.at("examples", position, "input").catching():
            convert_callers_part(expanded(inputs, workspace), example.input)


def check_fields(fields: Inputs, workspace: "Workspace", report: Report) -> None:
    for name, declared in fields.items():
        _check_declaration(name, declared, workspace, report.at(name))
        if declared.from_ or declared.default_from:
            report.at(name).error("`from` and `default_from` belong on an action's own inputs.")


def _check_input_name(name: str, report: Report) -> None:
    if name.startswith(USER_PREFIX):
        report.error(f"An input's name cannot start with '{USER_PREFIX}': the user's values do.")
    elif name in CLOCK_NAMES:
        report.error(f"'{name}' is the clock's. Choose another name.")
    elif not name.isidentifier():
        report.error(f"'{name}' cannot name an input. Use letters, digits and '_'.")


def _check_declaration(name: str, declared: Input, workspace: "Workspace", report: Report) -> None:
    known = [*SCALARS, OBJECT, *workspace.names("type")]
    base = declared.base_type
    if base not in known or declared.type.rstrip("[]") != base:
        report.at("type").error(f"There is no type '{declared.type}'.{suggestion(base, known)}")
        return
    if declared.fields is not None and base != OBJECT:
        report.at("fields").error("Only `type: object` has `fields`.")
    check_fields(declared.fields or {}, workspace, report.at("fields"))
    with report.at("type").catching():
        _check_limits(name, _expanded(declared, workspace, ()), report)


def _check_limits(name: str, declared: Input, report: Report) -> None:
    bound = Input(type="integer" if declared.base_type == "string" else declared.base_type)
    for key in ("min", "max"):
        with report.at(key).catching():
            if getattr(declared, key) is not None:
                convert(bound, getattr(declared, key), key)
    for position, option in enumerate(declared.options or ()):
        with report.at("options", position).catching():
            convert(Input(type=declared.base_type), option, "options")
    with report.at("default").catching():
        if declared.default is not None:
            convert(declared, declared.default, name)


def _check_origins(declared: Input, before: str | None, report: Report) -> None:
    for key, origin in (("from", declared.from_), ("default_from", declared.default_from)):
        if origin is not None and not _ORIGIN.fullmatch(origin):
            report.at(key).error(f"`{key}` takes user.ATTRIBUTE or before.NAME, not '{origin}'.")
        elif origin is not None and origin.startswith("before.") and before is None:
            report.at(key).error(f"'{origin}' needs a `before:` action to read from.")
    if declared.from_ and (declared.default_from or declared.default is not None):
        report.at("from").error("An input with `from` has no default: it is filled or refused.")


def _check_before(definition: "ActionDefinition", workspace: "Workspace", report: Report) -> None:
    if definition.before is None or not workspace.expect_action(definition.before, report):
        return
    chain, following = [definition.name], workspace.actions.get(definition.before)
    while following and following.name not in chain:
        chain.append(following.name)
        following = workspace.actions.get(following.before or "")
    if following and following.name == definition.name:
        report.error(f"`before` goes round in a circle: {' > '.join([*chain, definition.name])}.")
