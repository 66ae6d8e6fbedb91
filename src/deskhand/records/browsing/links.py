"""Where the rows that an action gave in a run lead: to their table, and to the action's `link`."""

from contextlib import suppress

from deskhand.calls.linking import completed_input
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ACTION, ActionDefinition
from deskhand.core.errors import DeskhandError
from deskhand.core.scope import Scope
from deskhand.core.values import Json
from deskhand.data.gate import Gate
from deskhand.records.browsing.listing import selection_of
from deskhand.runs.log import RunLog


def links_of(caller: Caller, run: str, name: str, given: Json | None) -> Json:
    """`given` tells one call from another, where the run has called the action more than once."""
    run = caller.services[RunLog].find(run, caller.principal.name).id
    action = caller.workspace.actions.get(name)
    if action is None or (complete := completed_input(caller, run, action, given)) is None:
        return {"table": None, "input": {}, "own": None}
    table = _table(caller, action, complete)
    own = _own(caller, action, complete)
    return {"table": table, "input": complete if table else {}, "own": own}


def _table(caller: Caller, action: Action, complete: Json) -> str | None:
    # Rights and definitions may have changed since, and some queries cannot be nested.
    with suppress(DeskhandError):
        chosen = selection_of(caller, action, complete)
        if chosen and chosen.view and (query := chosen.records()):
            with chosen.gate.session() as session:
                session.rehearse(session.restricted(query))
            return chosen.view.name
    return None


def _own(caller: Caller, action: Action, complete: Json) -> Json | None:
    if (link := action.link) is None:
        return None
    form = caller.workspace.actions.get(link.form or "")
    if form and not form.granted_to(caller.principal):
        return None
    with suppress(DeskhandError):
        if address := link.address(_scope(caller, action).plus(complete, action.inputs)):
            return {"address": address, "label": link.label, "form": link.form}
    return None


def _scope(caller: Caller, action: Action) -> Scope:
    owner = caller.workspace.named(ACTION, action.owner)
    source = owner.source_used(caller.workspace) if isinstance(owner, ActionDefinition) else None
    return Gate(caller, source).scope if source else Scope.of(caller.principal, caller.now)
