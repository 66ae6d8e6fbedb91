"""The table in a business database that says which steps have written there."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import sqlalchemy as sa

from deskhand.core.errors import SourceError
from deskhand.core.values import Json, to_text
from deskhand.data.shape import quoted
from deskhand.runs.state import timestamp

if TYPE_CHECKING:
    from deskhand.data.session import Session

LEDGER = "deskhand_ledger"

# MySQL cannot index TEXT, stops it at 64 kB, and would compare the keys without their case.
_KEY = sa.Text().with_variant(sa.String(1500, collation="ascii_bin"), "mysql")
_RESULT = sa.Text().with_variant(sa.Text(2**28, collation="utf8mb4_bin"), "mysql")


class Ledger:
    def __init__(self, session: "Session") -> None:
        self._session, self._connection = session, session.connection
        self._schema = session.database.schema_in_use(session.connection)
        catalog, schema = session.backend.catalog.place(self._schema)
        self._table = sa.Table(
            LEDGER,
            sa.MetaData(schema=quoted(catalog, schema) if catalog else schema),
            sa.Column("run", _KEY, primary_key=True),
            sa.Column("step", _KEY, primary_key=True),
            sa.Column("written_at", sa.Text, nullable=False),
            sa.Column("result", _RESULT, nullable=False),
        )
        if self._connection.dialect.name == "mysql":
            self._table.dialect_kwargs["mysql_engine"] = "InnoDB"

    def recorded(self, run: str, step: str) -> Json | None:
        if not self._exists():
            return None
        columns = self._table.c
        query = sa.select(columns.result).where(columns.run == run, columns.step == step)
        stored = self._connection.scalar(query)
        return None if stored is None else dict(json.loads(stored))

    def record(self, run: str, step: str, result: Json) -> None:
        row = {"run": run, "step": step, "written_at": timestamp(), "result": to_text(result)}
        self._session.backend.start_clock(self._connection)
        self._connection.execute(self._table.insert(), row)

    def forget(self, runs: Collection[str]) -> int:
        """For runs that can never be taken up again. It gives the number of rows."""
        if not self._exists():
            return 0
        theirs = self._table.c.run.in_(runs)
        self._session.backend.start_clock(self._connection)
        # Not every driver says how many rows it has deleted.
        count = self._connection.scalar(sa.select(sa.func.count(self._table.c.run)).where(theirs))
        self._connection.execute(self._table.delete().where(theirs))
        return int(count or 0)

    def create_if_missing(self) -> None:
        """In the write's own transaction, so that a refused write leaves no trace.

        MySQL commits at a CREATE, so this comes before anything else."""
        # MySQL refuses even the look to a user with no right on that name.
        with self._creating() as create:
            if not self._exists():
                self._session.backend.wait_to_create_tables(self._connection)
                self._connection.execute(create)

    def rehearse(self) -> None:
        """Raise what a write would meet here. It adds no row, and the caller must roll back."""
        with self._creating() as create:
            if self._connection.dialect.name == "mysql" and not self._exists():
                # A CREATE would commit. To prepare one takes the same right.
                self._connection.exec_driver_sql("PREPARE ledger FROM %s", (self._text(create),))
                self._connection.exec_driver_sql("DEALLOCATE PREPARE ledger")
                return
        self.create_if_missing()
        nothing = sa.select(self._table).where(sa.false())
        self._connection.execute(self._table.insert().from_select(self._table.c.keys(), nothing))

    def _text(self, create: sa.schema.CreateTable) -> str:
        return " ".join(str(create.compile(self._connection)).split())

    @contextmanager
    def _creating(self) -> Iterator[sa.schema.CreateTable]:
        create = sa.schema.CreateTable(self._table, if_not_exists=True)
        try:
            with self._session.database.explaining():
                yield create
        except SourceError as error:
            if error.code != "source_denied":
                raise
            statement = self._text(create)
            raise SourceError(
                f"Writes need the table {LEDGER}, which Deskhand may not create, so nothing was "
                f"written. Create it, and grant SELECT and INSERT on it: {statement}",
                code=error.code,
            ) from None

    def _exists(self) -> bool:
        return self._session.backend.catalog.has_table(self._connection, self._schema, LEDGER)
