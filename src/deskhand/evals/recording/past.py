"""A run as the builder who records it may read it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import sqlalchemy as sa

from deskhand.core.context import QUEUE, Caller
from deskhand.core.errors import InputError, Refused
from deskhand.core.values import Json
from deskhand.evals.outcome import every_step, is_a_call
from deskhand.runs.state import State
from deskhand.runs.tables import runs
from deskhand.runs.traces import Traces

AGENT = "agent"


@dataclass(frozen=True)
class PastRun:
    maker: Caller
    trace: Json

    @classmethod
    def read_by(cls, maker: Caller, run: str) -> "PastRun":
        """All that is recorded comes from the trace, so it tells the maker nothing new."""
        maker.principal.insist_on("edit_definitions")
        trace = Traces(maker.services[State], maker.principal).trace(run)
        if trace.get("values_withheld") and maker.principal.may("read_trace_data"):
            raise InputError(f"What the run {run} held has been erased.", code="unknown_run")
        if trace.get("values_withheld"):
            raise Refused(
                f"The run {run} is {trace['user']}'s, and holds their data. {maker.principal.name} "
                "needs a role with the right `read_trace_data` for this."
            )
        return cls(maker, trace)

    @property
    def id(self) -> str:
        return str(self.trace["run"])

    @property
    def output(self) -> Json:
        return next((each["output"] or {} for each in self.trace["steps"]), {})

    @property
    def is_a_message(self) -> bool:
        action = self.maker.workspace.actions.get(self.trace["action"])
        return action is not None and action.kind == AGENT and "message" in self.trace["input"]

    @cached_property
    def with_those_queued(self) -> list["PastRun"]:
        queued = [
            PastRun.read_by(self.maker, step["output"]["run"])
            for step in every_step(self.trace["steps"])
            if step["kind"] == QUEUE and step["status"] == "done"
        ]
        return [self, *(each for run in queued for each in run.with_those_queued)]

    def earlier(self, most: int) -> list["PastRun"]:
        """The last runs of its conversation before it, the oldest first."""
        if (conversation := self.trace["conversation"]) is None:
            return []
        query = sa.select(runs.c.id).filter_by(conversation=conversation)
        query = query.where(runs.c.started_at < self.trace["started_at"])
        with self.maker.services[State].transaction() as connection:
            ids = connection.scalars(query.order_by(runs.c.started_at.desc()).limit(most)).all()
        return [PastRun.read_by(self.maker, each) for each in reversed(ids)]

    def chosen_calls(self) -> list[Json]:
        """The steps of the actions that its user or its agents chose, but for those that failed."""
        made = self.output.get("calls", ()) if self.is_a_message else [self.trace]
        chosen = {each["action"] for each in made}
        return [
            step
            for step in self._beneath_agents(self.trace["steps"])
            if step["status"] == "waiting"
            or (step["status"] != "failed" and step["name"] in chosen)
        ]

    def insist_on_its_action(self) -> None:
        if self.trace["action"] not in self.maker.workspace.actions:
            cause = f"The run {self.id} called {self.trace['action']}, which the workspace lacks."
            raise InputError(cause, code="unknown_action")

    def _beneath_agents(self, steps: Sequence[Json]) -> Iterator[Json]:
        for step in steps:
            if step["kind"] != AGENT and is_a_call(self.maker.workspace, step):
                yield step
            else:
                yield from self._beneath_agents(step["steps"])
