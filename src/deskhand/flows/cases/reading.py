"""Cases as a person reads them outside any run, with the rights that their actions need."""

from collections.abc import Callable, Sequence
from itertools import islice

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.errors import InputError, shortened
from deskhand.core.types import object_schema
from deskhand.core.values import Json
from deskhand.flows.cases.case import Case
from deskhand.flows.cases.history import history
from deskhand.flows.cases.kept import as_it_was_opened
from deskhand.flows.cases.sharing import access_test
from deskhand.flows.cases.stored import Cases, Instance
from deskhand.flows.cases.tables import case_events, cases
from deskhand.flows.cases.views import shown, summary
from deskhand.runs.paging import Page
from deskhand.runs.state import State
from deskhand.runs.tables import runs

VARIABLES_LISTED = 6

_CHARACTERS_LISTED = 80


def may(caller: Caller, definition: str, operation: str) -> bool:
    action = caller.workspace.actions.get(f"{definition}.{operation}")
    return action is not None and action.offered_to(caller) is not None


def reading_test(caller: Caller, operation: str) -> Callable[[Instance], bool]:
    """Whether the caller may call a case's operation, and has access to the case."""
    granted = (each for each in caller.workspace.all(Case) if may(caller, each.name, operation))
    tests = {each.name: access_test(caller, each) for each in granted}
    return lambda case: case.definition in tests and tests[case.definition](case)


def page_of_cases(caller: Caller, page: Page, kind: str | None, status: str | None) -> Json:
    """The newest first, of every definition whose `list` the caller may call."""
    state, order = caller.services[State], (cases.c.opened_at, cases.c.id)
    kinds = (each for each in caller.workspace.all(Case) if kind in (None, each.name))
    query = cases.select().where(sa.or_(sa.false(), *(_within_reach(caller, e) for e in kinds)))
    if status:
        query = query.where(cases.c.closed_at.is_(None) == (status == "open"))
    may_list, cursor, found = reading_test(caller, "list"), page.cursor, list[str]()
    while len(found) <= page.limit:
        read = Page(page.limit + 1, cursor).newest_first(state, query, order)
        found += [each["id"] for each in read["items"] if may_list(Instance(**each))]
        if (cursor := read["next"]) is None:
            break
    listed = page.newest_first(state, query.where(cases.c.id.in_(found)), order)
    return listed | {"items": [_listed(Instance(**each)) for each in listed["items"]]}


def _within_reach(caller: Caller, definition: Case) -> sa.ColumnElement[bool]:
    """It spares `access_test` the cases that no rule could admit the user to."""
    user, of_it = caller.principal, cases.c.definition == definition.name
    if not may(caller, definition.name, "list"):
        return sa.false()
    by_a_rule = any(not rule.roles or {*rule.roles} & {*user.roles} for rule in definition.access)
    return of_it if user.is_admin or by_a_rule else of_it & (cases.c.user_name == user.name)


def _listed(case: Instance) -> Json:
    held = ((n, v) for n, v in case.variables.items() if not isinstance(v, dict | list | None))
    first = {name: _brief(value) for name, value in islice(held, VARIABLES_LISTED)}
    return summary(case) | {"kind": case.definition, "variables": first}


def _brief(value: object) -> object:
    is_long = isinstance(value, str) and len(value) > _CHARACTERS_LISTED
    return f"{str(value)[:_CHARACTERS_LISTED]}…" if is_long else value


def case_in_full(caller: Caller, case_id: str) -> Json:
    """What `NAME.show` gives, what the caller may do, and what each event has decided."""
    case = caller.services[Cases].find(case_id)
    if case is None or not reading_test(caller, "show")(case):
        cause = f"{caller.principal.name} has no case {shortened(case_id)}."
        raise InputError(cause, code="unknown_case")
    events, (kept, workspace) = (
        caller.services[Cases].events(case.id),
        as_it_was_opened(caller, case),
    )
    offered = (each.name for each in caller.workspace.actions_by_owner[case.definition])
    operations = [name.removeprefix(f"{case.definition}.") for name in offered]
    editable = {
        name: each.model_copy(update={"default": None})
        for name, each in kept.declared_variables(workspace).items()
        if name in kept.editable or caller.principal.is_admin
    }
    return (
        {"kind": case.definition, "plan": []}
        | shown(caller, case, events, veiled=False)
        | {"operations": [each for each in operations if may(caller, case.definition, each)]}
        | {"editable": object_schema(editable), "history": history(kept, events, caller.principal)}
    )


def with_their_cases(caller: Caller, entries: Sequence[Json]) -> list[Json]:
    """Adds the `case` that each entry's `run` belongs to, where the caller may see that."""
    by_run = _cases_of(caller.services[State], [each["run"] for each in entries])
    if by_run:
        found = filter(None, map(caller.services[Cases].find, set(by_run.values())))
        seen = {each.id for each in filter(reading_test(caller, "show"), found)}
        by_run = {run: case for run, case in by_run.items() if case in seen}
    return [each | {"case": by_run.get(each["run"])} for each in entries]


def _cases_of(state: State, run_ids: list[str]) -> dict[str, str]:
    """A run has brought a case an event, or works for one."""
    events = sa.select(case_events.c.run, case_events.c.case_id)
    origins = sa.select(runs.c.id, runs.c.origin).where(runs.c.id.in_(run_ids))
    with state.transaction() as connection:
        pairs = [*connection.execute(events.where(case_events.c.run.in_(run_ids)))]
        pairs += [(run, (origin or {}).get("case")) for run, origin in connection.execute(origins)]
    return {run: case for run, case in pairs if case}
