"""What `deskhand check` says about a form."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from deskhand.core.action import Action, Actions
from deskhand.core.context import Caller
from deskhand.core.conversion import convert
from deskhand.core.declaration_checks import check_fields
from deskhand.core.definition import ACTION
from deskhand.core.errors import DeskhandError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.templates import placeholders
from deskhand.core.types import Inputs, open_to_callers
from deskhand.core.workspace import Workspace
from deskhand.forms.form import LOOKS, Button, Form
from deskhand.forms.values import fields_in, outputs_of

AI_KINDS = ("agent", "external_agent", "prompt", "documents", "predictor", "anomaly")


def check_form(form: Form, workspace: Workspace, report: Report) -> None:
    if form.name in workspace.names(ACTION) and form.name != form.action:
        report.at("name").error(f"{form.name} is an action. Only a form for it may share its name.")
    if form.action is None and not form.buttons:
        report.error("A form needs an `action`, or `buttons`.")
    if form.action is None and (form.with_ or form.submit):
        report.at("with" if form.with_ else "submit").error("This needs an `action`.")
    found = [_is_action(name, workspace, report.at(*at)) for at, name in _called(form)]
    if all(found) and not _has_live_inputs(form, workspace):
        _check_fit(form, workspace.actions, workspace, report)


def check_against_live_inputs(form: Form, caller: Caller, report: Report) -> None:
    workspace, names = caller.workspace, [name for _, name in _called(form)]
    if workspace.actions.keys() >= set(names) and _has_live_inputs(form, workspace):
        # Why an action cannot be described is for its own check to say.
        with suppress(DeskhandError):
            described = {name: workspace.actions[name].described_for(caller) for name in names}
            _check_fit(form, described, workspace, report)


def _called(form: Form) -> Iterable[tuple[tuple[str, ...], str]]:
    if form.action is not None:
        yield ("action",), form.action
    for name, button in form.buttons.items():
        yield ("buttons", name, "call"), button.call


def _has_live_inputs(form: Form, workspace: Workspace) -> bool:
    return any(workspace.actions[name].describe for _, name in _called(form))


def _is_action(name: str, workspace: Workspace, report: Report) -> bool:
    if workspace.expect_action(name, report) and name not in workspace.actions:
        offered = [each.name for each in workspace.actions_by_owner.get(name, ())]
        if offered or list(
            workspace.named(ACTION, name.partition(".")[0]).actions_within(workspace)
        ):
            report.error(f"This takes one action, and {name} has several.{suggestion('', offered)}")
    return name in workspace.actions


def _check_fit(form: Form, actions: Actions, workspace: Workspace, report: Report) -> None:
    action = actions[form.action] if form.action else None
    inputs, mistakes_before = action.inputs if action else {}, len(report.problems)
    _check_declarations(form, form.inherited(inputs), workspace, report.at("fields"))
    if len(report.problems) > mistakes_before:
        return
    with report.at("fields").catching():
        fields = form.every_field(inputs, workspace)
        shown = _checked_sections(form, fields, report)
        if action:
            _check_templates(form.with_, action, shown, report.at("with"))
        for name, button in form.buttons.items():
            _check_button(
                button, actions[button.call], shown, workspace, report.at("buttons", name)
            )
        _advise_on_idle_fields(form, form.inherited(inputs), report.at("fields"))


def _check_declarations(form: Form, inputs: Inputs, workspace: Workspace, report: Report) -> None:
    own = {name: each for name, each in form.fields.items() if name not in inputs}
    check_fields(own, workspace, report)
    for name, written in form.fields.items():
        if name in own and not name.isidentifier():
            report.at(name).error(f"'{name}' cannot name a field. Use letters, digits and '_'.")
        if name in own:
            continue
        if written.model_fields_set - LOOKS:
            report.at(name).error(
                f"The action declares '{name}'. A form may set its {', '.join(sorted(LOOKS))}."
            )
        elif written.default is not None:
            with report.at(name, "default").catching():
                convert(inputs[name], written.default, name)


def _checked_sections(form: Form, fields: Inputs, report: Report) -> Inputs:
    """Returns the fields that are shown."""
    placed: set[str] = set()
    for position, section in enumerate(form.sections):
        for index, name in enumerate(section.fields):
            at = report.at("sections", position, "fields", index)
            if _is_field(name, fields, at) and name in placed:
                at.error(f"'{name}' is in the form twice.")
            placed.add(name)
    for name, declared in fields.items() if form.sections else ():
        if name not in placed and declared.must_be_given:
            report.at("sections").error(f"'{name}' is required, so a section must show it.")
    return {name: each for name, each in fields.items() if name in placed or not form.sections}


def _check_button(
    button: Button, action: Action, fields: Inputs, workspace: Workspace, report: Report
) -> None:
    if action.kind not in AI_KINDS or action.administrative:
        kinds = ", ".join(AI_KINDS)
        report.at("call").error(f"A button cannot call {action.name}. It takes one of: {kinds}.")
        return
    for position, name in enumerate(button.send):
        if _is_field(name, fields, at := report.at("send", position)):
            _check_input(name, action, at)
    _check_templates(button.with_, action, fields, report.at("with"))
    for name, declared in action.inputs.items():
        if declared.must_be_given and name not in button.templates:
            report.error(f"{action.name} needs '{name}'. Give it in `send` or `with`.")
    outputs = outputs_of(action, workspace)
    for name, path in button.fill.items():
        _is_field(name, fields, at := report.at("fill", name))
        if (root := path.partition(".")[0]) not in outputs:
            at.error(f"{action.name} gives no '{root}'.{suggestion(root, outputs)}")
            continue
        with at.catching():
            Scope({}, outputs).get(path)


def _check_templates(
    templates: Mapping[str, Any], action: Action, fields: Inputs, report: Report
) -> None:
    for name, template in templates.items():
        _check_input(name, action, at := report.at(name))
        for path in placeholders(template):
            if _is_field(path.partition(".")[0], fields, at):
                with at.catching():
                    Scope({}, fields).get(path)


def _check_input(name: str, action: Action, report: Report) -> None:
    if name not in (known := open_to_callers(action.inputs)):
        report.error(f"{action.name} takes no input '{name}'.{suggestion(name, known)}")


def _is_field(name: str, fields: Inputs, report: Report) -> bool:
    if name not in fields:
        report.error(f"The form has no field '{name}'.{suggestion(name, fields)}")
    return name in fields


def _advise_on_idle_fields(form: Form, inputs: Inputs, report: Report) -> None:
    used = {*inputs, *fields_in(form.with_)}
    for button in form.buttons.values():
        used |= {*fields_in(button.templates), *button.fill}
    for name in form.fields:
        if name not in used:
            report.at(name).advise(f"Nothing reads or fills '{name}'.{suggestion(name, inputs)}")
