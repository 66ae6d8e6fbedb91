"""What a request means by a pronoun, or leaves to the request before it."""

import re

from deskhand.agents.request import Request
from deskhand.agents.task import Task
from deskhand.agents.turn import Earlier
from deskhand.core.action import Action, Guide
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json
from deskhand.core.words import stem, stems

_NAMING = stems("id key name")
_PERSONAL = re.compile(r"\b(?:(his|her|their)(?= \w)|he|him|she|her|they|them)\b", re.IGNORECASE)
_A_THING = re.compile(r"\b(?:(its)(?= \w)|it)\b", re.IGNORECASE)
_LONGEST_NAME = 80


def is_personal(request: Request) -> bool:
    return bool(_PERSONAL.search(request.text))


def speaks_of_one_record(request: Request) -> bool:
    return is_personal(request) or bool(_A_THING.search(request.text))


def is_named_for(column: str, input_name: str) -> bool:
    """As `shop_id` and `ShopName` are for `shop`."""
    sort = stems(input_name) - _NAMING
    return bool(sort) and stems(column) - _NAMING == sort


def records_of(call: Earlier, tool: Action) -> Json:
    """The records that an earlier call named, for the inputs that take the same sort.

    A read may also take the one record that the call found.
    """
    named = [(call.tool.inputs[n], v) for n, v in call.given.items() if n in call.tool.inputs]
    records = {}
    for name, declared in open_to_callers(tool.inputs).items():
        sort = (declared.lookup, declared.type)
        alike = [value for each, value in named if (each.lookup, each.type) == sort]
        alike = alike or ([] if tool.writes else _found_for(name, call)[:1])
        rivals = [each for each in tool.inputs.values() if each.lookup == declared.lookup]
        if declared.lookup and len(alike) == len(rivals) == 1:
            records[name] = alike[0]
        elif not (declared.lookup or tool.writes) and declared.must_be_given:
            cells = [cell for column, cell in call.row.items() if is_named_for(column, name)]
            records |= {name: cells[0]} if len(cells) == 1 and cells[0] is not None else {}
    return records


def with_the_record_named(task: Task) -> str:
    """The whole question, for a model that writes a query and sees no earlier turn."""
    call, text = task.spoken_of, task.request.text
    stands_alone = is_personal(task.request) or not task.earlier
    if call is None or not (speaks_of_one_record(task.request) and stands_alone):
        return task.whole_question
    pronoun = _PERSONAL if is_personal(task.request) else _A_THING
    named = [
        v for n, v in call.given.items() if n in call.tool.inputs and call.tool.inputs[n].lookup
    ]
    name = str(named[0]) if len(named) == 1 else _name_in(call.row)
    if not name or name.isdigit():
        return f"{call.text} {text}" if pronoun is _PERSONAL else task.whole_question
    return pronoun.sub(lambda said: name[:_LONGEST_NAME] + "'s" * bool(said[1]), text, count=1)


def as_one_question(earlier: Request, request: Request, guide: Guide) -> str:
    """The earlier question, with the values that its follow-up gives in their place."""
    question, rest = earlier.text, request.text
    for old, new in _replacements(earlier, request, guide):
        question, rest = question.replace(old, new, 1), rest.replace(new, "", 1)
    left = Request(rest, request.today)
    if question == earlier.text or left.subject - earlier.subject or left.figures or left.period:
        return f"{question} {request.text}"
    return question


def _replacements(earlier: Request, request: Request, guide: Guide) -> list[tuple[str, str]]:
    found = []
    for places in set(guide.stored.values()):
        phrases = [phrase for phrase, own in guide.stored.items() if own == places]
        old, new = (_as_written(phrases, each.text) for each in (earlier, request))
        found += [(old[0], new[0])] if len(old) == len(new) == 1 else []
    if earlier.period and request.period:
        found.append((earlier.period_as_said, request.period_as_said))
    old, new = (re.findall(r"\b\d[\d.]*\b", each.apart_from_period) for each in (earlier, request))
    if len(old) == len(new) == 1 and request.subject <= earlier.subject:
        found.append((old[0], new[0]))
    return found


def _as_written(phrases: list[str], text: str) -> list[str]:
    found = (re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text, re.IGNORECASE) for each in phrases)
    return [each[0] for each in found if each]


def _found_for(name: str, call: Earlier) -> list[str]:
    sort = stems(name) - _NAMING
    cells = [cell for column, cell in call.row.items() if is_named_for(column, name)]
    if not cells and sort and sort <= stems(call.text):
        cells = [_name_in(call.row)]
    return [str(cell) for cell in cells if cell and isinstance(cell, str | int)]


def _name_in(row: Json) -> str:
    cells = [cell for column, cell in row.items() if stem("name") in stems(column)]
    return " ".join(cell for cell in cells[:2] if isinstance(cell, str))
