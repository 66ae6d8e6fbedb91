"""Finds the phrases of a request that are values stored in the database."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.words import FILLER, folded, stems
from deskhand.data.gate import Gate
from deskhand.data.guide.schema_map import SchemaMap
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import exact

ROWS_SEARCHED = 50_000
_LONGEST_PHRASE = 6
_WORDS_READ = 60
_TOKEN = re.compile(r"[^\s,;:?!\"“”()]+")


@dataclass(frozen=True)
class Mention:
    span: tuple[int, int]
    phrase: str
    table: str
    field: str
    value: str


def stored_mentions(gate: Gate, schema: SchemaMap, request: str) -> list[Mention]:
    """Read through the gate, so that nothing is learnt of a hidden row or field."""
    phrases = dict(_phrases(request, schema.vocabulary))
    found = [
        Mention(span, phrase, table, field, value)
        for table in (schema.views if phrases else ())
        for field, value in _stored(
            gate, table, schema.fields_of(table, "string", "choice"), phrases
        )
        for phrase, span in phrases.items()
        if folded(phrase) == folded(value)
    ]
    return [each for each in found if not any(_is_inside(each, other) for other in found)]


def _phrases(request: str, vocabulary: frozenset[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    tokens = list(_TOKEN.finditer(request))[:_WORDS_READ]
    for position, first in enumerate(tokens):
        for last in tokens[position : position + _LONGEST_PHRASE]:
            said = request[first.start() : last.end()]
            bare = re.sub(r"^'|('s|\u2019s|'|\.)+$", "", said)
            is_name = position > 0 and not bare.islower() and bare.lower() not in FILLER
            if re.search(r"[^\W\d]", bare) and (is_name or stems(bare) - vocabulary):
                yield from ((each, (first.start(), last.end())) for each in (said, bare))


def _stored(
    gate: Gate, table: str, fields: Sequence[str], phrases: dict[str, tuple[int, int]]
) -> set[tuple[str, str]]:
    if not fields:
        return set()
    # SQLite lowers only ASCII letters.
    spellings = {each for phrase in phrases for each in (phrase.lower(), _ascii_lower(phrase))}
    columns = [
        exp.cast(exp.Column(this=exact(field)), "TEXT").as_(exact(field)) for field in fields
    ]
    rows = select_from(table, columns).limit(ROWS_SEARCHED).subquery("searched")
    lowered = [exp.Anonymous(this="lower", expressions=[exp.Column(this=exact(f))]) for f in fields]
    tests = [exp.In(this=each, expressions=list(map(parameter, spellings))) for each in lowered]
    query = (
        exp.select("*")
        .from_(rows)
        .where(exp.or_(*tests, copy=False), copy=False)
        .distinct(copy=False)
    )
    with suppress(QueryError):
        return {(f, v) for row in gate.read(query, 200)["rows"] for f, v in row.items() if v}
    return set()


def _ascii_lower(text: str) -> str:
    return text.encode().lower().decode()


def _is_inside(mention: Mention, other: Mention) -> bool:
    (start, end), (other_start, other_end) = mention.span, other.span
    return mention.span != other.span and other_start <= start and end <= other_end
