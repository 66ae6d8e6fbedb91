"""The SQL products that a source may be, by the scheme of its URL."""

from pkgutil import resolve_name

from deskhand.data.backends.base import Backend

# By name, since each brings a parser of its own that takes time to load.
PRODUCTS = {
    "sqlite": "deskhand.data.backends.sqlite:SQLite",
    "postgresql": "deskhand.data.backends.postgres:Postgres",
    "postgres": "deskhand.data.backends.postgres:Postgres",
    "mysql": "deskhand.data.backends.mysql:MySQL",
    "mariadb": "deskhand.data.backends.mysql:MariaDB",
    "duckdb": "deskhand.data.backends.duckdb:DuckDB",
    "trino": "deskhand.data.backends.trino:Trino",
    "snowflake": "deskhand.data.backends.snowflake:Snowflake",
}


def backend_of(product: str) -> type[Backend]:
    backend: type[Backend] = resolve_name(PRODUCTS[product])
    return backend
