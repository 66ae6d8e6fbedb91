"""Multiplies a real run's rows in SQL. Each copy has its own ids and times, and another owner."""

from itertools import count

import sqlalchemy as sa

from benchmarks.load.company import AUTHOR

# The column that begins with a run's id, or with its conversation's.
_TABLES = {
    "deskhand_runs": "id",
    "deskhand_steps": "run",
    "deskhand_pauses": "run",
    "deskhand_waiting_list": "run",
    "deskhand_notifications": "run",
    "deskhand_exchanges": "run",
    "deskhand_usage": "period",
    "deskhand_conversations": "id",
}
_OF_DBOS = ("workflow_status", "workflow_input", "workflow_output")
_IDS = {"id", "run", "segment", "asked_in", "pause", "conversation", "period", "workflow_uuid"}
_TIMES = {"started_at", "asked_at", "since", "made_at", "used_at"}
_NAMES = {"user_name", "recipient", "not_for"}
_NAMES_IN_JSON = {"input", "output", "waiting"}
_FIRST_NUMBER = 10_000_000
_DIGITS = len(str(_FIRST_NUMBER))


class Copier:
    def __init__(self, state: str, clerks: int) -> None:
        url = state.replace("postgresql:", "postgresql+psycopg:")
        self._engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
        self._is_postgres, self._clerks = self._engine.name == "postgresql", clerks
        self._firsts = count(_FIRST_NUMBER, 1_000_000)
        self._keys = [self._reflected(name).c[key] for name, key in _TABLES.items()]
        schema = "dbos" if self._is_postgres else None
        self._keys += [self._reflected(name, schema).c.workflow_uuid for name in _OF_DBOS]

    def multiply(self, result: dict, times: int) -> list[str]:
        """The copies' ids. Only the first waits for the same event as the original."""
        numbers = range(first := next(self._firsts), first + max(times, 1))
        with self._engine.connect() as connection:
            for key in self._keys:
                of_a_conversation = key.table.name == "deskhand_conversations"
                if original := result["conversation" if of_a_conversation else "run"]:
                    waits = result["status"] == "waiting"
                    connection.execute(self._copying(key, original, numbers, waits=waits))
        return [f"{number}{result['run'][_DIGITS:]}" for number in numbers]

    def settle(self) -> None:
        """What PostgreSQL would do by itself in the next minutes, in the midst of a measurement."""
        with self._engine.connect() as connection:
            for statement in ("VACUUM ANALYZE", "CHECKPOINT") if self._is_postgres else ():
                connection.exec_driver_sql(statement)

    def count(self, rows: str) -> int:
        with self._engine.connect() as connection:
            return connection.exec_driver_sql(f"SELECT count(*) FROM {rows}").scalar_one()

    def megabytes(self) -> float:
        """Of the whole state."""
        pages = "page_count * page_size FROM pragma_page_count, pragma_page_size"
        size = "pg_database_size(current_database())" if self._is_postgres else pages
        with self._engine.connect() as connection:
            return connection.exec_driver_sql(f"SELECT {size}").scalar_one() / 1e6

    def _reflected(self, name: str, schema: str | None = None) -> sa.Table:
        return sa.Table(name, sa.MetaData(), schema=schema, autoload_with=self._engine)

    def _copying(self, key: sa.Column, original: str, numbers: range, *, waits: bool) -> sa.Insert:
        series = sa.select(sa.literal(numbers[0]).label("n")).cte(recursive=True)
        series = series.union_all(sa.select(series.c.n + 1).where(series.c.n < numbers[-1]))
        its_own = key.table.select().where(key.between(original, f"{original}z"))
        its_own = its_own.cte().prefix_with("MATERIALIZED")
        values = [self._copied(each, series.c.n, numbers[0], waits=waits) for each in its_own.c]
        rows = sa.select(*values).select_from(series.join(its_own, sa.true()))
        return key.table.insert().from_select(key.table.c.keys(), rows)

    def _copied(
        self, column: sa.ColumnElement, number: sa.ColumnElement, first: int, *, waits: bool
    ) -> sa.ColumnElement:
        digits, text = sa.cast(number, sa.Text), sa.cast(column, sa.Text)
        renumbered = digits + sa.func.substr(text, _DIGITS + 1, type_=sa.Text)
        owner = "clerk" + sa.cast(number % self._clerks, sa.Text)
        renamed = sa.func.replace(text, AUTHOR, owner)
        if column.name in _IDS:
            return renumbered
        if column.name == "topic":
            return sa.case((number == first, column), else_=renumbered)
        if column.name in _TIMES:
            second = sa.func.substr(text, 1, len("2000-01-01T00:00:00."), type_=sa.Text)
            return second + sa.func.substr(digits, 3, type_=sa.Text) + "+00:00"
        # A replay compares a step's input, in which a pause names who asks.
        if column.name in _NAMES or (waits and column.name in _NAMES_IN_JSON):
            return sa.cast(renamed, column.type) if self._is_postgres else renamed
        return column
