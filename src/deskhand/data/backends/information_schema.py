"""Reads a catalog from the standard views, for a product that SQLAlchemy has no dialect for."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

import sqlalchemy as sa

from deskhand.data.backends.catalog import Catalog
from deskhand.data.shape import Column, Shape, is_constant, quoted

_TYPES = {
    "boolean": r"boolean",
    "integer": r"u?(tiny|small|big|huge)?int(eger)?",
    "decimal": r"(decimal|number)(\(.*\))?|real|float|double",
    "datetime": r"timestamp[\w ()]*",
    "date": r"date",
    "choice": r"enum\(.*\)",
    "string": r"text|(var)?char(\(\d+\))?",
    "json": r"json|variant|object",
    "binary": r"blob|(var)?binary",
}


class InformationSchema(Catalog):
    """A schema of another catalog is written `catalog.schema`."""

    table_comment: ClassVar[str] = "NULL"
    column_comment: ClassVar[str] = "comment"

    def __init__(self, catalog: str, schema: str) -> None:
        self._catalog, self._schema = catalog, schema

    def spelled(self, name: str) -> str:
        """What the database makes of a name that is written without quotes."""
        return name

    def default_schema(self, connection: sa.Connection) -> str:
        return self._schema

    def place(self, schema: str) -> tuple[str, str]:
        catalog, _, name = schema.rpartition(".")
        return self.spelled(catalog or self._catalog), self.spelled(name)

    def schemas_beside(self, connection: sa.Connection, schema: str) -> list[str]:
        catalog, _ = self.place(schema)
        view = sa.table("schemata", schema=self._views(catalog))
        return list(connection.scalars(sa.select(sa.column("schema_name")).select_from(view)))

    def table_names(self, connection: sa.Connection, schema: str) -> list[str]:
        rows = self._read(connection, "tables", "table_name, table_type", schema)
        return [name for _, name in sorted(("VIEW" in kind, name) for name, kind in rows)]

    def has_table(self, connection: sa.Connection, schema: str, name: str) -> bool:
        return bool(self._read(connection, "tables", "table_name", schema, name))

    def comment(self, connection: sa.Connection, schema: str, name: str) -> str:
        return self._read(connection, "tables", self.table_comment, schema, name)[0][0] or ""

    def shape(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        rows = self._read(connection, "columns", "*", schema, name)
        listed = [{key.lower(): value for key, value in row._asdict().items()} for row in rows]
        listed.sort(key=lambda each: each["ordinal_position"])
        columns = {each["column_name"]: self._column(each) for each in listed}
        catalog, plain = self.place(schema)
        return Shape(plain, name, columns, key=(), foreign_keys=(), catalog=catalog)

    def _read(
        self, connection: sa.Connection, view: str, fields: str, schema: str, table: str = ""
    ) -> list[sa.Row[*tuple[Any, ...]]]:
        catalog, plain = self.place(schema)
        wanted = {"table_catalog": catalog, "table_schema": plain, "table_name": table}
        query = sa.select(sa.text(fields)).select_from(sa.table(view, schema=self._views(catalog)))
        tests = [sa.column(field) == value for field, value in wanted.items() if value]
        return list(connection.execute(query.where(*tests)))

    def _views(self, catalog: str) -> str:
        return quoted(catalog, then="information_schema")

    def _column(self, listed: Mapping[str, Any]) -> Column:
        written = listed["data_type"]
        found = (name for name, form in _TYPES.items() if re.fullmatch(form, written.lower()))
        type_name, default = next(found, "other"), listed.get("column_default")
        scale = listed.get("numeric_scale")
        if size := re.fullmatch(r"decimal\(\d+, ?(\d+)\)", written.lower()):
            scale = int(size[1])
        if written.lower() == "number" and scale == 0:
            type_name = "integer"
        derived = listed.get("is_generated") == "ALWAYS"
        floating = written.lower() in ("real", "float", "double")
        options = re.findall(r"'((?:[^']|'')*)'", written) if type_name == "choice" else []
        return Column(
            listed["column_name"],
            type_name,
            scale=scale if type_name == "decimal" and not floating else None,
            comment=listed.get(self.column_comment) or "",
            floating=floating,
            uuid=written.lower() == "uuid",
            generated=type_name == "string" if derived else not is_constant(default),
            has_default=default is not None and not derived,
            nullable=listed["is_nullable"] == "YES",
            derived=derived,
            options=tuple(option.replace("''", "'") for option in options),
        )
