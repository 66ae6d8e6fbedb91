"""What a model is told before it writes SQL."""

from collections.abc import Sequence
from functools import partial

from deskhand.core.action import Guide
from deskhand.core.spelling import respelt
from deskhand.core.words import folded, stems
from deskhand.data.gate import Gate
from deskhand.data.glossary import Touched
from deskhand.data.guide.field_values import FieldValues
from deskhand.data.guide.schema_map import SchemaMap
from deskhand.data.guide.schema_search import search_schema
from deskhand.data.guide.sql_examples import sql_examples
from deskhand.data.guide.sql_mending import has_an_invented_key, mended
from deskhand.data.guide.sql_notes import Notes
from deskhand.data.guide.stored_mentions import Mention, stored_mentions

MOST_SCHEMA_CHARACTERS = 5000


def sql_guide(gate: Gate, request: str, entries: Sequence[Touched] = ()) -> Guide:
    """Without a request, only the instructions, for a model that can look things up itself."""
    whole = SchemaMap(gate.sight.views(), gate.language)
    heading = f"Answer with one {gate.language.title} query."
    if not request and _size(whole, list(whole.views)) > MOST_SCHEMA_CHARACTERS:
        tables = ", ".join(whole.views)[: 4 * MOST_SCHEMA_CHARACTERS]
        return Guide(f"{heading} List a table's columns before you use it. The tables: {tables}")
    typed, request = request, respelt(request, whole.words)
    defined = [each for each in entries if _has_usable_sql(gate, each)]
    schema = _part_that_fits(whole, " ".join([request, *(str(e.term.table) for e in defined)]))
    instructions = "\n".join([heading, *map(schema.definition, schema.views)])
    if not request:
        return Guide(instructions)
    mentions = stored_mentions(gate, schema, request)
    notes = Notes(schema, request, mentions, gate.scope.get("today"), defined)
    meanings = [f"{each.said}: {each.term.meaning}" for each in entries if each not in defined]
    stated = " ".join([request, *(each.term.where or "" for each in defined)])
    slips, values = stems(typed) - stems(request), FieldValues(gate, schema)
    return Guide(
        instructions,
        question=request if slips else "",
        examples=tuple(sql_examples(schema)),
        notes="\n".join([*meanings, str(notes)]).strip(),
        opening="SELECT",
        mend=partial(mended, schema, stated, notes.period),
        guesses_a_record=partial(has_an_invented_key, schema, stated),
        doubts=values.doubts,
        values_for=values.for_input,
        vocabulary=whole.vocabulary | slips | stems(" ".join(each.said for each in defined)),
        stored=_by_phrase(mentions, {each.span for each in notes.mentions}),
    )


def _has_usable_sql(gate: Gate, entry: Touched) -> bool:
    return entry.term.table is not None and gate.knows_every_name(entry.term.query)


def _size(schema: SchemaMap, tables: Sequence[str]) -> int:
    return sum(len(schema.definition(table)) for table in tables)


def _part_that_fits(whole: SchemaMap, request: str) -> SchemaMap:
    """Of a large schema, the tables that the request's words point to, and their neighbours."""
    if _size(whole, list(whole.views)) <= MOST_SCHEMA_CHARACTERS:
        return whole
    views = list(whole.views.values())
    named = [view.name for view in views if stems(view.name) <= stems(request)]
    matching = [row["table"] for row in search_schema(views, request)["rows"]]
    neighbours = [link.to_table for link in whole.links if link.table in (named or matching)]
    kept: list[str] = []
    for table in dict.fromkeys([*named, *neighbours, *matching] or whole.views):
        if not kept or _size(whole, [*kept, table]) <= MOST_SCHEMA_CHARACTERS:
            kept.append(table)
    return SchemaMap([view for view in views if view.name in kept], whole.language)


def _by_phrase(
    mentions: Sequence[Mention], meant: set[tuple[int, int]]
) -> dict[str, frozenset[str]]:
    places: dict[str, frozenset[str]] = {}
    for each in (mention for mention in mentions if mention.span in meant):
        phrase = folded(each.phrase)
        places[phrase] = places.get(phrase, frozenset()) | stems(f"{each.table} {each.field}")
    return places
