"""Trino, through its own client."""

import math
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core import outgoing
from deskhand.core.errors import DefinitionError
from deskhand.data.backends.base import Trouble
from deskhand.data.backends.information_schema import InformationSchema
from deskhand.data.backends.plain_engine import plain_engine
from deskhand.data.backends.strict import CONNECT_SECONDS, StrictBackend, first_line
from deskhand.data.sql.grouping import group_by_position
from deskhand.data.sql.trino import LANGUAGE
from deskhand.data.sql.value_types import ColumnOf
from deskhand.data.troubles import with_detail

_TIME_LIMITS = ("EXCEEDED_TIME_LIMIT", "EXCEEDED_CPU_LIMIT")
_BAD_VALUE = (
    *("INVALID_CAST_ARGUMENT", "INVALID_FUNCTION_ARGUMENT", "NUMERIC_VALUE_OUT_OF_RANGE"),
    *("DIVISION_BY_ZERO", "SUBQUERY_MULTIPLE_ROWS"),
)
_NAME_ONLY_THE_CALLERS_OWN = ("AMBIGUOUS_NAME", "TYPE_MISMATCH", "FUNCTION_NOT_FOUND")
_MISSING = {"CATALOG_NOT_FOUND": "catalog", "SCHEMA_NOT_FOUND": "schema"}


class _Catalog(InformationSchema):
    def spelled(self, name: str) -> str:
        return name.lower()


class Trino(StrictBackend):
    language = LANGUAGE
    writes = False
    own_keys = ("token",)
    # Its EXPLAIN takes no bound values.
    rehearsal = "SELECT 1 FROM ({}) LIMIT 0"

    def create_engine(self) -> sa.Engine:
        url = self.settings.url
        catalog, _, schema = (url.database or "").partition("/")
        if not (url.host and catalog and (url.username or self.settings.token)):
            raise DefinitionError(
                "A Trino url looks like trino://user@host:8080/catalog/schema.",
                code="invalid_source",
            )
        self._scheme = self.url_settings({"http_scheme": "https|http"}).get("http_scheme", "")
        self._driver = self.driver("trino", "trino")
        self.catalog = _Catalog(catalog, schema or "default")
        # What goes wrong in HTTP is no error of the standard kind.
        self.other_errors = (self._driver.exceptions.HttpError, self._requests.RequestException)
        return plain_engine(self._driver.dbapi, self._connect, "qmark", max_overflow=25)

    @property
    def _requests(self) -> Any:
        return self.driver("requests", "trino")

    def _connect(self) -> Any:
        url, auth = self.settings.url, self._sign_in()
        is_secure = auth or url.port == 443 or self._scheme.lower() == "https"
        return self._driver.dbapi.connect(
            url.host,
            url.port or (443 if is_secure else 8080),
            url.username,
            source="deskhand",
            auth=auth,
            http_scheme="https" if is_secure else "http",
            verify=outgoing.certificate_path() or True,
            timezone=self.settings.zone.key,
            session_properties={
                "query_max_run_time": f"{math.ceil(self.settings.timeout * 1000)}ms"
            },
            request_timeout=(CONNECT_SECONDS, self.settings.timeout + CONNECT_SECONDS),
            legacy_prepared_statements=False,
            # Rows then come from the server in the url, and never from a store that it names.
            encoding=None,
        )

    def _sign_in(self) -> Any:
        url, ways = self.settings.url, self._driver.auth
        if self.settings.token:
            return ways.JWTAuthentication(self.settings.token)
        return ways.BasicAuthentication(url.username, url.password) if url.password else None

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        """Each statement stands alone. Only the gate and the user's own grants keep it a read."""

    def adapt(self, query: exp.Query, column_of: ColumnOf) -> None:
        super().adapt(query, column_of)
        group_by_position(query)

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        return "?".join(pieces[::2]), tuple(values[int(number)] for number in pieces[1::2])

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        name = getattr(error, "error_name", None)
        if name is None:
            return _failed_request(error)
        message = first_line(getattr(error, "message"))  # noqa: B009
        if name in _TIME_LIMITS:
            return "time_limit", ""
        if name == "PERMISSION_DENIED":
            return "denied", "the user lacks a right on one of the tables"
        if name in _MISSING:
            return "down", f"the server has no such {_MISSING[name]}"
        if name in _BAD_VALUE:
            return "bad_value", with_detail(
                "a value is out of range, or of the wrong form", message
            )
        if name in _NAME_ONLY_THE_CALLERS_OWN:
            return "bad_query", message.partition(": ")[2].replace("'", '"') or name
        if getattr(error, "error_type", None) in ("USER_ERROR", "INSUFFICIENT_RESOURCES"):
            return "bad_query", with_detail(f"it cannot run there ({name})", message)
        return "down", f"the query failed with {name}"


def _failed_request(error: BaseException) -> tuple[Trouble, str]:
    """The client's own wording holds the address."""
    said = str(error)
    if type(error).__name__ in ("TrinoDataError", "NotSupportedError", "OverflowError"):
        return "bad_value", with_detail("a value cannot be passed", first_line(said))
    if said.startswith(("error 401", "error 403")):
        return "sign_in", "the user, the password or the token was refused"
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return "down", "its certificate is not trusted"
    return "down", "there is no connection to the server"
