"""Worked queries for a small model, made from the caller's own schema. They hold no stored data."""

import re
from collections.abc import Iterator
from datetime import date

from deskhand.core.action import Example
from deskhand.core.words import name_words
from deskhand.data.guide.schema_map import SchemaMap, sql_name
from deskhand.data.guide.schema_search import Link
from deskhand.data.guide.sql_notes import Notes
from deskhand.data.guide.stored_mentions import Mention

MADE_UP = "Norvik"
_ANY_DAY = date(2020, 1, 1)

Worked = tuple[str, str, tuple[str, str] | None]
"""A question, its query with `{from}` and `{where}` left open, and the field that holds MADE_UP."""


def sql_examples(schema: SchemaMap) -> Iterator[Example]:
    for ask, query, holder in (*_of_one_table(schema), *_of_two_tables(schema)):
        start = ask.find(MADE_UP)
        mentions = (
            [Mention((start, start + len(MADE_UP)), MADE_UP, *holder, MADE_UP)] if holder else []
        )
        notes = Notes(schema, ask, mentions, _ANY_DAY)
        sql = query.replace("{from}", notes.from_clause).replace(
            "{where}", " AND ".join(notes.conditions)
        )
        if notes.tables and not sql.endswith("WHERE "):
            yield Example(ask=f"{ask}\n{notes}", input={"sql": sql})


def _of_one_table(schema: SchemaMap) -> Iterator[Worked]:
    table = max(schema.views, key=lambda each: len(schema.fields_of(each, "string", "choice")))
    if texts := schema.fields_of(table, "string", "choice"):
        field, holder = texts[len(texts) // 2], (table, texts[len(texts) // 2])
        column = sql_name(table, field)
        yield f"Show my {_many(table)}", "SELECT * {from}", None
        yield f"Which {_many(table)} are in {MADE_UP}?", "SELECT * {from} WHERE {where}", holder
        yield (
            f"How many {_many(table)} are there for each {_one(field)}?",
            f"SELECT {column}, COUNT(*) AS count {{from}} GROUP BY {column} ORDER BY count DESC",
            None,
        )
        if key := next(
            iter(set(schema.views[table].shape.key) & set(schema.views[table].fields)), None
        ):
            where = f"WHERE {sql_name(table, key)} = 31"
            yield (
                f"What is the {_one(field)} of {_one(table)} 31?",
                f"SELECT {column} {{from}} {where}",
                None,
            )
    if measured := _measured(schema, list(schema.views)):
        yield from _of_a_measure(schema, *measured)


def _of_a_measure(schema: SchemaMap, table: str, field: str) -> Iterator[Worked]:
    column, when = sql_name(table, field), ("", "")
    if schema.fields_of(table, "date", "datetime"):
        when = (" in 2019", " WHERE {where}")
    yield (
        f"Show the 4 {_many(table)} with the highest {_one(field)}",
        f"SELECT * {{from}} ORDER BY {column} DESC LIMIT 4",
        None,
    )
    for label in _labels(schema, table)[:1]:
        yield (
            f"What is the {_one(label)} of the {_one(table)} with the lowest {_one(field)}?",
            f"SELECT {sql_name(table, label)} {{from}} ORDER BY {column} ASC LIMIT 1",
            None,
        )
    yield (
        f"What was the average {_one(field)} of {_many(table)}{when[0]}?",
        f"SELECT AVG({column}) AS average {{from}}{when[1]}",
        None,
    )
    yield (
        f"How many {_many(table)} have a {_one(field)} under 8?",
        f"SELECT COUNT(*) AS count {{from}} WHERE {column} < 8",
        None,
    )


def _of_two_tables(schema: SchemaMap) -> Iterator[Worked]:
    labelled = [e for e in schema.links if e.table != e.to_table and _labels(schema, e.to_table)]
    if not labelled:
        return
    link = labelled[0]
    parent, child, holder = (
        link.to_table,
        link.table,
        (link.to_table, _labels(schema, link.to_table)[0]),
    )
    yield (
        f"List the {_many(child)} of {MADE_UP}",
        f"SELECT {sql_name(child)}.* {{from}} WHERE {{where}}",
        holder,
    )
    yield _ranking(
        schema, link, f"Which {_one(parent)} has the most {_many(child)}?", "COUNT(*) AS count", 1
    )
    label, key = sql_name(*holder), sql_name(parent, link.to_column)
    yield (
        f"Give the {_one(holder[1])} of each {_one(parent)} with at least 5 {_many(child)}",
        f"SELECT {label} {{from}} GROUP BY {key}, {label} HAVING COUNT(*) >= 5",
        None,
    )
    yield (
        f"Which {_many(parent)} have no {_many(child)}?",
        f"SELECT {label} {{from}} WHERE {{where}}",
        None,
    )
    if measured := _measured(schema, [each.table for each in labelled]):
        link = next(each for each in labelled if each.table == measured[0])
        ask = f"Top 6 {_many(link.to_table)} by {_one(measured[1])} of their {_many(link.table)}"
        yield _ranking(schema, link, ask, f"SUM({sql_name(*measured)}) AS amount", 6)


def _ranking(schema: SchemaMap, link: Link, ask: str, measure: str, most: int) -> Worked:
    label = ", ".join(sql_name(link.to_table, field) for field in _labels(schema, link.to_table))
    key = sql_name(link.to_table, link.to_column)
    grouped = f"GROUP BY {key}" + ("" if schema.language.loosely_typed else f", {label}")
    order = f"ORDER BY {measure.rpartition(' ')[2]} DESC LIMIT {most}"
    return ask, f"SELECT {label}, {measure} {{from}} {grouped} {order}", None


def _measured(schema: SchemaMap, tables: list[str]) -> tuple[str, str] | None:
    """A number worth adding up: a decimal before an integer, and one with a date if possible."""
    dated_first = sorted(tables, key=lambda each: not schema.fields_of(each, "date", "datetime"))
    found = (
        (t, f)
        for kind in ("decimal", "integer")
        for t in dated_first
        for f in schema.fields_of(t, kind)
    )
    return next(found, None)


def _labels(schema: SchemaMap, table: str) -> list[str]:
    """The fields by which people know a row."""
    texts = schema.fields_of(table, "string")
    for word in ("name", "title"):
        if named := [field for field in texts if word in name_words(field)]:
            return [field for field in named if name_words(field) == [word]] or named[:2]
    return texts[:1]


def _one(name: str) -> str:
    said = " ".join(name_words(name))
    return re.sub(r"(?<![su])s$", "", re.sub(r"ies$", "y", said))


def _many(name: str) -> str:
    said = re.sub(r"(?<![aeiou])y$", "ie", _one(name))
    return said + ("es" if said.endswith("s") else "s")
