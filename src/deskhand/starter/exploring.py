"""The explore action, with example queries on the database's own tables."""

import re
from collections.abc import Iterator

from deskhand.core.values import Json
from deskhand.starter import columns
from deskhand.starter.naming import spoken
from deskhand.starter.subject import Subject

_SPECIAL_IN_A_PATTERN = re.compile(r"[{}!,.\n]|^\s+|\s+$")


def explore_action(name: str, source: str, tables: list[Subject], main: list[Subject]) -> Json:
    """`main` starts with the tables that most others are linked to."""
    left_out = [
        f"!{table.name}.{_SPECIAL_IN_A_PATTERN.sub('*', column) or '*'}"
        for table in tables
        for column in table.secrets
    ]
    kinds = (_counts(main), _counts_by_group(main), _rankings(main))
    examples = [example for kind in kinds if (example := next(kind, None))]
    return {
        "kind": "explore",
        "name": name,
        "description": "Answers any other question, such as a count or a total, in SQL.",
        "source": source,
        "columns": ("*.*", *left_out) if left_out else (),
        "examples": tuple({"ask": ask, "input": {"sql": sql}} for ask, sql in examples),
    }


def _counts(tables: list[Subject]) -> Iterator[tuple[str, str]]:
    for table in tables:
        yield f"How many {table.many} are there?", f"SELECT count(*) AS count FROM {table.in_sql}"


def _counts_by_group(tables: list[Subject]) -> Iterator[tuple[str, str]]:
    for table in tables:
        for column in columns.groups_of(table):
            group = table.sql(column.name)
            yield (
                f"How many {table.many} are there for each {spoken(column.name) or 'value'}?",
                f"SELECT {group}, count(*) AS count FROM {table.in_sql} GROUP BY {group}",
            )


def _rankings(tables: list[Subject]) -> Iterator[tuple[str, str]]:
    by_physical = {table.shape.physical: table for table in tables}
    for child in tables:
        for key in child.shape.foreign_keys:
            parent = by_physical.get(key.table)
            if parent is None or parent is child or len(key.columns) != 1:
                continue
            title = columns.title_of(parent)
            if title and _shows(child, key.columns) and _shows(parent, key.targets):
                label, target = (
                    f"{parent.in_sql}.{parent.sql(name)}" for name in (title.name, key.targets[0])
                )
                yield (
                    f"Which 3 {parent.many} have the most {child.many}?",
                    f"SELECT {label}, count(*) AS count FROM {child.in_sql} JOIN {parent.in_sql} "
                    f"ON {target} = {child.in_sql}.{child.sql(key.columns[0])} "
                    f"GROUP BY {target}, {label} ORDER BY count(*) DESC LIMIT 3",
                )


def _shows(table: Subject, names: tuple[str, ...]) -> bool:
    return bool(names) and set(names) <= {column.name for column in table.shown}
