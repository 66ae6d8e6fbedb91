"""Runs and their steps, as one user may read them."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from deskhand.core.principal import ADMIN, Principal
from deskhand.core.values import Json
from deskhand.runs.journal import Journal
from deskhand.runs.log import RunLog
from deskhand.runs.paging import Page
from deskhand.runs.result import public_error
from deskhand.runs.state import State
from deskhand.runs.tables import runs

_SUMMARY = [column for column in runs.c if column.name not in ("output", "texts")]
_SHOWN = ("action", "status", "conversation", "snapshot", "started_at", "ended_at", "input")


class Traces:
    def __init__(self, state: State, reader: Principal) -> None:
        self._state, self._log, self._reader = state, RunLog(state), reader
        self._reads_all = reader.may("read_traces") or reader.may("read_trace_data")

    def page(
        self,
        page: Page,
        only: Mapping[str, str] | None = None,
        *,
        since: str | None = None,
        before: str | None = None,
    ) -> Json:
        """`only` maps columns to the value that each must have. The times bound a run's start."""
        self._log.expire()
        own = sa.true() if self._reads_all else runs.c.user_name == self._reader.name
        tests = [
            runs.c[name] == value if value.isprintable() else sa.false()
            for name, value in (only or {}).items()
        ]
        tests += [runs.c.started_at >= since] if since else []
        tests += [runs.c.started_at < before] if before else []
        query = sa.select(*_SUMMARY).where(own, *tests)
        return page.newest_first(self._state, query, (runs.c.started_at, runs.c.id), self._summary)

    def trace(self, run_id: str) -> Json:
        run = self._log.find(run_id, ADMIN if self._reads_all else self._reader.name)
        journal, waiting = Journal(self._state, run.id), self._log.waiting(run)
        steps = journal.tree()
        if not self._sees_values(run):
            steps = [*map(_without_values, steps)]
            waiting = waiting and {"type": waiting["type"], "text": "", "options": []}
        return self._summary(run) | {"waiting": waiting, "usage": journal.usage(), "steps": steps}

    def _summary(self, run: Any) -> Json:
        summary = {"run": run.id, "user": run.user_name} | {k: getattr(run, k) for k in _SHOWN}
        trial = (run.origin or {}).get("trial") or {}
        summary |= {"error": public_error(run.error), "tried_as": trial.get("user")}
        return summary if self._sees_values(run) else _without_values(summary)

    def _sees_values(self, run: Any) -> bool:
        is_erased = run.input is None
        is_own = run.user_name == self._reader.name
        return not is_erased and (is_own or self._reader.may("read_trace_data"))


def _without_values(entry: Json) -> Json:
    """Of a run or a step. What another user gave and got may be hidden from this one."""
    error = entry["error"] and entry["error"] | {"message": "Only its code is shown to you."}
    bare = entry | dict.fromkeys({"input", "output"} & entry.keys()) | {"error": error}
    inner = {"steps": [*map(_without_values, entry["steps"])]} if "steps" in entry else {}
    return bare | inner | {"values_withheld": True}
