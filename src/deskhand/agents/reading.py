"""A call, set beside the request that it is meant to answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Any

from deskhand.agents.period_inputs import counts_days
from deskhand.agents.request import Request
from deskhand.agents.tools import AGENT, option_words
from deskhand.core.action import Action
from deskhand.core.spelling import is_alike, is_slip_for
from deskhand.core.values import Json
from deskhand.core.words import name_words, stem, stems, words


def says(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", text, re.IGNORECASE))


def wording_of(tool: Action) -> str:
    """What the developer says of an action."""
    return " ".join([*name_words(tool.name), tool.description, *(e.ask for e in tool.examples)])


def known_words(tool: Action) -> set[str]:
    """The stems by which an action is described, apart from its examples' values."""
    declared = [f"{n} {each.description}" for n, each in {**tool.inputs, **tool.outputs}.items()]
    nested = [" ".join(each.fields or ()) for each in tool.inputs.values()]
    sample_values = stems(" ".join(str(v) for each in tool.examples for v in _leaves(each.input)))
    asked = stems(" ".join(each.ask for each in tool.examples)) - sample_values
    own = asked | stems(" ".join([tool.name, tool.description, *declared, *nested]))
    return own | tool.topics if tool.kind == AGENT else own


def spelt_words(tools: Iterable[Action]) -> frozenset[str]:
    """The known words of some actions as they are written, and their options."""
    found: set[str] = set()
    for tool in tools:
        known = known_words(tool) | option_words(tool)
        options = " ".join(str(each.options or "") for each in tool.inputs.values())
        found |= {each for each in words(f"{wording_of(tool)} {options}") if stem(each) in known}
    return frozenset(found)


@dataclass(frozen=True)
class Reading:
    tool: Action
    given: Json
    request: Request

    @cached_property
    def values(self) -> list[str]:
        return [str(value) for value in _leaves(self.given)]

    @cached_property
    def around_the_values(self) -> str:
        """The request without its period, and without the text that the call took from it."""
        text = self.request.apart_from_period
        for value in (each for each in _leaves(self.given) if isinstance(each, str) and each):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", " ", text, flags=re.IGNORECASE)
        return text

    @cached_property
    def unexplained(self) -> set[str]:
        """The request's stems that neither the action's description nor a value accounts for."""
        used = stems(" ".join(self.values))
        subject = self.request.subject_of_a_write if self.tool.writes else self.request.subject
        left = subject - known_words(self.tool)
        return {w for w in left if not any(is_alike(w, v) or is_slip_for(w, v) for v in used)}

    @property
    def loose_phrases(self) -> list[str]:
        """The stretches of unexplained words, as they are written."""
        written = re.findall(r"\w+|[^\w ]", self.request.apart_from_period)
        stretches = groupby(written, lambda word: bool(stems(word) & self.unexplained))
        return [" ".join(stretch) for is_loose, stretch in stretches if is_loose]

    @cached_property
    def unused_names(self) -> set[str]:
        left = self.unexplained & self.request.names
        if self.tool.guide or self.tool.writes:
            return left
        # A filter may turn a name such as Polish into the stored one, which keeps its initial.
        said = self.request.subject
        turned = [v for v in stems(" ".join(self.values)) if not any(is_alike(v, w) for w in said)]
        return {name for name in left if name[0] not in {value[0] for value in turned}}

    @property
    def has_a_reworded_value(self) -> bool:
        texts = [
            each for each in self.given.values() if isinstance(each, str) and each[:1].isalpha()
        ]
        is_a_filter = not self.tool.writes and not self.tool.guide and self.tool.kind != AGENT
        return is_a_filter and not stems(" ".join(texts)) <= stems(self.request.text)

    @property
    def uses_every_figure(self) -> bool:
        used = re.findall(r"\d+(?:\.\d+)?", " ".join([*self.values, self.tool.description]))
        return {abs(figure) for figure in self.request.figures} <= set(map(Decimal, used))

    @property
    def uses_the_period(self) -> bool:
        period, values = self.request.period, self.values
        if period is None:
            return not self.request.mentions_time or any(re.match(r"\d{4}-", v) for v in values)
        if any(f" {each} days" in self.request.text for each in values):
            return " ago" not in self.request.period_as_said or self.request.days_back is not None
        counts = [value for name, value in self.given.items() if counts_days(name, self.tool)]
        if self.request.days_back in counts:
            return True
        days = {str(day) for day in (period.first, period.last) if day}
        whole_years = [{f"{each}-01-01", f"{each}-12-31"} for each in values]
        return days <= {each[:10] for each in values} or days in whole_years


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value
