"""A copy of a MySQL or MariaDB database, on the same server.

There a view, a trigger, a default or a foreign key can name another database. In a copy that name
would still lead to real data, so no copy is made of a database that has one.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.data.database import Database
from deskhand.data.ledger import LEDGER
from deskhand.data.scratch.copying import NoSafeCopy, connected, new_name

_OBJECTS = sa.text("""
    SELECT IF(table_type = 'VIEW', 'view', 'table'), table_name
    FROM information_schema.tables WHERE table_schema = DATABASE()
    UNION ALL SELECT lower(routine_type), routine_name
    FROM information_schema.routines WHERE routine_schema = DATABASE()
    UNION ALL (SELECT 'trigger', trigger_name FROM information_schema.triggers
               WHERE trigger_schema = DATABASE() ORDER BY action_order LIMIT 1000000)
""")
_STORED_COLUMNS = sa.text("""
    SELECT column_name FROM information_schema.columns
    WHERE table_schema = :schema AND table_name = :name
    AND coalesce(generation_expression, '') = '' ORDER BY ordinal_position
""")
_DEFINER = re.compile(r"\bDEFINER=`(?:[^`]|``)*`(?:@`(?:[^`]|``)*`)? ")
_KEPT_ELSEWHERE = re.compile(
    r"^\) ENGINE=(?!(InnoDB|MyISAM|Aria|MEMORY)\b)|\b(DATA|INDEX) DIRECTORY\b"
    r"|\bINTO\s+(OUT|DUMP)FILE\b",
    re.IGNORECASE | re.MULTILINE,
)


class _Object(NamedTuple):
    sort: str
    name: str
    statement: str
    mode: str
    """The `sql_mode` under which its statement is read."""


@contextmanager
def copy_of_mysql(real: Database, folder: Path) -> Iterator[Json]:
    url, name = real.backend.settings.url, new_name()
    original = real.source.schema_ or str(url.database)
    with connected(real, url.set(database=original)) as server:
        objects = _objects(server)
        _refuse_ways_out(objects, list(server.exec_driver_sql("SHOW DATABASES").scalars()))
        collation = server.scalar(sa.text("SELECT @@collation_database"))
        server.exec_driver_sql(f"CREATE DATABASE {name} COLLATE {collation}")
    try:
        with connected(real, copy := url.set(database=name)) as connection:
            _fill(connection, objects, original)
        yield {"url": copy.render_as_string(hide_password=False), "schema_": None}
    finally:
        with connected(real, url) as server:
            server.exec_driver_sql(f"DROP DATABASE {name}")


def _objects(server: sa.Connection) -> list[_Object]:
    found, usual_mode = [], server.scalar(sa.text("SELECT @@sql_mode"))
    for sort, name in server.execute(_OBJECTS).all():
        shown = server.exec_driver_sql(f"SHOW CREATE {sort} {_quoted(name)}").one()
        mode, statement = (usual_mode, shown[1]) if sort in ("table", "view") else shown[1:3]
        if statement is None:
            raise NoSafeCopy(f"its user may not read the {sort} {name}")
        found.append(_Object(sort, name, _DEFINER.sub("", statement, count=1), mode))
    return found


def _refuse_ways_out(objects: list[_Object], databases: list[str]) -> None:
    names = "|".join(re.escape(each.replace("`", "``")) for each in databases)
    naming = re.compile(rf"(?<![\w$])({names})[`\"]?\s*\.\s*[`\"\w]", re.IGNORECASE)
    for each in objects:
        if named := naming.search(each.statement):
            raise NoSafeCopy(
                f"the {each.sort} {each.name} names the database {named[1]}, and in a copy it "
                "would still lead there"
            )
        if _KEPT_ELSEWHERE.search(each.statement):
            raise NoSafeCopy(f"the {each.sort} {each.name} may keep rows outside the database")


def _fill(copy: sa.Connection, objects: list[_Object], original: str) -> None:
    """Triggers come last, so that the copied rows set none off."""
    # At any stricter level, INSERT … SELECT would lock the real rows.
    copy.exec_driver_sql("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
    copy.exec_driver_sql("SET SESSION foreign_key_checks = 0")
    for each in _in_order(objects):
        copy.execute(sa.text("SET SESSION sql_mode = :mode"), {"mode": each.mode})
        copy.exec_driver_sql(each.statement)
        if each.sort == "table" and each.name != LEDGER:
            _copy_rows(copy, original, each.name)


def _in_order(objects: list[_Object]) -> list[_Object]:
    views = {each.name: each for each in objects if each.sort == "view"}
    needs = {
        name: [other for other in views if other != name and _reads(view.statement, other)]
        for name, view in views.items()
    }
    return [
        *(each for each in objects if each.sort not in ("view", "trigger")),
        *(views[name] for name in TopologicalSorter(needs).static_order()),
        *(each for each in objects if each.sort == "trigger"),
    ]


def _reads(statement: str, table: str) -> bool:
    return bool(re.search(rf"\b(from|join) \(*{re.escape(_quoted(table))}", statement))


def _copy_rows(copy: sa.Connection, original: str, table: str) -> None:
    stored = copy.scalars(_STORED_COLUMNS, {"schema": original, "name": table})
    columns = ", ".join(map(_quoted, stored))
    # The real table may hold values, such as a zero date, that today's mode would refuse.
    copy.exec_driver_sql("SET SESSION sql_mode = 'NO_AUTO_VALUE_ON_ZERO'")
    copy.exec_driver_sql(
        f"INSERT INTO {_quoted(table)} ({columns}) "
        f"SELECT {columns} FROM {_quoted(original)}.{_quoted(table)}"
    )


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
