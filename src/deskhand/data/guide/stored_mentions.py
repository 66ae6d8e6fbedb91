"""Finds the phrases of a request that are values stored in the database."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.spelling import is_slip_for, plainly_meant
from deskhand.core.words import FILLER, folded, holds_names, stems, words
from deskhand.data.gate import Gate
from deskhand.data.guide.schema_map import SchemaMap
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.function_calls import call_of
from deskhand.data.sql.names import exact

ROWS_SEARCHED = 50_000
_LONGEST_PHRASE = 6
_WORDS_READ = 60
_TOKEN = re.compile(r"[^\s,;:?!\"“”()]+")
_PLAIN_WORDS = re.compile(r"[^\W\d_]{2,}(?:[ -][^\W\d_]+){0,2}")
_ASKS_FOR_A_PART = re.compile(
    r"\b(contain\w*|like|substring|letters?|words?|(start|begin|end)\w* (with|in))\b", re.IGNORECASE
)
_MOST_STRANGE_PHRASES = 8
_MOST_ROWS_READ = 500

Phrases = dict[str, tuple[int, int]]
Test = Callable[[exp.Expr, Collection[str]], exp.Expr]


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
    # SQLite lowers only ASCII letters.
    spellings = {each for phrase in phrases for each in (phrase.lower(), _ascii_lower(phrase))}
    found = [
        Mention(span, phrase, table, field, value)
        for (table, field), values in _stored(gate, schema, _is_among, spellings).items()
        for value in values
        for phrase, span in phrases.items()
        if folded(phrase) == folded(value)
    ]
    if not _ASKS_FOR_A_PART.search(request):
        found += _near_mentions(gate, schema, _strange(phrases, schema.vocabulary, found))
    return [each for each in found if not any(_is_inside(each, other) for other in found)]


def searched_rows(table: str, fields: Sequence[str]) -> exp.Subquery:
    columns = [as_text(field).as_(exact(field)) for field in fields]
    return select_from(table, columns).limit(ROWS_SEARCHED).subquery("searched")


def as_text(field: str) -> exp.Expr:
    return exp.cast(exp.Column(this=exact(field)), "TEXT")


def _phrases(request: str, vocabulary: frozenset[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    tokens = list(_TOKEN.finditer(request))[:_WORDS_READ]
    for position, first in enumerate(tokens):
        for last in tokens[position : position + _LONGEST_PHRASE]:
            said = request[first.start() : last.end()]
            bare = re.sub(r"^'|('s|\u2019s|'|\.){1,9}$", "", said)
            is_name = position > 0 and not bare.islower() and bare.lower() not in FILLER
            if re.search(r"[^\W\d]", bare) and (is_name or stems(bare) - vocabulary):
                yield from ((each, (first.start(), last.end())) for each in (said, bare))


def _strange(phrases: Phrases, vocabulary: frozenset[str], found: Sequence[Mention]) -> Phrases:
    """Those with a word that nothing accounts for, and none that names a table or a field."""
    explained = {word for each in found for word in words(each.phrase)}
    strange = {
        phrase: span
        for phrase, span in phrases.items()
        if _PLAIN_WORDS.fullmatch(phrase) and not explained >= set(words(phrase))
        if FILLER.isdisjoint(words(phrase)) and vocabulary.isdisjoint(stems(phrase))
    }
    return dict(islice(strange.items(), _MOST_STRANGE_PHRASES))


def _near_mentions(gate: Gate, schema: SchemaMap, phrases: Phrases) -> Iterator[Mention]:
    """Values that are mistyped, in another form, or given by a part of their name."""
    patterns = {pattern.lower() for phrase in phrases for pattern in _patterns_for(phrase)}
    for (table, field), values in _stored(gate, schema, _is_like_any, patterns).items():
        for phrase, span in phrases.items():
            value = plainly_meant(phrase, values, are_names=holds_names(field) and len(phrase) > 3)
            if value and _may_stand_for(phrase, value, is_first=span[0] == 0):
                yield Mention(span, phrase, table, field, value)


def _patterns_for(said: str) -> list[str]:
    """They only have to let the right value through."""
    spelt_out = ["% ".join(said) + "%"] if said.isupper() else []
    return [f"{said[0]}%{said[-1]}", f"{said[:3]}%", f"% {said} %", f"% {said}", *spelt_out]


def _may_stand_for(phrase: str, value: str, *, is_first: bool) -> bool:
    """Everyday words are a part of many a title, so without capitals they must be most of it."""
    said, stored = words(phrase), words(value)
    if not (phrase[1:] if is_first else phrase).islower():
        return True
    if len(said) == len(stored):
        return all(a == b or is_slip_for(a, b) for a, b in zip(said, stored, strict=True))
    return len(said) > 1 and stored[: len(said)] == said and len(stored) == len(said) + 1


def _stored(
    gate: Gate, schema: SchemaMap, test: Test, texts: Collection[str]
) -> dict[tuple[str, str], set[str]]:
    """For each table and field, its values in the rows where some text passes the test."""
    found: dict[tuple[str, str], set[str]] = {}
    for table in schema.views if texts else ():
        if not (fields := schema.fields_of(table, "string", "choice")):
            continue
        columns = [exp.Column(this=exact(field)) for field in fields]
        lowered = [call_of("lower", each) for each in columns]
        passes = exp.or_(*(test(each, texts) for each in lowered), copy=False)
        query = exp.select("*").from_(searched_rows(table, fields)).where(passes, copy=False)
        with suppress(QueryError):
            rows = gate.read(query.distinct(copy=False), _MOST_ROWS_READ)["rows"]
            found |= {(table, f): {row[f] for row in rows if row[f]} for f in fields}
    return found


def _is_among(column: exp.Expr, texts: Collection[str]) -> exp.Expr:
    return exp.In(this=column, expressions=list(map(parameter, texts)))


def _is_like_any(column: exp.Expr, patterns: Collection[str]) -> exp.Expr:
    tests = (exp.Like(this=column.copy(), expression=parameter(each)) for each in sorted(patterns))
    return exp.or_(*tests, copy=False)


def _ascii_lower(text: str) -> str:
    return text.encode().lower().decode()


def _is_inside(mention: Mention, other: Mention) -> bool:
    (start, end), (other_start, other_end) = mention.span, other.span
    return mention.span != other.span and other_start <= start and end <= other_end
