"""Advice on an input that takes a record's key, where people would say its name."""

import re
from collections.abc import Iterator, Sequence

from deskhand.agents.advice.key_uses import Use, uses_in
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition
from deskhand.core.problems import Report
from deskhand.core.types import Input, Inputs
from deskhand.core.words import name_words, stem
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.role import Role
from deskhand.data.sight import View, hidden_fields

_NAME = r"(full|display|first|given|last|family|sur|company|business)?name|company|title"
_SAID_AS_IT_IS = ("number", "no", "nr", "code")


def advise(action: Action, caller: Caller, report: Report) -> None:
    workspace = caller.workspace
    definition = workspace.get(ActionDefinition, action.owner)
    if not action.inputs or (source := definition.source_used(workspace)) is None:
        return
    gate, advised = Gate(caller, source), set[str]()
    gate.database.require_usable()
    uses = [each for each in uses_in(definition, gate) if _declared(each.path, action.inputs)]
    for use in uses:
        if use.path in advised or not _takes_a_bare_key(use.path, action.inputs):
            continue
        target = _record_meant(use, gate)
        if target and _is_known_by_name(target, workspace, uses):
            advised.add(use.path)
            at = report.at("inputs", use.path.partition(".")[0])
            at.advise(_message(use.path, target.name, workspace))


def _declared(path: str, inputs: Inputs) -> list[Input]:
    """The input, and each field on the way. Empty where the path names none."""
    found: list[Input] = []
    for name in path.split("."):
        if name not in inputs:
            return []
        found.append(inputs[name])
        inputs = inputs[name].fields or {}
    return found


def _takes_a_bare_key(path: str, inputs: Inputs) -> bool:
    declared = _declared(path, inputs)
    is_said = any(word in _SAID_AS_IT_IS for word in name_words(path)[-1:])
    return not (is_said or declared[0].from_ or declared[-1].lookup or declared[-1].options)


def _record_meant(use: Use, gate: Gate) -> View | None:
    """A key that is written belongs to a new record, which no search could find."""
    view = gate.sight.view(use.table)
    referred = next(_referred_to(view, use.field, gate), None)
    is_its_key = view.shape.key == (use.field,) and not use.is_written
    return referred or (view if is_its_key else None)


def _referred_to(view: View, field: str, gate: Gate) -> Iterator[View]:
    for key in (each for each in view.shape.foreign_keys if each.columns == (field,)):
        for other in gate.sight.views():
            is_it = other.shape.physical.lower() == key.table.lower()
            own_key = [name.lower() for name in other.shape.key]
            if is_it and len(own_key) == 1 and [n.lower() for n in key.targets] in ([], own_key):
                yield other


def _is_known_by_name(target: View, workspace: Workspace, uses: Sequence[Use]) -> bool:
    """Unless its key is its name, or the action has another input for the name."""
    names = _name_fields(target, workspace)
    compared = {each.field for each in uses if each.table == target.name and not each.is_written}
    return bool(names) and names.isdisjoint({*target.shape.key, *compared})


def _name_fields(view: View, workspace: Workspace) -> set[str]:
    """`product_name` names a row of `products`, and not one of `orders`."""
    owner = {stem(word) for word in name_words(view.name)}
    found = set()
    for field in (each for each in view.fields if view.shape.columns[each].type == "string"):
        spelt = name_words(field)
        own = [word for word in spelt[:-1] if stem(word) not in owner] + spelt[-1:]
        if re.fullmatch(_NAME, "".join(own)):
            found.add(field)
    return (found - _hidden_from_all(view, workspace)) | _searched_fields(view, workspace)


def _hidden_from_all(view: View, workspace: Workspace) -> set[str]:
    grants = [role.tables[view.name] for role in workspace.all(Role) if view.name in role.tables]
    hidden = [hidden_fields(view.table, view.shape, grant) for grant in grants]
    return set.intersection(*hidden) if hidden else set()


def _searched_fields(view: View, workspace: Workspace) -> set[str]:
    searches = [workspace.get(ActionDefinition, name) for name in _searches(view.name, workspace)]
    embeddings = [workspace.named("embedding", getattr(each, "embedding", "")) for each in searches]
    fields = [field for each in embeddings for field in getattr(each, "fields", ())]
    return {view.table.field_named(field, view.fields) for field in fields}


def _searches(table: str, workspace: Workspace) -> list[str]:
    actions = workspace.actions.values()
    return [each.name for each in actions if each.kind == "search" and each.table == table]


def _message(path: str, table: str, workspace: Workspace) -> str:
    searches = _searches(table, workspace)
    remedy = (
        f"Give it `lookup: {searches[0]}`."
        if searches
        else f"Define a `search` on {table}, and name it in the input's `lookup`."
    )
    return f"'{path}' takes a key of {table}, but people will say a name. {remedy}"
