"""The runs in DBOS's record that nobody is carrying out."""

from collections.abc import Callable

from dbos import DBOS, WorkflowStatus

from deskhand.core.values import Json
from deskhand.runs.lanes import LANES
from deskhand.runs.segments import WORKFLOW, SegmentRecords
from deskhand.runs.state import State


def owners(state: State) -> set[str]:
    """A worker asks each second, and DBOS's own list would read every segment on SQLite."""
    with state.transaction() as connection:
        return set(connection.scalars(SegmentRecords(state).owners()))


def requeue(dead: set[str]) -> list[str]:
    """Put the segments of these workers back in their queues, and return their ids."""
    return [each.workflow_id for each in DBOS.recover_workflows(sorted(dead))]


def needing_no_worker(*statuses: str, ids: list[str] | None = None) -> list[str]:
    """Any process takes these from the queue, since they did not begin in the background."""
    return [e.workflow_id for e in _workflows(*statuses, ids=ids) if e.queue_name not in LANES]


def owner_of(segment: str) -> str | None:
    return next((each.executor_id for each in _workflows("PENDING", ids=[segment])), None)


def end_the_hopeless(state: State, give_up: Callable[[Json], None]) -> None:
    """DBOS hands these out no more, and so their runs would be under way for ever."""
    with state.transaction() as connection:
        ids = [*connection.scalars(SegmentRecords(state).given_up())]
    for each in DBOS.list_workflows(workflow_ids=ids, load_output=False) if ids else ():
        if each.input:
            give_up(each.input["args"][0])
        DBOS.delete_workflow(each.workflow_id)


def _workflows(*statuses: str, ids: list[str] | None = None) -> list[WorkflowStatus]:
    return DBOS.list_workflows(
        name=WORKFLOW, status=list(statuses), workflow_ids=ids, load_input=False, load_output=False
    )
