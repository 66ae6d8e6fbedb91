"""PostgreSQL, through psycopg."""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import SourceError
from deskhand.core.extras import how_to_install
from deskhand.core.values import to_text
from deskhand.data.backends.base import Backend, Trouble
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound
from deskhand.data.sql.dialects import GatePostgres
from deskhand.data.sql.functions import POSTGRES_FUNCTIONS, POSTGRES_FUNCTIONS_THAT_CANNOT_FAIL
from deskhand.data.sql.language import Language
from deskhand.data.troubles import raised_by_a_trigger
from deskhand.runs.state import IDLE_SECONDS

_CONNECT_SECONDS = 10
_CREATE_TABLES_LOCK = 0x6C656467
_NULL_TYPES = {
    "integer": "INT",
    "decimal": "NUMERIC",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "datetime": "TIMESTAMP",
    "file": "BYTEA",
}
_TAKE_ANY_TYPE = ("concat", "concat_ws", "format", "count", "to_json", "to_jsonb")
_RAISE = "exec_stmt_raise"
"""Where PL/pgSQL raises an error, whatever code its author gives it."""
_TROUBLES: dict[str, Trouble] = {
    "40001": "conflict",
    "40P01": "conflict",
    "55P03": "locked",
    "25006": "read_only",
    "42501": "denied",
    "57014": "time_limit",
    **dict.fromkeys(("21", "22", "2F", "38", "39"), "bad_value"),
    **dict.fromkeys(("0A", "20", "3F", "42", "54", "55"), "bad_query"),
    **dict.fromkeys(("08", "24", "25", "26", "28", "34", "3B", "3D", "40"), "down"),
    **dict.fromkeys(("53", "57", "58", "72", "F0", "HV", "XX"), "down"),
}
"""By state or by class. The rest are constraints, check options, and the states that a trigger
chooses for itself."""
_ON_A_STANDBY = "cannot use serializable mode in a hot standby"
_BAD_SETTING = re.compile(
    r"invalid connection option|bad value for|connection is bad: invalid|could not match"
)
# libpq words a failed connection with the host and the user, which may be secrets.
_CONNECTION_CAUSES: tuple[tuple[str, Trouble, str], ...] = (
    ("password", "sign_in", "the password was refused"),
    ("pg_hba", "sign_in", "the server does not accept this user from here"),
    ('role "', "sign_in", "the server has no such user"),
    ("does not exist", "down", "the server has no such database"),
    ("resolve", "down", "its host name is unknown"),
    ("timeout", "down", "the server did not answer in time"),
    ("refused", "down", "the connection was refused"),
    ("too many", "down", "the server has no free connection"),
    ("SSL", "down", "the encrypted connection failed"),
)


class Postgres(Backend):
    language = Language(
        "PostgreSQL",
        GatePostgres(),
        POSTGRES_FUNCTIONS,
        POSTGRES_FUNCTIONS_THAT_CANNOT_FAIL,
        loosely_typed=False,
    )
    row_identity = "ctid"
    own_keys = ("database_role",)

    def create_engine(self) -> sa.Engine:
        url = self.settings.url.set(drivername="postgresql+psycopg")
        try:
            engine = sa.create_engine(
                url.update_query_dict({"connect_timeout": str(_CONNECT_SECONDS), **url.query}),
                pool_pre_ping=True,
                max_overflow=25,
                json_deserializer=partial(json.loads, parse_float=Decimal),
                connect_args={
                    # A prepared statement may get a plan that ignores its values.
                    "prepare_threshold": None,
                    "client_encoding": "utf8",
                    # Any value in the url would turn it on, and end a user's role at once.
                    "autocommit": False,
                },
            )
        except ImportError:
            raise SourceError(f"PostgreSQL needs a driver. {how_to_install('postgres')}") from None
        sa.event.listen(engine, "connect", _read_every_value)
        return engine

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        mode = "ISOLATION LEVEL SERIALIZABLE" if writing else "READ ONLY"
        connection.exec_driver_sql(f"SET TRANSACTION {mode}")
        settings = {
            "statement_timeout": f"{self.settings.timeout * 1000:.0f}",
            "lock_timeout": f"{self.settings.lock_timeout * 1000:.0f}",
            "TimeZone": self.settings.zone.key,
            "DateStyle": "ISO",
            "standard_conforming_strings": "on",
            "cursor_tuple_fraction": "1",
        }
        if writing:
            settings["idle_in_transaction_session_timeout"] = f"{IDLE_SECONDS}s"
        calls = ", ".join(["set_config(%s, %s, true)"] * len(settings))
        connection.exec_driver_sql(f"SELECT {calls}", sum(settings.items(), ()))

    def start_clock(self, connection: sa.Connection) -> None:
        """The server times each statement."""

    def wait_to_create_tables(self, connection: sa.Connection) -> None:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_CREATE_TABLES_LOCK)))

    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        placeholder.meta["cast"] = _type_of(bound, placeholder.parent)

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        text = "".join(
            f"%({piece})s" if position % 2 else piece.replace("%", "%%")
            for position, piece in enumerate(pieces)
        )
        return text, {number: values[int(number)] for number in pieces[1::2]}

    def for_driver(self, value: Any) -> Any:
        return to_text(value) if isinstance(value, dict) else value

    def for_column(self, value: Any, column: Column) -> Any:
        """A float is sent as NUMERIC, which would keep only 15 of its digits."""
        return Decimal(repr(value)) if isinstance(value, float) and column.scale is None else value

    def masked(self, column: exp.Column, visible_when: exp.Expr) -> exp.Expr:
        return exp.Case(ifs=[exp.If(this=visible_when, true=column)])

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        state = getattr(error, "sqlstate", None)
        if state is not None:
            # The detail and the hint are left out: they quote whole rows.
            diag = getattr(error, "diag")  # noqa: B009
            cause = diag.message_primary or type(error).__name__
            if cause == _ON_A_STANDBY:
                return "read_only", cause
            trouble = _TROUBLES.get(state) or _TROUBLES.get(state[:2], "constraint")
            if state.startswith(("P0", "38")) or diag.source_function == _RAISE:
                is_misleading = trouble in ("down", "denied")
                return "constraint" if is_misleading else trouble, raised_by_a_trigger(cause)
            return trouble, cause
        if _BAD_SETTING.match(str(error)):
            return "down", "a setting in its url is not valid"
        if type(error).__name__ in ("DataError", "ProgrammingError"):
            return "bad_value", str(error)
        found = (each[1:] for each in _CONNECTION_CAUSES if each[0] in str(error))
        return next(found, ("down", "there is no connection to the server"))


def _type_of(bound: Bound, parent: exp.Expr | None) -> str | None:
    value = bound.value
    if type(value) is int:
        # The driver would send the smallest type that fits, and products of those overflow.
        return "INT" if abs(value) < 2**31 else "BIGINT" if abs(value) < 2**63 else None
    if isinstance(value, float):
        return "NUMERIC"
    if value is None and bound.type in _NULL_TYPES and not isinstance(parent, exp.Any | exp.Paren):
        return _NULL_TYPES[bound.type]
    # Text stays untyped where it can, so that it also matches a UUID or an enum.
    takes_any = isinstance(parent, exp.Anonymous) and parent.name.lower() in _TAKE_ANY_TYPE
    untyped = value is None or isinstance(value, str)
    return "TEXT" if untyped and (takes_any or isinstance(parent, exp.Is)) else None


def _read_every_value(connection: Any, _record: Any) -> None:
    """Read as text the times that Python cannot hold, such as 'infinity' or a month."""
    from psycopg.adapt import Loader

    class Lenient(Loader):
        def load(self, data: Any) -> date | str:
            text = bytes(data).decode()
            try:
                return (date if len(text) == 10 else datetime).fromisoformat(text)
            except ValueError:
                return text

    for type_name in ("date", "timestamp", "timestamptz", "time", "timetz", "interval"):
        connection.adapters.register_loader(type_name, Lenient)
