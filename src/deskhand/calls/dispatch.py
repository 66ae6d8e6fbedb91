"""Every call, from any surface or action: rights, lookups, `before`, `from`, then the action."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from deskhand.calls.origins import filled_in, refuse_runtime_inputs
from deskhand.calls.resolving import needs_resolving, resolved
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.conversion import convert_all, convert_callers_part
from deskhand.core.errors import InputError, Refused, shortened, suggestion
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json


async def dispatch(
    context: Context, name: str, given: Mapping[str, Any], needs_grant: bool
) -> Json:
    action = find_action(context, name)
    work = partial(_if_granted if needs_grant else _perform, action, given)
    return await context.step(action.kind, action.name, given, work)


def find_action(caller: Caller, name: str) -> Action:
    actions = caller.workspace.actions
    if name in actions:
        return actions[name]
    granted = [
        each
        for each in actions.values()
        if each.granted_to(caller.principal) and each.owner != ATTACHED_FILE
    ]
    if operations := [each.name for each in granted if each.owner == name]:
        hint = f" It offers: {', '.join(operations)}."
    else:
        hint = suggestion(name, [each.name for each in granted])
    raise InputError(f"There is no action {shortened(name)}.{hint}", code="unknown_action")


async def _if_granted(action: Action, given: Any, context: Context) -> Json:
    if not action.granted_to(context.principal):
        raise Refused(
            f"{context.principal.name} may not use {action.name}. "
            "An administrator can add it to one of their roles."
        )
    return await _perform(action, given, context)


async def _perform(action: Action, given: Any, context: Context) -> Json:
    if not isinstance(given, Mapping):
        raise InputError(f"The input must be an object, not {shortened(given)}.")
    refuse_runtime_inputs(action, given)
    given = _without_idle_nulls(action, given)
    if action.before or needs_resolving(action.inputs):
        # What a caller gives is checked first, so that a wrong call sets nothing in motion.
        given = await resolved(context, action.inputs, convert_callers_part(action.inputs, given))
    earlier = await _run_before(action, given, context) if action.before else {}
    complete = convert_all(action.inputs, filled_in(action, given, context.principal, earlier))
    added = {name: value for name, value in complete.items() if name not in given}
    if needs_resolving(action.inputs):
        complete |= await resolved(context, action.inputs, added)
    return await action.run(context, complete)


def _without_idle_nulls(action: Action, given: Mapping[str, Any]) -> Json:
    """Null clears a field in a write. To a read it can only mean that there is no value."""
    idle = set() if action.writes else action.inputs.keys()
    return {name: value for name, value in given.items() if value is not None or name not in idle}


async def _run_before(action: Action, given: Json, context: Context) -> Json:
    known = filled_in(action, given, context.principal, earlier=None)
    before = find_action(context, action.before or "")
    shared = {name: known[name] for name in open_to_callers(before.inputs) if name in known}
    return await context.use(before.name, shared)
