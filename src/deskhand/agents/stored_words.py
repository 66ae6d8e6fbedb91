"""Puts the filters of a read into the words that the database uses."""

import asyncio
from dataclasses import replace

from deskhand.agents.judging import value_meant
from deskhand.agents.picking import Choice
from deskhand.agents.reading import Reading
from deskhand.agents.request import Request
from deskhand.core.action import Doubt, Guide
from deskhand.core.spelling import plainly_meant
from deskhand.core.types import open_to_callers
from deskhand.core.words import stem, stems, words
from deskhand.llm.models import Asker

_MOST_PHRASES_TRIED = 2
_LEAST_LIKENESS = 60


async def in_stored_words(
    model: Asker, choice: Choice, request: Request, guide: Guide | None
) -> tuple[Choice, Request]:
    """The request is reworded to match, so that the call accounts for it."""
    for name, declared in open_to_callers(choice.tool.inputs).items():
        written = choice.written.get(name)
        if declared.lookup or declared.type != "string" or not isinstance(written, str):
            continue
        values = [str(each) for each in declared.options or ()]
        if guide and not values and not _is_stored_elsewhere(name, written, guide):
            values = list(await asyncio.to_thread(guide.values_for, name, written))
        reading = Reading(choice.tool, choice.given, request)
        if pair := await _said_and_meant(model, Doubt(name, written, values), reading, guide):
            choice = replace(choice, given=choice.given | {name: pair[1]})
            request = replace(request, typed=request.text.replace(*pair, 1))
    return choice, request


def with_stored_names(choice: Choice, request: Request, guide: Guide) -> Choice:
    """Adds a record that the request names, and that the model has passed over."""
    unexplained = Reading(choice.tool, choice.given, request).unexplained
    for name, declared in open_to_callers(choice.tool.inputs).items():
        wanted = stems(name) - {"id"} | {stem("name")}
        said = [phrase for phrase, places in guide.stored.items() if wanted <= places]
        said = [phrase for phrase in said if stems(phrase) & unexplained]
        typed = request.words_like(" ".join(said)) if said else ""
        if declared.lookup and not declared.is_list and typed and name not in choice.given:
            return replace(choice, given=choice.given | {name: typed})
    return choice


def _is_stored_elsewhere(name: str, text: str, guide: Guide | None) -> bool:
    """A city that is given as a country is no other word for one."""
    stored = guide.stored.items() if guide else ()
    return any(stems(said) & stems(text) and not places & stems(name) for said, places in stored)


async def _said_and_meant(
    model: Asker, doubt: Doubt, reading: Reading, guide: Guide | None
) -> tuple[str, str] | None:
    """A value that the request does not state counts only where a loose word of it means that."""
    if reading.given.get(doubt.field) == doubt.text:
        meant = None if doubt.text in doubt.values else await value_meant(model, doubt)
        return (doubt.text, meant) if meant else None
    if (value := plainly_meant(doubt.text, doubt.values, are_names=False)) is None:
        return None
    loose = [p for p in reading.loose_phrases if not _is_stored_elsewhere(doubt.field, p, guide)]
    loose.sort(key=lambda phrase: not any(each in value for each in words(phrase) if each[2:]))
    for phrase in loose[:_MOST_PHRASES_TRIED]:
        is_part_of_it = stems(phrase) <= stems(doubt.text) and not phrase.islower()
        if (
            is_part_of_it
            or _is_derived_from(phrase, value)
            or await value_meant(model, replace(doubt, text=phrase)) == value
        ):
            return phrase, value
    return None


def _is_derived_from(word: str, name: str) -> bool:
    """As French is from France, while Danish only begins like Dakar."""
    from rapidfuzz import fuzz

    begins_alike = " " not in word and word[:2] == name[:2] and name.istitle()
    return begins_alike and fuzz.ratio(word, name) >= _LEAST_LIKENESS
