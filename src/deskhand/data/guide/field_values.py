"""The values of a field that has few, for a filter whose text is none of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from sqlglot import exp

from deskhand.core.action import Doubt
from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.words import stems, words
from deskhand.data.gate import Gate
from deskhand.data.guide.schema_map import SchemaMap
from deskhand.data.guide.stored_mentions import as_text, searched_rows
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import Names, exact, spelling

MOST_VALUES = 200
_MOST_FILTERS = 4


class _Filter(NamedTuple):
    table: str
    field: str
    text: str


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
        with suppress(QueryError, DefinitionError):
            filters = dict.fromkeys(each for each, _ in self._filters(sql))
            return [
                self._doubt(each)
                for each in islice(filters, _MOST_FILTERS)
                if not self._holds(*each)
            ]
        return []

    def _doubt(self, doubted: _Filter) -> Doubt:
        table, field, text = doubted
        settle = partial(self._settled, doubted)
        return Doubt(f"{table} {field}", text, self._few(table, field), settle)

    def _settled(self, doubted: _Filter, sql: str, value: str) -> str:
        """The comment tells the user how their word was taken."""
        query, said = self._gate.language.query(sql), words(doubted.text)
        starts = {start for each, start in self._filters(sql) if each == doubted}
        for literal in [e for e in query.find_all(exp.Literal) if e.meta.get("start") in starts]:
            meant = exp.Literal.string(value)
            meant.add_comments([] if said == words(value) else [" ".join(said)])
            literal.replace(meant)
        return self._schema.written(query)

    def _filters(self, sql: str) -> Iterator[tuple[_Filter, int]]:
        """Each with the place where its text starts."""
        query = self._gate.language.query(sql)
        names = Names(query, self._gate.language, self._gate.sight.find)
        for test in query.find_all(exp.EQ, exp.NEQ, exp.In):
            origin = names.origin(test.this)
            table = str(origin.table) if origin else ""
            if field := spelling(exact(test.this.name), self._texts_of(table)):
                written = (e for e in test.iter_expressions() if e.is_string and "start" in e.meta)
                texts = (each for each in written if words(each.name))
                yield from ((_Filter(table, field, e.name), e.meta["start"]) for e in texts)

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
