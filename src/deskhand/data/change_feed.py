"""Every row that a write changed, in order, for whatever wants to follow them."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from deskhand.core.principal import Operation
from deskhand.core.values import Json
from deskhand.runs.state import State, metadata

_PUBLISHING_LOCK = 0x66656564

changes = sa.Table(
    "deskhand_changes",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("path", sa.Text, nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("table_name", sa.Text, nullable=False),
    sa.Column("operation", sa.Text, nullable=False),
    sa.Column("key", sa.JSON),
    sa.Column("before", sa.JSON),
    sa.Column("after", sa.JSON),
    sa.UniqueConstraint("run", "path", "position"),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class Changed:
    """One row that was changed, whole. `shown_key` is as much of its key as the caller may see."""

    table: str
    operation: Operation
    key: Json
    shown_key: Json
    before: Json | None
    after: Json | None


def publish(state: State, run: str, path: str, made: list[Json]) -> None:
    """Kept apart from the step, because these rows hold fields that its user may not see."""
    rows = [
        {"run": run, "path": path, "position": position, "table_name": change["table"]}
        | {part: change[part] for part in ("operation", "key", "before", "after")}
        for position, change in enumerate(made)
    ]
    if rows:
        with state.transaction() as connection:
            if connection.dialect.name == "postgresql":
                # Ids must commit in order, or a reader's cursor could pass one that comes late.
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_PUBLISHING_LOCK)))
            connection.execute(state.insert_once(changes), rows)


def publish_load(state: State, table: str) -> None:
    """One change with no `before` and no `after`, which says that any row may have changed."""
    load = {"table": table, "operation": "create", "key": None, "before": None, "after": None}
    publish(state, uuid.uuid4().hex, "", [load])


def latest(state: State) -> int:
    """A cursor that stands after every change so far."""
    with state.transaction() as connection:
        return connection.scalar(sa.select(sa.func.max(changes.c.id))) or 0


def between(state: State, after: int, last: int, tables: Collection[str], most: int) -> list[Json]:
    """The first changes to these tables from one cursor to another: `before` and `after`."""
    query = sa.select(changes.c.before, changes.c.after).where(
        changes.c.id > after, changes.c.id <= last, changes.c.table_name.in_(tables)
    )
    with state.transaction() as connection:
        found = connection.execute(query.order_by(changes.c.id).limit(most))
        return [dict(row) for row in found.mappings()]
