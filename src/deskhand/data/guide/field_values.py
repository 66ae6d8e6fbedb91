"""The values of a field that has few, for a filter whose text is none of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sqlglot import exp

from deskhand.core.action import Doubt
from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.words import stems, words
from deskhand.data.gate import Gate
from deskhand.data.guide.schema_map import SchemaMap, sql_text
from deskhand.data.guide.stored_mentions import as_text, searched_rows
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import Names, exact, spelling

MOST_VALUES = 200
_MOST_FILTERS = 4


class FieldValues:
    """Read through the gate, so that nothing is learnt of a hidden row or field."""

    def __init__(self, gate: Gate, schema: SchemaMap) -> None:
        self._gate, self._schema = gate, schema

    def for_input(self, name: str, text: str) -> list[str]:
        """An input `region` stands for the fields `region` and `SalesRegion`, in any table."""
        found: list[str] = []
        for table in self._schema.views:
            for field in self._texts_of(table):
                if stems(name) and stems(name) <= stems(field):
                    found += [text] * self._holds(table, field, text) + self._few(table, field)
        return list(dict.fromkeys(found))

    def doubts(self, sql: str) -> list[Doubt]:
        return [
            Doubt(f"{table} {field}", text, self._few(table, field), partial(_settled, text))
            for table, field, text in list(dict.fromkeys(self._filters(sql)))[:_MOST_FILTERS]
            if not self._holds(table, field, text)
        ]

    def _filters(self, sql: str) -> Iterator[tuple[str, str, str]]:
        with suppress(QueryError, DefinitionError):
            query = self._gate.language.query(sql)
            names = Names(query, self._gate.language, self._gate.sight.find)
            for test in query.find_all(exp.EQ, exp.NEQ, exp.In):
                origin = names.origin(test.this)
                table = str(origin.table) if origin else ""
                if field := spelling(exact(test.this.name), self._texts_of(table)):
                    texts = (each.name for each in test.iter_expressions() if each.is_string)
                    yield from ((table, field, text) for text in texts if words(text))

    def _texts_of(self, table: str) -> list[str]:
        is_known = table in self._schema.views
        return self._schema.fields_of(table, "string", "choice") if is_known else []

    def _holds(self, table: str, field: str, text: str) -> bool:
        test = exp.EQ(this=as_text(field), expression=parameter(text))
        with suppress(QueryError):
            query = select_from(table, [as_text(field)]).where(test).limit(1)
            return bool(self._gate.read(query)["rows"])
        return True

    def _few(self, table: str, field: str) -> list[str]:
        with suppress(QueryError):
            query = exp.select("*").from_(searched_rows(table, [field])).distinct()
            found = self._gate.read(query, MOST_VALUES)
            values = sorted(row[field] for row in found["rows"] if row[field])
            return [] if found["truncated"] else values
        return []


def _settled(text: str, sql: str, value: str) -> str:
    """The comment tells the user how their word was taken."""
    note = "" if words(text) == words(value) else f" /* {' '.join(words(text))} */"
    return sql.replace(sql_text(text), sql_text(value) + note)
