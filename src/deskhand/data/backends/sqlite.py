"""SQLite."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import DefinitionError, InputError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.values import plain, to_text
from deskhand.data.backends.base import Backend, Trouble
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound
from deskhand.data.sql.dialects import GateSQLite
from deskhand.data.sql.functions import (
    SQLITE_FUNCTIONS,
    SQLITE_FUNCTIONS_THAT_CANNOT_FAIL,
    SQLITE_MOMENT,
)
from deskhand.data.sql.language import Language
from deskhand.data.sql.moments import compare_as_moments, moment_text
from deskhand.data.sql.value_types import ColumnOf
from deskhand.data.troubles import raised_by_a_trigger

_LONGEST_VALUE_BYTES = 200_000_000
_BROKEN_KEY = "FOREIGN KEY constraint failed"
_INSTRUCTIONS_BETWEEN_CLOCK_CHECKS = 20_000
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_LARGEST_EXACT_FLOAT = 2**53
_PASS_A_VALUE_ON = (exp.Paren, exp.Tuple, exp.Alias, exp.Select, exp.Subquery, exp.If, exp.Case)
_TROUBLES: dict[int, Trouble] = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_PROTOCOL: "locked",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_INTERRUPT: "time_limit",
    sqlite3.SQLITE_CONSTRAINT: "constraint",
    sqlite3.SQLITE_MISMATCH: "constraint",
    sqlite3.SQLITE_ERROR: "bad_query",
    # What a syntax error is called on a connection that has not yet read the schema.
    sqlite3.SQLITE_SCHEMA: "bad_query",
    sqlite3.SQLITE_RANGE: "bad_query",
    sqlite3.SQLITE_NOMEM: "bad_query",
    sqlite3.SQLITE_TOOBIG: "bad_query",
}


class SQLite(Backend):
    language = Language(
        "SQLite",
        GateSQLite(),
        SQLITE_FUNCTIONS,
        SQLITE_FUNCTIONS_THAT_CANNOT_FAIL,
        loosely_typed=True,
        names_results_by_text=True,
    )
    row_identity = "_rowid_"
    read_only_setting = ("mode", "ro")

    def create_engine(self) -> sa.Engine:
        if self.settings.url.database in (None, "", ":memory:"):
            raise DefinitionError(
                "A SQLite source needs a file, as in sqlite:///company.db.", code="invalid_source"
            )
        # Without a pool, a file that was replaced is never read through an old handle.
        return sa.create_engine("sqlite://", creator=self._connect, poolclass=sa.NullPool)

    @property
    def file(self) -> Path:
        written = str(self.settings.url.database).removeprefix("file:")
        return self.settings.folder / Path(written).expanduser()

    @property
    def _address(self) -> str:
        mode = "ro" if self.settings.url.query.get("mode") == "ro" else "rw"
        return f"{self.file.as_uri()}?mode={mode}"

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._address,
            uri=True,
            timeout=self.settings.lock_timeout,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.text_factory = lambda stored: stored.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE_BYTES)
        as_moment = partial(moment_text, self.settings.zone)
        connection.create_function(SQLITE_MOMENT, 2, as_moment, deterministic=True)
        return connection

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        connection.exec_driver_sql(f"PRAGMA {'foreign_keys' if writing else 'query_only'} = ON")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    def start_clock(self, connection: sa.Connection) -> None:
        deadline = time.monotonic() + self.settings.timeout
        driver: Any = connection.connection.driver_connection
        driver.set_progress_handler(
            lambda: time.monotonic() > deadline, _INSTRUCTIONS_BETWEEN_CLOCK_CHECKS
        )

    def wait_to_create_tables(self, connection: sa.Connection) -> None:
        """A writer is alone already."""

    def adapt(self, query: exp.Query, column_of: ColumnOf) -> None:
        compare_as_moments(query, lambda cell: getattr(column_of(cell), "type", None))

    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        """A long decimal travels as text, which SQLite would sort after every number."""
        is_long = isinstance(bound.value, Decimal) and isinstance(plain(bound.value), str)
        if is_long and bound.value.is_finite() and _is_compared(placeholder):
            placeholder.meta["cast"] = "NUMERIC"

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        return "?".join(pieces[::2]), tuple(values[int(number)] for number in pieces[1::2])

    def for_driver(self, value: Any) -> Any:
        if isinstance(value, datetime):
            local = value.astimezone(self.settings.zone) if value.tzinfo else value
            return local.replace(tzinfo=None).isoformat(" ")
        if isinstance(value, Decimal):
            # A whole decimal is still no integer: `7 / :two` must not round down.
            return float(value) if not isinstance(plain(value), str) else plain(value)
        if isinstance(value, dict | list | tuple):
            return to_text(value)
        return plain(value) if isinstance(value, date | UUID) else value

    def for_column(self, value: Any, column: Column) -> Any:
        """SQLite stores whatever it is given, so this does what a column's type promises."""
        if column.type == "date" and isinstance(value, datetime):
            return date.fromisoformat(self.for_driver(value)[:10])
        if column.type == "datetime" and type(value) is date:
            return datetime(value.year, value.month, value.day)
        return _number_for(column, value) if column.type == "decimal" else value

    def masked(self, column: exp.Column, visible_when: exp.Expr) -> exp.Expr:
        # Unlike CASE, a subquery keeps the column's affinity, which comparisons rely on.
        return exp.select(column).where(visible_when, copy=False).subquery(copy=False)

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        extended = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        # A foreign key with RESTRICT fails as a trigger does.
        if extended == sqlite3.SQLITE_CONSTRAINT_TRIGGER and str(error) != _BROKEN_KEY:
            return "constraint", raised_by_a_trigger(str(error))
        code = extended & 0xFF
        if code == sqlite3.SQLITE_CANTOPEN and not self.file.exists():
            return "down", f"the file {self.file.name} does not exist"
        return _TROUBLES.get(code, "down"), str(error)


class EmptySQLite(SQLite):
    """A database in memory, for SQL that reads no table."""

    @property
    def _address(self) -> str:
        return "file::memory:"


def _is_compared(value: exp.Expr) -> bool:
    user = value.parent
    if isinstance(user, exp.Anonymous):
        name = user.name.lower()
        passes_on = name in ("coalesce", "ifnull", "iif")
        return name in ("min", "max", "nullif") or (passes_on and _is_compared(user))
    if isinstance(user, _PASS_A_VALUE_ON):
        return _is_compared(user)
    return isinstance(user, exp.Predicate) and not isinstance(user.parent, exp.Update)


def _number_for(column: Column, value: Any) -> Any:
    """Rounded to the column's scale, and refused where SQLite would change it any further."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = SCALARS["decimal"].read(value)
    if not isinstance(value, float | Decimal) or not Decimal(value).is_finite():
        return value
    if column.floating or (column.scale is None and isinstance(value, float)):
        return float(value)
    number = _rounded(value, column.scale)
    lost_digits = isinstance(value, float) and abs(value) > _LARGEST_EXACT_FLOAT
    if not lost_digits and abs(number) < 2**63 and number == int(number):
        return int(number)
    if not lost_digits and Decimal(repr(float(number))) == number:
        return float(number)
    raise InputError(
        f"{column.name} cannot keep {shortened(str(value))}: SQLite keeps only about 15 digits of "
        "a decimal. Round it, or use a TEXT column. Nothing was written."
    )


def _rounded(value: float | Decimal, scale: int | None) -> Decimal:
    if scale is None or Decimal(value).adjusted() + scale >= _ROUNDING.prec:
        return Decimal(value)
    # Past 15 digits a float is noise: 2.675 * 3 is 8.025, and not 8.024999999999999.
    noisy = isinstance(value, float) and abs(value) < 10 ** (14 - scale)
    number = Decimal(f"{value:.15g}" if noisy else str(value))
    return number.quantize(Decimal(1).scaleb(-scale), context=_ROUNDING)
