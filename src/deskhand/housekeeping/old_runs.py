"""Removes the runs that are over and that nothing needs, with their ledger rows and snapshots."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa

from deskhand.agents.conversations import conversations
from deskhand.core.context import COMMIT, Caller
from deskhand.core.errors import DeskhandError
from deskhand.data.gate import Gate
from deskhand.data.source import Source
from deskhand.flows.cases.stored import BEGUN
from deskhand.flows.cases.tables import case_events, case_work, cases
from deskhand.flows.triggers.tables import firings
from deskhand.housekeeping.ages import Ages
from deskhand.housekeeping.belongings import delete_those_of_runs
from deskhand.housekeeping.old_firings import IS_UNSETTLED
from deskhand.housekeeping.sweep import Sweep
from deskhand.llm.usage.tallies import tallies
from deskhand.runs.segments import SegmentRecords
from deskhand.runs.tables import runs, snapshots, steps

_RUNS_A_QUERY = 5_000
_LASTING_TROUBLES = ("source_denied", "source_read_only")


class OldRuns:
    def __init__(self, admin: Caller, sweep: Sweep, ages: Ages) -> None:
        self._admin, self._sweep, self._ages = admin, sweep, ages
        self._snapshots: set[str] = set()
        self._troubles: dict[str, str] = {}
        """The code of the error, for each source that is not asked again."""

    def remove(self) -> None:
        needed = self._needed()
        for ids in self._sweep.keys(runs.c.id, *self._tests()):
            ended = self._ended_for_good([each for each in ids if each not in needed])
            self._delete(ended - self._left_in_a_ledger(ended))
        self._remove_snapshots()

    def _tests(self) -> list[sa.ColumnElement[bool]]:
        """A conversation is kept whole, and a run that may be replayed could queue its own anew."""
        ages, other = self._ages, runs.alias()
        goes_on = sa.exists().where(~ages.is_over(other))
        is_in_use = sa.exists().where(
            conversations.c.id == runs.c.conversation, ~ages.is_old(conversations.c.used_at)
        )
        return [
            ages.is_over(runs),
            ~is_in_use,
            ~goes_on.where(other.c.conversation == runs.c.conversation),
            ~goes_on.where(other.c.id == runs.c.origin["run"].as_string()),
        ]

    def _needed(self) -> set[str]:
        """Those of open cases, and those that a firing or a segment would begin anew."""
        open_cases = sa.select(cases.c.id).where(cases.c.closed_at.is_(None))
        is_unfinished = (case_work.c.status == BEGUN) | case_work.c.due.is_not(None)
        queries = [
            sa.select(case_events.c.run).where(case_events.c.case_id.in_(open_cases)),
            sa.select(case_work.c.id).where(case_work.c.case_id.in_(open_cases) | is_unfinished),
            sa.select(firings.c.run).where(IS_UNSETTLED),
        ]
        in_flight = {request["id"] for request in self._requests_in_flight()}
        return in_flight.union(self._causes_of_those_that_stay(), *map(self._sweep.values, queries))

    def _causes_of_those_that_stay(self) -> set[str]:
        """An erasure finds a queued run only through the one that queued it."""
        causes = sa.select(runs.c.origin["run"].as_string()).distinct()
        found = self._sweep.values(causes.where(~self._ages.is_over(runs))) - {None}
        newest = list(found)
        while batch := newest[:_RUNS_A_QUERY]:
            more = self._sweep.values(causes.where(runs.c.id.in_(batch))) - found - {None}
            found, newest = found | more, [*newest[_RUNS_A_QUERY:], *more]
        return found

    def _requests_in_flight(self) -> list[dict[str, str]]:
        with self._sweep.state.transaction() as connection:
            found = SegmentRecords(self._sweep.state).in_flight(connection)
            return [
                {"id": each.run, "snapshot": each.segment["request"]["snapshot"]} for each in found
            ]

    def _ended_for_good(self, ids: list[str]) -> set[str]:
        """A failed run is cancelled first, so that no retry finds its ledger rows gone."""
        chosen = (runs.c.id.in_(ids), self._ages.is_over(runs))
        failed = runs.update().where(*chosen, runs.c.status == "failed")
        with self._sweep.state.transaction() as connection:
            connection.execute(failed.values(status="cancelled"))
            return set(connection.scalars(sa.select(runs.c.id).where(*chosen)))

    def _left_in_a_ledger(self, ids: set[str]) -> set[str]:
        """Rows go by their run, and not by age: another workspace's may be in the same table."""
        commits = sa.select(steps.c.name, steps.c.run).where(steps.c.run.in_(ids))
        by_source = defaultdict(set)
        for source, run in self._sweep.rows(commits.where(steps.c.kind == COMMIT).distinct()):
            by_source[source].add(run)
        known = by_source.keys() & set(self._admin.workspace.names(Source.namespace))
        for source in known - self._troubles.keys():
            self._forget(source, by_source[source])
        away = [name for name, code in self._troubles.items() if code not in _LASTING_TROUBLES]
        return {run for source in away for run in by_source[source]}

    def _forget(self, source: str, ids: set[str]) -> None:
        try:
            with Gate(self._admin, source).session(writing=True) as session:
                count = session.ledger().forget(sorted(ids))
                session.connection.commit()
            self._sweep.counts["ledger_rows"] += count
        except DeskhandError as error:
            self._troubles[source] = error.code
            stay = "stay" if error.code in _LASTING_TROUBLES else "and their runs stay for now"
            cause = self._admin.workspace.secrets().mask_message(error.message)
            self._sweep.notes.append(f"The ledger rows in '{source}' {stay}. {cause}")

    def _delete(self, ids: set[str]) -> None:
        about: tuple[Any, ...] = (runs.c.id, runs.c.user_name, runs.c.conversation, runs.c.snapshot)
        of_these_runs = (tallies.c.per == "run", tallies.c.period.in_(ids))
        with self._sweep.state.transaction() as connection:
            deletion = runs.delete().where(runs.c.id.in_(ids)).returning(*about)
            gone = connection.execute(deletion).all()
            connection.execute(steps.delete().where(steps.c.run.in_(ids)))
            connection.execute(tallies.delete().where(*of_these_runs))
            delete_those_of_runs(connection, gone)
        self._snapshots |= {each.snapshot for each in gone}
        self._sweep.counts["runs"] += len(gone)

    def _remove_snapshots(self) -> None:
        """Only those of removed runs: one that no run has used may be about to get its first."""
        kept = {self._admin.workspace.hash, *(r["snapshot"] for r in self._requests_in_flight())}
        for snapshot in self._snapshots - kept:
            unused = [~sa.exists().where(table.c.snapshot == snapshot) for table in (runs, cases)]
            self._sweep.delete("snapshots", snapshots.c.hash, snapshots.c.hash == snapshot, *unused)
