"""A request about one record that it does not name, as "when did they last call?" is."""

import re
from collections.abc import Sequence

from deskhand.agents.reading import known_words, wording_of
from deskhand.agents.request import Request
from deskhand.agents.task import Task
from deskhand.core.action import Action
from deskhand.core.types import Input, open_to_callers
from deskhand.core.words import stems

_A_PERSON = re.compile(r"\b(he|him|his|she|her|they|their|someone|somebody)\b", re.IGNORECASE)
_ANY_ONE = re.compile(r"\b(?:an?|one|this|that|some)(?: of (?:my|our|the))? (\w+)", re.IGNORECASE)
_ABOUT_MANY = re.compile(
    r"\b(each|every|per|average|most|many|which|who|any|without|no|total)\b", re.IGNORECASE
)


def may_leave_it_unnamed(task: Task) -> bool:
    request = task.request
    has_one = task.spoken_of or task.earlier or request.names or request.figures or request.period
    return not (has_one or task.failures or request.is_command or _ABOUT_MANY.search(request.text))


def asking_for_the_record(tools: Sequence[Action], task: Task) -> list[Action]:
    """The reads that would ask which one is meant. A query would guess, or give all of them."""
    if not may_leave_it_unnamed(task):
        return []
    request = task.request
    known = stems(" ".join(map(wording_of, tools))) & request.subject
    known &= {word for tool in tools for word in known_words(tool)}
    reads = [tool for tool in tools if not (tool.writes or tool.guide or tool.answers_in_words)]
    return [
        tool
        for tool in reads
        if set() < known <= known_words(tool)
        if any(_is_left_open(*each, request) for each in open_to_callers(tool.inputs).items())
    ]


def _is_left_open(name: str, declared: Input, request: Request) -> bool:
    if not declared.must_be_given:
        return False
    if any(stems(noun) & stems(name) for noun in _ANY_ONE.findall(request.text)):
        return True
    if not (declared.lookup and (person := _A_PERSON.search(request.text))):
        return False
    before = request.text[: person.start()]
    return not Request(before, request.today).subject or bool(_ANY_ONE.search(before))
