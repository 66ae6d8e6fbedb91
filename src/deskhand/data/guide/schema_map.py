"""The tables that a caller may see, as a model should read them: named plainly, and joined."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy

from sqlglot import exp

from deskhand.core.words import name_words, stems
from deskhand.data.guide.schema_search import Link, links
from deskhand.data.sight import View
from deskhand.data.sql.language import Language
from deskhand.data.sql.quoting import in_quotes

_WITHOUT_QUOTES = {"SQLite": "sqlite", "PostgreSQL": "postgres"}
_SQL_TYPES = {
    "string": "TEXT",
    "choice": "TEXT",
    "integer": "INT",
    "decimal": "NUMERIC",
    "datetime": "TIMESTAMP",
    "binary": "BLOB",
    "other": "",
}
_RESERVED = frozenset(
    """all and as between by case check column default desc distinct end from group in index is key
    like limit not null on or order references select set table to union user values when where
    with join left right inner outer full cross natural using having offset exists else then
    cast except intersect into create drop delete update insert primary foreign unique""".split()
)


def sql_name(*parts: str) -> str:
    """Unquoted wherever possible, since the gate matches a name in any case."""
    return ".".join(
        part
        if re.fullmatch(r"[^\W\d]\w*", part) and part.lower() not in _RESERVED
        else in_quotes(part)
        for part in parts
    )


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def join_condition(link: Link) -> str:
    return " AND ".join(
        f"{sql_name(link.table, own)} = {sql_name(link.to_table, theirs)}"
        for own, theirs in link.pairs
    )


def _own_words(link: Link) -> set[str]:
    return stems(link.column) - stems(f"{link.table} {link.to_table}")


class SchemaMap:
    def __init__(self, views: Sequence[View], language: Language) -> None:
        self.language = language
        self.views = {view.name: view for view in views}
        self.links = links(views)

    @property
    def key_names(self) -> set[str]:
        """In lower case, with the columns that refer to one."""
        own = (key for view in self.views.values() for key in view.shape.key)
        return {each.lower() for each in (*own, *(link.column for link in self.links))}

    @property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(stems(" ".join(self.words)))

    @property
    def words(self) -> set[str]:
        names = [name for view in self.views.values() for name in (view.name, *view.fields)]
        return set(name_words(" ".join(names)))

    def preferring(self, said: set[str]) -> "SchemaMap":
        """Of two keys between the same tables, this map joins by the one that is named."""
        other = copy(self)
        other.links = sorted(self.links, key=lambda link: said.isdisjoint(_own_words(link)))
        return other

    def written(self, query: exp.Query) -> str:
        return query.sql(_WITHOUT_QUOTES.get(self.language.title) or self.language.dialect)

    def fields_of(self, table: str, *types: str) -> list[str]:
        """The fields of these types that are not keys."""
        view = self.views[table]
        keys = {link.column for link in self.links if link.table == table}
        keys |= {key for key in view.shape.key if view.shape.columns[key].type != "string"}
        return [f for f in view.fields if view.shape.columns[f].type in types and f not in keys]

    def definition(self, table: str) -> str:
        view = self.views[table]
        columns = ", ".join(self._column(view, field) for field in view.fields)
        notes = [view.table.description]
        notes += [
            f"{field}: {note}" for field in view.fields if (note := view.description_of(field))
        ]
        comment = " ".join(" ".join(notes).split())
        return f"CREATE TABLE {sql_name(table)} ({columns});" + (
            f" -- {comment}" if comment else ""
        )

    def _column(self, view: View, field: str) -> str:
        kind = view.shape.columns[field].type
        words = [sql_name(field), _SQL_TYPES.get(kind, kind.upper())]
        for link in self.links:
            if (link.table, link.column) == (view.name, field):
                words.append(f"REFERENCES {sql_name(link.to_table)}")
        return " ".join(filter(None, words))

    def route(self, starts: Iterable[str], goal: str) -> list[tuple[str, Link]] | None:
        """The fewest joins that lead from any of some tables to another."""
        routes: dict[str, list[tuple[str, Link]]] = {start: [] for start in starts}
        waiting = deque(routes)
        while waiting and goal not in routes:
            table = waiting.popleft()
            for link in self.links:
                other = {link.table: link.to_table, link.to_table: link.table}.get(table)
                if other and other not in routes:
                    routes[other] = [*routes[table], (other, link)]
                    waiting.append(other)
        return routes.get(goal)

    def without(self, tables: Sequence[str], lacking: str, tests: Sequence[str]) -> str | None:
        """The condition that these tables' rows have no row of another that passes the tests."""
        if not (route := self.route(tables, lacking)):
            return None
        (first, link), *rest = route
        joins = "".join(f" JOIN {sql_name(t)} ON {join_condition(each)}" for t, each in rest)
        where = " AND ".join([join_condition(link), *tests])
        return f"NOT EXISTS (SELECT 1 FROM {sql_name(first)}{joins} WHERE {where})"

    def from_clause(self, tables: Sequence[str]) -> str:
        joined, clause = [tables[0]], f"FROM {sql_name(tables[0])}"
        for table in tables[1:]:
            for other, link in self.route(joined, table) or ():
                clause += f" JOIN {sql_name(other)} ON {join_condition(link)}"
                joined.append(other)
        return clause
