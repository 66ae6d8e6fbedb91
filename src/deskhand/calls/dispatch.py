"""Every call, from any surface or action: rights, lookups, `before`, `from`, approval, action."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from deskhand.calls.approval import get_approval
from deskhand.calls.before import described, inputs_of, run_before
from deskhand.calls.linking import note_completed_input
from deskhand.calls.origins import filled_in, refuse_runtime_inputs
from deskhand.calls.resolving import Resolver
from deskhand.calls.sharing import share, share_nothing, with_shared
from deskhand.calls.stand_ins import StandIns
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.conversion import convert_all, convert_callers_part
from deskhand.core.definition import ACTION, Definition
from deskhand.core.errors import InputError, Refused, shortened, suggestion
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.pause import Paused
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace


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


def definition_of(workspace: Workspace, action: Action) -> Definition:
    """An embedding offers actions too, and has a set of names of its own."""
    space = action.kind if action.owner in workspace.names(action.kind) else ACTION
    return workspace.named(space, action.owner)


def insist_on_grant(caller: Caller, action: Action) -> None:
    if not action.granted_to(caller.principal):
        raise Refused(
            f"{caller.principal.name} may not use {action.name}. "
            "An administrator can add it to one of their roles."
        )


def checked_input(action: Action, given: Any) -> Json:
    """What a caller gives is checked first, so that a wrong call sets nothing in motion."""
    if not isinstance(given, Mapping):
        raise InputError(f"The input must be an object, not {shortened(given)}.")
    refuse_runtime_inputs(action, given)
    return convert_callers_part(action.inputs, _without_idle_nulls(action, given))


async def _if_granted(action: Action, given: Any, context: Context) -> Json:
    insist_on_grant(context, action)
    return await _perform(action, given, context)


async def _perform(action: Action, given: Any, context: Context) -> Json:
    try:
        action = context.services[StandIns].instead_of(context, await described(context, action))
        complete = await _completed(action, checked_input(action, given), context)
        if not action.shows_its_changes:
            complete = await get_approval(context, action, complete)
        output = await action.run(context, complete)
    except (Exception, Paused):
        # Also at a pause, since a run that waits may be cancelled.
        await share_nothing(context, action)
        raise
    await share(context, action, output)
    await note_completed_input(context, action, given, complete)
    return output


async def _completed(action: Action, given: Json, context: Context) -> Json:
    resolver, principal = Resolver(context, action.inputs), context.principal
    # The rest wait for `before`, which may be what shares them.
    early = await inputs_of(context, action.before) if action.before else action.inputs
    known = await with_shared(context, action, given, early.keys())
    known = await resolver.resolve(filled_in(action, known, principal, None))
    earlier = await run_before(context, action, known)
    known = await with_shared(context, action, known, action.inputs.keys() - early.keys())
    complete = convert_all(action.inputs, filled_in(action, known, principal, earlier))
    return await resolver.resolve(complete)


def _without_idle_nulls(action: Action, given: Mapping[str, Any]) -> Json:
    """Null clears a field in a write. To a read it can only mean that there is no value."""
    idle = set() if action.writes else action.inputs.keys()
    return {name: value for name, value in given.items() if value is not None or name not in idle}
