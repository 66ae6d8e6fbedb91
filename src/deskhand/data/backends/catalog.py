"""What a database says of its schemas and tables, asked through SQLAlchemy."""

import sqlalchemy as sa

from deskhand.data.shape import Shape, reflect, table_names


class Catalog:
    def default_schema(self, connection: sa.Connection) -> str:
        return connection.dialect.default_schema_name or "public"

    def place(self, schema: str) -> tuple[str | None, str]:
        """The catalog, where one must be named, and the schema, as the database spells them."""
        return None, schema

    def schemas_beside(self, connection: sa.Connection, schema: str) -> list[str]:
        return sa.inspect(connection).get_schema_names()

    def table_names(self, connection: sa.Connection, schema: str) -> list[str]:
        return table_names(connection, schema)

    def has_table(self, connection: sa.Connection, schema: str, name: str) -> bool:
        return sa.inspect(connection).has_table(name, schema)

    def shape(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        return reflect(connection, schema, name)

    def comment(self, connection: sa.Connection, schema: str, name: str) -> str:
        if not connection.dialect.supports_comments:
            return ""
        return sa.inspect(connection).get_table_comment(name, schema)["text"] or ""
