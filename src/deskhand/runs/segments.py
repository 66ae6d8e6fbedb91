"""DBOS's records of segments, for a backup, for removal, and for a worker's look for orphans.

They are read and deleted in the caller's transaction, which DBOS's own calls cannot join.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.runs.state import State
from deskhand.runs.tables import runs

WORKFLOW = "deskhand.run"
_RECOVERY_QUEUE = "_dbos_internal_queue"
_UNFINISHED = ("PENDING", "ENQUEUED", "DELAYED", "SUSPENDED")
_FAILED = ("ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")
_PAYLOADS = ("workflow_input", "workflow_output", "operation_outputs")
_ABOUT = ("name", "status", "queue_name", "application_name", "application_version")
_TIMES = ("created_at", "updated_at")


@dataclass(frozen=True)
class InFlight:
    segment: Json
    name: str
    status: str
    queue_name: str | None
    application_name: str | None
    application_version: str

    @property
    def run(self) -> str:
        return run_of(self.segment["id"])

    @property
    def is_under_way(self) -> bool:
        return self.status == "PENDING"


def run_of(segment_id: str) -> str:
    return segment_id.partition(":")[0]


def _spelled_out(status: str) -> sa.ColumnElement[str]:
    """SQLite uses one of DBOS's partial indexes only for a query with that very condition."""
    return sa.literal_column(f"'{status}'")


class SegmentRecords:
    def __init__(self, state: State) -> None:
        self._url = state.url
        self._schema = None if self._url.get_backend_name() == "sqlite" else "dbos"
        self._status = self._table("workflow_status", "executor_id", *_ABOUT, *_TIMES)
        # Another application may use DBOS on the same database.
        self._is_ours = self._status.c.name == WORKFLOW
        self.id = self._status.c.workflow_uuid
        # DBOS may have given one up, and no worker have ended its run yet.
        running = sa.select(runs.c.segment).where(runs.c.status == "running", runs.c.segment > "")
        self._is_in_flight = self._status.c.status.in_(_UNFINISHED) | self.id.in_(running)

    def create_tables(self) -> None:
        from dbos import DBOS

        DBOS.migrate(self._url.render_as_string(hide_password=False))

    def exist(self, connection: sa.Connection) -> bool:
        """DBOS makes its tables at the first run."""
        return sa.inspect(connection).has_table(self._status.name, self._schema)

    def ids(self) -> sa.Select[Any]:
        return sa.select(self.id).where(self._is_ours)

    def owners(self) -> sa.Select[Any]:
        """The workers that have a segment under way."""
        owner = self._status.c.executor_id
        is_under_way = self._status.c.status == _spelled_out("PENDING")
        return sa.select(owner).where(self._is_ours, is_under_way, owner > "")

    def given_up(self) -> sa.Select[Any]:
        status = self._status.c.status
        return self.ids().where(status.in_([*map(_spelled_out, _FAILED)]), status != "CANCELLED")

    def finished_before(self, moment: datetime) -> sa.Select[Any]:
        is_old = self._status.c.updated_at < sa.literal(
            int(moment.timestamp() * 1000), sa.BigInteger
        )
        return self.ids().where(~self._is_in_flight, is_old)

    def in_flight(self, connection: sa.Connection) -> Iterator[InFlight]:
        """Those that are queued or under way, the oldest first."""
        if not self.exist(connection):
            return
        status, given = self._status, self._table("workflow_input", "inputs")
        query = sa.select(given.c.inputs, *(status.c[name] for name in _ABOUT))
        query = query.where(given.c.workflow_uuid == self.id, self._is_ours)
        query = query.where(self._is_in_flight).order_by(status.c.created_at, self.id)
        for inputs, *about in connection.execute(query.execution_options(yield_per=100)):
            yield InFlight(json.loads(inputs)["args"][0], *about)

    def enqueue(self, connection: sa.Connection, segments: Iterable[InFlight]) -> None:
        """One that was under way is left as a recovery leaves it, for any process to take."""
        from dbos import DBOSClient, EnqueueOptions

        from deskhand.runs.durable import JsonSerializer

        engine = connection.engine
        client = DBOSClient(system_database_engine=engine, serializer=JsonSerializer(), lazy=True)
        try:
            for each in segments:
                options = EnqueueOptions(
                    workflow_id=each.segment["id"],
                    workflow_name=each.name,
                    queue_name=each.queue_name or _RECOVERY_QUEUE,
                    app_version=each.application_version,
                    application_name=each.application_name,
                )
                client.enqueue_in_transaction(connection, options, each.segment)
        finally:
            client.destroy()

    def delete(self, connection: sa.Connection, ids: Collection[str] | sa.Select[Any]) -> None:
        for table in map(self._table, (*_PAYLOADS, self._status.name)):
            connection.execute(table.delete().where(table.c.workflow_uuid.in_(ids)))

    def _table(self, name: str, *columns: str) -> sa.TableClause:
        return sa.table(name, *map(sa.column, ("workflow_uuid", *columns)), schema=self._schema)
