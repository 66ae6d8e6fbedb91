"""How each database product takes many rows at once."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from deskhand.core.errors import InputError
from deskhand.data.backends.base import Backend
from deskhand.data.backends.postgres import Postgres
from deskhand.data.backends.sqlite import SQLite
from deskhand.data.shape import Column, Shape
from deskhand.data.sql.quoting import in_quotes
from deskhand.files.tables import verdicts
from deskhand.files.tables.numbers import fits_a_double

Rows = Sequence[Sequence[Any]]
SqlType = sa.types.TypeEngine[Any]

_TYPES: dict[str, SqlType] = {
    "string": sa.Text(),
    "integer": sa.BigInteger(),
    "boolean": sa.Boolean(),
    "date": sa.Date(),
    "binary": sa.LargeBinary(),
}


@dataclass(frozen=True)
class Bulk(ABC):
    backend: Backend
    longest_name_bytes: ClassVar[int | None] = None

    @staticmethod
    def of(backend: Backend) -> "Bulk":
        if not isinstance(backend, SQLite | Postgres):
            raise InputError(
                f"`import` loads into SQLite and PostgreSQL, and not {backend.language.title}. "
                "Declare the file as a dataset, or store its rows with a workflow's `save` step."
            )
        return (_SQLiteBulk if isinstance(backend, SQLite) else _PostgresBulk)(backend)

    @abstractmethod
    def new_type(self, column: verdicts.Column) -> SqlType: ...

    @abstractmethod
    def begin(self, connection: sa.Connection) -> None:
        """Prepare a transaction for a whole file."""

    @abstractmethod
    def insert(
        self, connection: sa.Connection, shape: Shape, names: Sequence[str], batches: Iterable[Rows]
    ) -> None: ...

    def finish(self, connection: sa.Connection, shape: Shape, names: Sequence[str]) -> None:  # noqa: B027
        """Leave the table ready for other writers."""

    def promised_types(self, shape: Shape) -> dict[str, str | None]:
        """The type to read each column as. None where the column takes anything."""
        named = {"choice": "string", "other": "string"}
        return {
            name: None if each.untyped else named.get(each.type, each.type)
            for name, each in shape.columns.items()
        }

    def stored(self, value: Any, column: Column) -> Any:
        """Raises ValueError, with the reason, where the column would change the value."""
        if isinstance(value, Decimal) and column.scale is not None and value.is_finite():
            _, denominator = value.as_integer_ratio()
            if 10 ** max(column.scale, 0) % denominator:
                raise ValueError(f"it keeps {column.scale} decimals. Round the file's values")
        if isinstance(value, datetime) and value.tzinfo:
            return value.astimezone(self.backend.settings.zone)
        return value


class _SQLiteBulk(Bulk):
    def new_type(self, column: verdicts.Column) -> SqlType:
        # A NUMERIC column would turn 7.00 into an integer, and half of that is 3.
        decimal = sa.Text() if column.has_long_digits else sa.REAL()
        own: dict[str, SqlType] = {"decimal": decimal, "datetime": sa.DateTime(), "json": sa.Text()}
        return (_TYPES | own)[column.type]

    def begin(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")

    def insert(
        self, connection: sa.Connection, shape: Shape, names: Sequence[str], batches: Iterable[Rows]
    ) -> None:
        # OR ABORT overrides a table's own clause, which could drop rows without a word.
        statement = (
            f"INSERT OR ABORT INTO {_place(shape, names)} VALUES ({','.join('?' * len(names))})"
        )
        for rows in batches:
            connection.exec_driver_sql(statement, list(rows))

    def stored(self, value: Any, column: Column) -> Any:
        value = super().stored(value, column)
        if isinstance(value, datetime) and value.tzinfo:
            return self.backend.for_driver(value)
        if not isinstance(value, Decimal):
            return str(value) if isinstance(value, date) else value
        if column.type == "string":
            return format(value, "f")
        if 2**53 < abs(value) < 2**63 and value == int(value) and not column.floating:
            return int(value)
        if not fits_a_double(value):
            raise ValueError("SQLite keeps about 15 digits. Round it, or use a TEXT column")
        return float(value)


class _PostgresBulk(Bulk):
    longest_name_bytes = 63

    def new_type(self, column: verdicts.Column) -> SqlType:
        own: dict[str, SqlType] = {
            "decimal": sa.Numeric(),
            "datetime": sa.DateTime(column.has_zones),
            "json": JSONB(),
        }
        return (_TYPES | own)[column.type]

    def begin(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = DEFAULT")

    def insert(
        self, connection: sa.Connection, shape: Shape, names: Sequence[str], batches: Iterable[Rows]
    ) -> None:
        import psycopg

        driver: Any = connection.connection.driver_connection
        statement = f"COPY {_place(shape, names)} FROM STDIN"
        try:
            with driver.cursor() as cursor, cursor.copy(statement) as copy:
                for rows in batches:
                    for row in rows:
                        copy.write_row(row)
        except psycopg.Error as error:
            raise sa.exc.DBAPIError(None, None, error) from None

    def finish(self, connection: sa.Connection, shape: Shape, names: Sequence[str]) -> None:
        """Move each counter past the keys that the file brought, or the next insert would clash."""
        table = sa.table(sa.quoted_name(shape.physical, True), schema=shape.schema)
        for name in (name for name in names if shape.columns[name].type == "integer"):
            found = sa.func.pg_get_serial_sequence(_place(shape), name)
            if counter := connection.scalar(sa.select(found)):
                highest = sa.select(
                    sa.func.max(sa.column(sa.quoted_name(name, True), sa.BigInteger))
                )
                parameters = {"c": counter, "key": connection.scalar(highest.select_from(table))}
                connection.execute(_ADVANCE, parameters)


_ADVANCE = sa.text(
    """SELECT setval(seqrelid, :key) FROM pg_sequence
    WHERE seqrelid = CAST(:c AS regclass) AND seqincrement > 0
    AND CASE WHEN has_sequence_privilege(seqrelid, 'UPDATE')
        THEN :key >= coalesce(pg_sequence_last_value(seqrelid), seqstart) END"""
).bindparams(sa.bindparam("key", type_=sa.BigInteger))


def _place(shape: Shape, names: Sequence[str] = ()) -> str:
    table = f"{in_quotes(shape.schema)}.{in_quotes(shape.physical)}"
    return f"{table} ({', '.join(map(in_quotes, names))})" if names else table
