"""Cases as a person reads them outside any run, with the rights that their actions need."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.flows.cases.case import Case
from deskhand.flows.cases.sharing import access_test
from deskhand.flows.cases.stored import Cases, Instance
from deskhand.flows.cases.tables import case_events
from deskhand.runs.state import State
from deskhand.runs.tables import runs


def may(caller: Caller, definition: str, operation: str) -> bool:
    action = caller.workspace.actions.get(f"{definition}.{operation}")
    return action is not None and action.offered_to(caller) is not None


def reading_test(caller: Caller, operation: str) -> Callable[[Instance], bool]:
    """Whether the caller may call a case's operation, and has access to the case."""
    granted = (each for each in caller.workspace.all(Case) if may(caller, each.name, operation))
    tests = {each.name: access_test(caller, each) for each in granted}
    return lambda case: case.definition in tests and tests[case.definition](case)


def with_their_cases(caller: Caller, entries: Sequence[Json]) -> list[Json]:
    """Adds the `case` that each entry's `run` belongs to, where the caller may see that."""
    by_run = _cases_of(caller.services[State], [each["run"] for each in entries])
    found = filter(None, map(caller.services[Cases].find, set(by_run.values())))
    seen = {each.id for each in filter(reading_test(caller, "show"), found)} if by_run else set()
    return [
        e | {"case": by_run[e["run"]] if by_run.get(e["run"]) in seen else None} for e in entries
    ]


def _cases_of(state: State, run_ids: list[str]) -> dict[str, str]:
    """A run works for a case, or has brought it an event."""
    works_for = sa.select(runs.c.id, runs.c.origin["case"].as_string()).where(
        runs.c.id.in_(run_ids)
    )
    sent_to = sa.select(case_events.c.run, case_events.c.case_id)
    sent_to = sent_to.where(case_events.c.run.in_(run_ids))
    with state.transaction() as connection:
        pairs = [*connection.execute(sent_to), *connection.execute(works_for)]
    return {run: case for run, case in pairs if case}
