"""A run of a workflow, with what it takes to draw it on the steps that it began with."""

import sqlalchemy as sa

from deskhand.core.context import NOTE, Visitor
from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.runs.log import RunLog
from deskhand.runs.state import State
from deskhand.runs.tables import steps
from deskhand.runs.traces import Traces


def execution_of(reader: Visitor, run_id: str) -> Json:
    state = reader.services[State]
    trace = Traces(state, reader.principal).trace(run_id)
    for document in RunLog(state).snapshot(trace["snapshot"]):
        if (document["kind"], document["name"]) == ("workflow", trace["action"]):
            definition = reader.workspace.secrets().mask(document)
            return trace | {"definition": definition, "verdicts": _verdicts(state, trace["run"])}
    raise InputError(f"{trace['action']} was no workflow when this run began.", code="not_found")


def _verdicts(state: State, run_id: str) -> dict[str, bool]:
    """A trace leaves them out, and both branches may hold a step with the same id."""
    notes = sa.select(steps.c.path, steps.c.output).filter_by(run=run_id, kind=NOTE)
    with state.transaction() as connection:
        return {
            path.rpartition(".")[0]: output["holds"]
            for path, output in connection.execute(notes)
            if isinstance(output, dict) and "holds" in output
        }
