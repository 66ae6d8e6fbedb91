"""Snowflake, through its own client."""

import math
import os
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from deskhand.core import outgoing
from deskhand.core.errors import DefinitionError
from deskhand.data.backends.base import Trouble
from deskhand.data.backends.information_schema import InformationSchema
from deskhand.data.backends.plain_engine import plain_engine
from deskhand.data.backends.strict import CONNECT_SECONDS, StrictBackend, numbered
from deskhand.data.sql.snowflake import LANGUAGE
from deskhand.data.troubles import with_detail

_URL_SETTINGS = {
    **dict.fromkeys(("warehouse", "role", "authenticator", "host"), ".+"),
    "port": "[0-9]{1,5}",
    "protocol": "https|http",
}
# A session that sits idle for four hours expires.
_SESSION_SECONDS = 1800
_TRIES = 3
_TIME_LIMITS, _NO_WAREHOUSE, _MISSING_OR_DENIED, _DENIED = (604, 630), 606, (2003, 2043), 3001


class _Catalog(InformationSchema):
    table_comment = "comment"

    def spelled(self, name: str) -> str:
        return name[1:-1] if re.fullmatch('".+"', name) else name.upper()


class Snowflake(StrictBackend):
    language = LANGUAGE
    writes = False
    own_keys = ("token", "private_key")

    def create_engine(self) -> sa.Engine:
        url = self.settings.url
        database, _, schema = (url.database or "").partition("/")
        if not (url.host and url.username and database):
            raise DefinitionError(
                "A Snowflake url looks like snowflake://user@account/database/schema?warehouse=W.",
                code="invalid_source",
            )
        self._given = self.url_settings(_URL_SETTINGS)
        # Else the client asks each cloud's metadata address where it runs. It has no other switch.
        os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
        self._driver = self.driver("snowflake.connector", "snowflake")
        self.catalog = _Catalog(database, schema or "public")
        return plain_engine(
            self._driver, self._connect, "numeric", max_overflow=25, pool_recycle=_SESSION_SECONDS
        )

    def _connect(self) -> Any:
        url, seconds = self.settings.url, math.ceil(self.settings.timeout)
        given = {"account": url.host, "user": url.username, **self._sign_in(), **self._given}
        if certificates := outgoing.certificate_path():
            given["custom_root_store_path"] = certificates
        connection = self._driver.connect(
            **given,
            paramstyle="numeric",
            login_timeout=CONNECT_SECONDS,
            retry_max_attempts=_TRIES,
            query_timeout=seconds + CONNECT_SECONDS,
            enable_server_session_keep_alive_auto_detection=False,
            crl_check_mode="DISABLED",
            client_store_temporary_credential=False,
            client_out_of_band_telemetry_enabled=False,
            session_parameters={
                "CLIENT_TELEMETRY_ENABLED": False,
                "STATEMENT_TIMEOUT_IN_SECONDS": seconds,
                "TIMEZONE": self.settings.zone.key,
                # An account's own choice of these would change what the gate's SQL means.
                "MULTI_STATEMENT_COUNT": 1,
                "QUOTED_IDENTIFIERS_IGNORE_CASE": False,
                "DEFAULT_NULL_ORDERING": "LAST",
                "ROWS_PER_RESULTSET": 0,
            },
        )
        connection.telemetry_enabled = False
        return connection

    def _sign_in(self) -> dict[str, Any]:
        password, key = self.settings.url.password, self.settings.private_key
        if key:
            return {"authenticator": "SNOWFLAKE_JWT", "private_key": _unlocked(key, password)}
        if self.settings.token:
            return {"authenticator": "PROGRAMMATIC_ACCESS_TOKEN", "token": self.settings.token}
        if not password:
            raise DefinitionError(
                "A Snowflake source needs a password in its url, a `token` or a `private_key`.",
                code="invalid_source",
            )
        return {"password": password}

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        """Snowflake has no read-only transaction. Only the gate and the role keep it a read."""

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        return numbered(":", pieces, values)

    def for_driver(self, value: Any) -> Any:
        """The client would send a time with a zone as UTC's, and without the zone."""
        value = super().for_driver(value)
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        number, state = getattr(error, "errno", -1), getattr(error, "sqlstate", None) or ""
        message = " ".join(str(getattr(error, "raw_msg", error)).split()).rstrip(".")
        if number in _TIME_LIMITS:
            return "time_limit", ""
        if number == _NO_WAREHOUSE:
            return "down", "its url names no warehouse that the role may use"
        if number == _DENIED or number in _MISSING_OR_DENIED:
            return "denied", "the role lacks a right on a database, schema or table, or it is gone"
        if state.startswith("28") or re.search(r"\b390(1\d\d|3\d\d)\b", f"{number} {message}"):
            return "sign_in", "the user, the password, the key or the token was refused"
        if state.startswith(("22", "21")):
            return "bad_value", with_detail(
                "a value is out of range, or of the wrong form", message
            )
        if state.startswith(("42", "0A")):
            return "bad_query", with_detail(f"it is not valid there (error {number})", message)
        if "certificate" in message.lower():
            return "down", "its certificate is not trusted"
        return "down", "there is no connection to the server"


def _unlocked(pem: str, password: str | None) -> Any:
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        return load_pem_private_key(pem.encode(), password.encode() if password else None)
    except (ValueError, TypeError):
        raise DefinitionError(
            "The source's private_key is no key in PEM format, or the password in its url does "
            "not unlock it.",
            code="invalid_source",
        ) from None
