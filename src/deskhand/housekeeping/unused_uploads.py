"""Removes uploads to which nothing in the state refers."""

import re

import sqlalchemy as sa

from deskhand.flows.cases.tables import case_events, case_work, cases
from deskhand.flows.triggers.tables import firings
from deskhand.housekeeping.sweep import ROWS_A_BATCH, Sweep
from deskhand.runs.artifacts import artifacts
from deskhand.runs.segments import SegmentRecords
from deskhand.runs.tables import pauses, runs, shared, steps
from deskhand.runs.uploads import uploads

_MAY_NAME_ONE = (
    *(runs.c.input, steps.c.input, steps.c.output, pauses.c.answer, shared.c.shared),
    *(artifacts.c.content, firings.c.data, cases.c.variables, case_events.c.data),
    case_work.c.given,
)
_ID = re.compile(r"\b[0-9a-f]{24}\b")


def remove_unused_uploads(sweep: Sweep, *tests: sa.ColumnElement[bool]) -> None:
    """An upload may be named at any depth of a value, so the values' text is searched."""
    unused = sweep.values(sa.select(uploads.c.id).where(*tests))
    with sweep.state.transaction() as connection:
        for each in SegmentRecords(sweep.state).in_flight(connection) if unused else ():
            unused.difference_update(_ID.findall(str(each.segment)))
    for column in _MAY_NAME_ONE:
        if unused and not sweep.stop.is_set():
            unused -= _named_in(sweep, sa.cast(column, sa.Text), unused)
    # One at a time, since each may be large.
    for upload in sorted(unused):
        sweep.delete("uploads", uploads.c.id, uploads.c.id == upload, *tests)


def _named_in(sweep: Sweep, text: sa.ColumnElement[str], among: set[str]) -> set[str]:
    query = sa.select(text).where(text.contains("upload"))
    with sweep.state.transaction() as connection:
        values = connection.scalars(query.execution_options(yield_per=ROWS_A_BATCH))
        return {found for value in values for found in _ID.findall(value) if found in among}
