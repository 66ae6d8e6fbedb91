"""What `deskhand check` says about `approval`, `share` and `link`, against the live schemas."""

from contextlib import suppress

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.errors import DeskhandError, suggestion
from deskhand.core.problems import Report
from deskhand.data.condition import rehearse


def check_live(definition: Definition, caller: Caller, report: Report) -> None:
    if not isinstance(definition, ActionDefinition):
        return
    for action in caller.workspace.actions_by_owner.get(definition.name, ()):
        _check_when(action, caller, report.at("approval", "when"))
        _check_shared_fields(action, caller, report.at("share"))
        _check_before(action, caller, report.at("before"))
        _check_linked_fields(action, caller, report.at("link"))


def _check_before(action: Action, caller: Caller, report: Report) -> None:
    """Inputs that a definition declares are checked at every load."""
    before = caller.workspace.actions.get(action.before or "")
    if before is None or before.describe is None or action.name != action.owner:
        return
    # Why it cannot be described is for its own definition's check to say.
    with suppress(DeskhandError):
        for name, declared in before.described_for(caller).inputs.items():
            if declared.must_be_given and name not in action.inputs:
                report.error(f"{before.name} needs '{name}', which is not an input of this action.")


def _check_when(action: Action, caller: Caller, report: Report) -> None:
    if action.approval and (when := action.approval.when) is not None:
        with report.catching():
            rehearse(caller, action, when)


def _check_shared_fields(action: Action, caller: Caller, report: Report) -> None:
    known = _fields_given(action, caller) if action.share else []
    for name, share in action.share.items():
        if known and share.field.casefold() not in map(str.casefold, known):
            report.at(name).error(
                f"{action.name} gives no field '{share.field}'.{suggestion(share.field, known)}"
            )


def _check_linked_fields(action: Action, caller: Caller, report: Report) -> None:
    wanted = action.link.row_fields if action.link and not action.informs_only else []
    known = _fields_given(action, caller) if wanted else []
    for field in wanted:
        if known and field.casefold() not in map(str.casefold, known):
            report.error(f"{action.name} gives no field '{field}'.{suggestion(field, known)}")


def _fields_given(action: Action, caller: Caller) -> list[str]:
    """Empty where they cannot be known."""
    # An action whose columns cannot be worked out has a mistake, which its own check names.
    with suppress(DeskhandError, KeyError):
        if action.columns:
            return list(action.columns(caller, {}) or ())
    rows = action.outputs.get("rows")
    if action.columns or (rows and not rows.fields):
        return []
    return [*action.outputs, *((rows.fields or {}) if rows else ())]
