"""DuckDB."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import DefinitionError
from deskhand.data.backends.base import Trouble
from deskhand.data.backends.duckdb_file import InUse, SharedFile
from deskhand.data.backends.information_schema import InformationSchema
from deskhand.data.backends.plain_engine import plain_engine
from deskhand.data.backends.strict import StrictBackend, first_line, numbered
from deskhand.data.shape import ForeignKey, Shape
from deskhand.data.sql.duckdb import LANGUAGE
from deskhand.data.troubles import with_detail

_KEYS = sa.text("""
    SELECT constraint_column_names, referenced_table, referenced_column_names
    FROM duckdb_constraints() WHERE schema_name = :schema AND table_name = :name
    AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY') ORDER BY constraint_index
""")
_BAD_VALUE = ("Conversion", "OutOfRange", "InvalidInput", "TypeMismatch", "Overflow")
_NAME_ONLY_THE_CALLERS_OWN = ("Ambiguous reference", "No function matches", 'column "')
_BAD_QUERY = ("Binder", "Catalog", "Parser", "Syntax", "NotImplemented", "InvalidType", "Sequence")


class _Catalog(InformationSchema):
    table_comment, column_comment = "table_comment", "column_comment"

    def __init__(self, file: Path) -> None:
        """DuckDB names the database after its file, and a schema of that name would be unclear."""
        name = next(filter(None, file.name.split(".")), "")
        super().__init__(f"{name}_db" if name in ("main", "temp", "system") else name, "main")

    def place(self, schema: str) -> tuple[str, str]:
        return self._catalog, schema

    def shape(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        keys = connection.execute(_KEYS, {"schema": schema, "name": name}).all()
        return replace(
            super().shape(connection, schema, name),
            key=next((tuple(columns) for columns, other, _ in keys if not other), ()),
            foreign_keys=tuple(
                ForeignKey(tuple(c), other, tuple(t)) for c, other, t in keys if other
            ),
        )

    def _views(self, catalog: str) -> str:
        return "information_schema"


class DuckDB(StrictBackend):
    language = LANGUAGE
    # With RETURNING, an update becomes a delete and an insert, which a foreign key refuses.
    returning = (exp.Insert,)
    has_savepoints = False
    length_of_bytes = "octet_length"
    read_only_setting = ("access_mode", "read_only")

    def create_engine(self) -> sa.Engine:
        written = self.settings.url.database
        if not written or written.startswith((":memory:", "md:")):
            raise DefinitionError(
                "A DuckDB source needs a file, as in duckdb:///company.duckdb.",
                code="invalid_source",
            )
        self.url_settings({"access_mode": "read_only|read_write"})
        driver = self.driver("duckdb", "duckdb")
        self.file = (self.settings.folder / Path(written).expanduser()).resolve()
        self.catalog, self._shared = _Catalog(self.file), SharedFile.at(self.file)
        self.other_errors = (driver.Error, InUse)
        return plain_engine(
            driver, self._shared.connection, "numeric_dollar", poolclass=sa.NullPool
        )

    @contextmanager
    def connect(self, engine: sa.Engine, *, writing: bool) -> Iterator[sa.Connection]:
        held = self._shared.held(writing=writing, seconds=self.settings.lock_timeout)
        with held, engine.connect() as connection:
            yield connection

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        zone = exp.Literal.string(self.settings.zone.key).sql()
        connection.exec_driver_sql(
            f"SET SESSION TimeZone = {zone}; "
            f"SET SESSION max_execution_time = {math.ceil(self.settings.timeout * 1000)}; "
            f"BEGIN TRANSACTION {'READ WRITE' if writing else 'READ ONLY'}"
        )

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        return numbered("$", pieces, values)

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        kind = type(error).__name__.removesuffix("Exception").removesuffix("Error")
        message = first_line(str(error)).split(" Error: ", 1)[-1]
        if isinstance(error, InUse):
            return "locked", ""
        if "read-only" in message or "Permission denied" in message:
            return "read_only", ""
        if kind == "Interrupt":
            return "time_limit", ""
        if kind in ("Constraint", "Transaction"):
            return "constraint", _broken_rule(message)
        if kind in _BAD_VALUE:
            return "bad_value", with_detail(
                "a value is out of range, or of the wrong form", message
            )
        if kind == "Permission":
            return "bad_query", "it reads another file or a URL, which Deskhand does not allow"
        if kind == "OutOfMemory":
            return "bad_query", "it needs more memory than there is"
        if kind in _BAD_QUERY:
            is_plain = message.startswith(_NAME_ONLY_THE_CALLERS_OWN)
            return "bad_query", message if is_plain else with_detail(
                "it is not valid there", message
            )
        if not self.file.exists():
            return "down", f"the file {self.file.name} does not exist"
        return "down", message.replace(str(self.file), self.file.name)


def _broken_rule(message: str) -> str:
    if "foreign key" in message.lower():
        return "it breaks a foreign key, which links these rows to others"
    if "duplicate key" in message.lower():
        return with_detail("another row has that value, which must be unique", message)
    if message.startswith(("NOT NULL", "CHECK")):
        return message
    return with_detail("it breaks one of the table's own rules", message)
