"""Asks the user for a required value that nobody gave."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from deskhand.agents.reading import says
from deskhand.agents.request import NEGATION, Request
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.conversion import convert
from deskhand.core.errors import InputError, Rejected
from deskhand.core.figures import NUMBER_WORDS
from deskhand.core.pause import Waiting
from deskhand.core.scalars import SCALARS
from deskhand.core.scope import ABSENT
from deskhand.core.templates import placeholders
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.values import Json, plain
from deskhand.core.words import FILLER, stems, words

_LONGEST_BARE_VALUE = 6
_AN_AMOUNT = re.compile(
    rf"[$€£]? ?(?:\d[\d.,]*|(?:{'|'.join(NUMBER_WORDS)})(?:-[a-z]+)?)(?: (?P<unit>[^\W\d]+))?\.?",
    re.IGNORECASE,
)
_CURRENCIES = stems("dollars euros pounds usd eur gbp")

Replies = Sequence[tuple[str, str]]
"""Each input that was asked for, and what the user said."""


class Unread(InputError):
    """The user has answered in words that take a model to read."""

    def __init__(self, replies: Replies) -> None:
        said = " ".join(f"Asked for '{name}', the user said: {text!r}." for name, text in replies)
        super().__init__(f"The call was not made. {said} Call again if they still want it.")
        self.replies = replies


async def completed(context: Context, tool: Action, given: Json, today: date) -> Json:
    """An input with an unknown name is left for the model to mend, since it may be the value."""
    inputs, replies = open_to_callers(tool.inputs), []
    if not given.keys() <= inputs.keys():
        return given
    for name, declared in list(_missing(inputs, given)):
        question = Waiting.question(_question(tool, given, name, declared))
        text = (await context.pause(question))["text"]
        if text is None:
            raise Rejected(f"No {_in_words(name)} was given, so {tool.real_name} was not run.")
        replies.append((name, text))
        value = _read(declared, Request(text.strip(), today)) if name in inputs else ABSENT
        if value is ABSENT or given.get(name) is not None:
            raise Unread(replies)
        given = given | {name: value}
    return given


def missing_inputs(tool: Action, given: Json) -> list[str]:
    return [name for name, _ in _missing(open_to_callers(tool.inputs), given)]


def _missing(inputs: Inputs, given: Json) -> Iterator[tuple[str, Input]]:
    for name, declared in inputs.items():
        if (value := given.get(name)) is None and declared.must_be_given:
            yield name, declared
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, dict):
                yield from _missing(declared.fields or {}, entry)


def _question(tool: Action, given: Json, name: str, declared: Input) -> str:
    """With the rest of the call, since a turn may hold several of the same action."""
    told = {n: v for n, v in given.items() if isinstance(v, str | int) and not placeholders(v)}
    rest = ", ".join(f"{_in_words(n)} {str(value)[:60]}" for n, value in told.items())
    call = f"{tool.real_name}, with {rest}," if rest else tool.real_name
    about = f" ({declared.description.rstrip('.')})" if declared.description else ""
    options = f" Choose from: {', '.join(map(str, declared.options))}." if declared.options else ""
    return f"For {call} I still need: {_in_words(name)}{about}.{options} What should I use?"


def _in_words(name: str) -> str:
    return name.replace("_", " ")


def _read(declared: Input, reply: Request) -> Any:
    """The value, where the reply is plainly that and nothing else."""
    for reading in _readings(declared, reply) if declared.type in SCALARS else ():
        with suppress(InputError):
            return plain(convert(declared, reading, "reply"))
    return ABSENT


def _readings(declared: Input, reply: Request) -> Iterator[Any]:
    if declared.type != "string" or declared.options or _is_bare(reply):
        yield reply.text
    if says(NEGATION, reply.text):
        return
    if declared.type in ("integer", "decimal") and (amount := _AN_AMOUNT.fullmatch(reply.text)):
        # Any other word may change the number, as "cents" and "less" do.
        is_plain = stems(amount["unit"] or "") <= _CURRENCIES | stems(declared.description)
        yield from reply.figures if is_plain and len(reply.figures) == 1 else ()
    if declared.type == "date" and (period := reply.period) and period.first == period.last:
        yield from [period.first] if set(words(reply.apart_from_period)) <= FILLER else ()


def _is_bare(reply: Request) -> bool:
    said = words(reply.text)
    is_a_sentence = not FILLER.isdisjoint(said) or reply.text.endswith(("?", "!", "."))
    is_short = 0 < len(said) <= _LONGEST_BARE_VALUE
    return is_short and not (is_a_sentence or reply.withdraws or says(NEGATION, reply.text))
