"""What a PostgreSQL server allows the user that keeps the state in it."""

import sqlalchemy as sa

from deskhand.core.environment import STATE_URL
from deskhand.doctor.finding import Finding
from deskhand.runs.state import StateError

AREA = "state"

_RIGHTS = sa.text("""
    SELECT current_setting('transaction_read_only') = 'on' AS is_read_only,
        has_schema_privilege(current_schema(), 'CREATE') AS may_make_tables,
        has_database_privilege(current_database(), 'CREATE')
            OR to_regnamespace('dbos') IS NOT NULL AS may_have_dbos
""")
_PGVECTOR = sa.text("""
    SELECT bool_or(installed OR trusted OR current_setting('is_superuser') = 'on')
    FROM pg_available_extension_versions WHERE name = 'vector'
""")


def require_rights(connection: sa.Connection, *, migrating: bool) -> None:
    rights = connection.execute(_RIGHTS).one()
    if rights.is_read_only:
        raise StateError(f"The database in {STATE_URL} is read-only. Name one that takes writes.")
    if not rights.may_have_dbos or (migrating and not rights.may_make_tables):
        raise StateError(
            f"The user in {STATE_URL} may not create the state's tables. Make it the database's "
            "owner, or grant it CREATE on the database and on its schema."
        )


def of_pgvector(connection: sa.Connection) -> Finding:
    if is_usable := connection.scalar(_PGVECTOR):
        return Finding(AREA, "ok", "pgvector", "The server can compare vectors.")
    lack = "The server lacks it" if is_usable is None else "This user may not enable it"
    first = "install pgvector and " if is_usable is None else ""
    message = (
        f"{lack}, so each process holds every vector in its memory. Where that is too much, "
        f"{first}have a superuser run: CREATE EXTENSION vector"
    )
    return Finding(AREA, "warning", "pgvector", message)
