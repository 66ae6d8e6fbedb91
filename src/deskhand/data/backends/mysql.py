"""MySQL and MariaDB, through PyMySQL."""

import math
import re
import ssl
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import mysql
from sqlglot import exp

from deskhand.core import outgoing
from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.scope import is_attribute
from deskhand.core.values import to_text
from deskhand.data.backends.base import Trouble
from deskhand.data.backends.catalog import Catalog
from deskhand.data.backends.strict import CONNECT_SECONDS, StrictBackend, first_line
from deskhand.data.shape import Column, Shape
from deskhand.data.sql.binding import Bound
from deskhand.data.sql.mysql import language
from deskhand.data.troubles import raised_by_a_trigger, with_detail

# The server's own mode could change how quotes are read, or store a value that was cut short.
_MODE = (
    "STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,ERROR_FOR_DIVISION_BY_ZERO,"
    "NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION"
)
# Others of the driver's, such as `autocommit`, would let half of a write commit.
_URL_SETTINGS = {
    **dict.fromkeys(("ssl", "ssl_check_hostname"), "true|false"),
    **dict.fromkeys(("ssl_ca", "ssl_cert", "ssl_key", "unix_socket", "charset"), ".+"),
    "connect_timeout": "[1-9][0-9]{0,4}",
}
_NO_LIMIT = 2**32 - 1
_BINARY = (
    *(sa.BINARY, sa.VARBINARY),
    *(mysql.TINYBLOB, mysql.MEDIUMBLOB, mysql.LONGBLOB),
)
_ROLLS_BACK = sa.text("""
    SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
    WHERE table_schema = :schema AND table_name = :name AND e.transactions = 'YES'
""")
# The server's wording names the user, the host or a stored value.
_REWORDED: dict[int, tuple[Trouble, str]] = {
    1040: ("down", "the server has no free connection"),
    **dict.fromkeys((1203, 1226), ("down", "this user is at a limit on connections or queries")),
    **dict.fromkeys((1021, 1114), ("down", "a disk or a table is full")),
    **dict.fromkeys((1820, 1862), ("sign_in", "the password has expired")),
    **dict.fromkeys((3118, 4151), ("sign_in", "the account is locked")),
    1129: ("sign_in", "the server has blocked this machine after failed connections"),
    1044: ("sign_in", "this user may not use that database"),
    1045: ("sign_in", "the user or the password was refused"),
    1698: ("sign_in", "the user or the password was refused"),
    1130: ("sign_in", "the server does not accept connections from here"),
    3159: ("sign_in", "the server wants an encrypted connection, so add ?ssl=true to the url"),
    1049: ("down", "the server has no such database"),
    2003: ("down", "the connection failed or was refused"),
    2026: ("down", "the encrypted connection failed"),
    # MySQL gives the first two to a user who lacks rights on the other table.
    **dict.fromkeys(
        (1216, 1217, 1451, 1452),
        ("constraint", "it breaks a foreign key, which links these rows to others"),
    ),
    1242: ("bad_value", "a subquery that stands for one value found several"),
}
_TROUBLES: dict[int, Trouble] = {
    **dict.fromkeys((1213, 1020, 1412), "conflict"),
    **dict.fromkeys((1205,), "locked"),
    **dict.fromkeys((1290, 1792, 1836, 1036), "read_only"),
    **dict.fromkeys((1969, 3024, 1317), "time_limit"),
    **dict.fromkeys((1048, 1364, 3819, 4025, 1406, 1264, 1265), "constraint"),
    **dict.fromkeys((1052, 1060, 1111, 1221, 1222, 1235, 1241, 1267, 1582), "bad_query"),
}
_DENIED, _DUPLICATE = (1142, 1143, 1227, 1370), (1062, 1586)
_SIGNALLED = 1644
_BAD_VALUE = (1139, 1292, 1365, 1366, 1367, 1411, 1690, 3141)
_CONNECTION_LOST = (0, 1053, 1152, 1153, *range(1158, 1162), 1184, 1927, 4031, *range(2000, 3000))


class _Catalog(Catalog):
    def shape(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        shape = super().shape(connection, schema, name)
        columns = dict(shape.columns)
        for each in sa.inspect(connection).get_columns(name, schema):
            stored = each["type"]
            is_flag = isinstance(stored, mysql.TINYINT) and stored.display_width == 1
            if is_flag or isinstance(stored, _BINARY):
                type_name = "boolean" if is_flag else "binary"
                columns[each["name"]] = replace(columns[each["name"]], type=type_name)
        rolls_back = connection.scalar(_ROLLS_BACK, {"schema": schema, "name": name})
        return replace(shape, columns=columns, can_roll_back=bool(rolls_back))


class MySQL(StrictBackend):
    language = language("MySQL")
    catalog = _Catalog()

    def create_engine(self) -> sa.Engine:
        url = self.settings.url.set(drivername="mysql+pymysql")
        if not url.database:
            raise DefinitionError(
                "Name the database in the url, as in mysql://user@host/company.",
                code="invalid_source",
            )
        self._engine = sa.create_engine(
            url.set(query={}),
            pool_pre_ping=True,
            max_overflow=25,
            connect_args=self._connect_args(url),
        )
        return self._engine

    def _connect_args(self, url: sa.URL) -> dict[str, Any]:
        driver, given = self.driver("pymysql", "mysql"), self.url_settings(_URL_SETTINGS)
        readers = dict(driver.converters.conversions)
        # As text, since Python would turn 25:00:00 into "1 day, 1:00:00".
        del readers[driver.constants.FIELD_TYPE.TIME]
        return {
            "ssl": self._encryption(given),
            "unix_socket": given.get("unix_socket"),
            # The driver would send Latin-1, and the server's own client sends UTF-8.
            "password": str(url.password or "").encode(),
            "charset": "utf8mb4",
            "sql_mode": _MODE,
            "conv": readers,
            "local_infile": False,
            "connect_timeout": int(given.get("connect_timeout", CONNECT_SECONDS)),
            # For a server that goes silent, and for MySQL, whose own limit leaves out writes.
            "read_timeout": self.settings.timeout + self.settings.lock_timeout + CONNECT_SECONDS,
        }

    def _encryption(self, given: dict[str, str]) -> ssl.SSLContext | None:
        authority, certificate, key = (
            self.settings.folder / given[name] if name in given else None
            for name in ("ssl_ca", "ssl_cert", "ssl_key")
        )
        if not (authority or certificate or given.get("ssl", "").lower() == "true"):
            return None
        try:
            context = _trusting(authority) if authority else outgoing.own_certificates()
            if certificate:
                context.load_cert_chain(certificate, key, password="")
        except OSError:
            raise DefinitionError(
                "The url's ssl_ca, ssl_cert or ssl_key is no readable file in PEM format.",
                code="invalid_source",
            ) from None
        context.check_hostname = given.get("ssl_check_hostname", "").lower() != "false"
        return context

    @property
    def _is_mariadb(self) -> bool:
        """Either server may stand behind either scheme."""
        return bool(getattr(self._engine.dialect, "is_mariadb"))  # noqa: B009

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        """For the session, since the transaction that creates the ledger ends there."""
        wait, zone = math.ceil(self.settings.lock_timeout), self.settings.zone
        settings: dict[str, Any] = {
            "innodb_lock_wait_timeout": wait,
            "lock_wait_timeout": wait,
            "foreign_key_checks": 1,
            "sql_auto_is_null": 0,
            # Beyond these a result is cut short, with no error.
            "group_concat_max_len": 2**30,
            "sql_select_limit": _NO_LIMIT,
        }
        if self._is_mariadb:
            settings["max_statement_time"] = self.settings.timeout
            settings["max_recursive_iterations"] = _NO_LIMIT
        else:
            settings["max_execution_time"] = math.ceil(self.settings.timeout * 1000)
            settings["cte_max_recursion_depth"] = _NO_LIMIT
        offset = datetime.now(zone).isoformat()[-6:]
        connection.exec_driver_sql(
            f"SET SESSION {', '.join(f'{name} = %s' for name in settings)}, "
            "time_zone = IF(CONVERT_TZ('2020-01-01', '+00:00', %s) IS NULL, %s, %s)",
            (*settings.values(), zone.key, offset, zone.key),
        )
        mode = "SERIALIZABLE, READ WRITE" if writing else "REPEATABLE READ, READ ONLY"
        connection.exec_driver_sql(f"SET SESSION TRANSACTION ISOLATION LEVEL {mode}")
        connection.exec_driver_sql("START TRANSACTION")

    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        if isinstance(bound.value, date):
            # The driver sends it as text.
            placeholder.meta["cast"] = "DATETIME(6)" if type(bound.value) is not date else "DATE"
        elif isinstance(bound.value, str) and is_attribute(placeholder.name):
            # Under most collations, the rows of the user 'ann' would be those of 'Änn ' too.
            exact = "utf8mb4_nopad_bin" if self._is_mariadb else "utf8mb4_0900_bin"
            placeholder.meta["collation"] = exact

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        text = "%s".join(piece.replace("%", "%%") for piece in pieces[::2])
        return text, tuple(values[int(number)] for number in pieces[1::2])

    def for_driver(self, value: Any) -> Any:
        return to_text(value) if isinstance(value, list | tuple) else super().for_driver(value)

    def for_column(self, value: Any, column: Column) -> Any:
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{column.name} cannot keep {value}. Nothing was written.")
        return value

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        if not error.args or not isinstance(number := error.args[0], int):
            is_refused = type(error).__name__ in ("ProgrammingError", "OverflowError")
            return ("bad_value", str(error)) if is_refused else ("down", "there is no connection")
        message = first_line(str(error.args[-1]))
        if "CERTIFICATE_VERIFY_FAILED" in message:
            return "down", "its certificate is not trusted"
        if number in _REWORDED:
            return _REWORDED[number]
        if number == _SIGNALLED:
            return "constraint", raised_by_a_trigger(message)
        if number in _TROUBLES:
            return _TROUBLES[number], message
        if number in _DENIED:
            return "denied", re.sub(r" to user '.*'@'[^']*'", "", message)
        if number in _DUPLICATE:
            return "constraint", f"another row has that value for {message.rpartition(' for ')[2]}"
        if number in _CONNECTION_LOST:
            return "down", "there is no connection to the server"
        if number in _BAD_VALUE:
            return "bad_value", with_detail(
                "a value is out of range, or of the wrong form", message
            )
        return "bad_query", with_detail(f"it is not valid there (error {number})", message)


class MariaDB(MySQL):
    language = language("MariaDB")
    returning = (exp.Insert,)


def _trusting(authority: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=authority)
    # The certificates that MySQL makes for itself fail these checks, which Python 3.13 turns on.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
