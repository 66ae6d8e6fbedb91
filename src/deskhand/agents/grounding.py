"""Keeps only the values that the user really gave. A small model copies and invents the rest."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from typing import Any

from deskhand.agents.period_inputs import bound_side, ends_a_period, with_the_period
from deskhand.agents.request import PRONOUNS, Request
from deskhand.core.action import Action
from deskhand.core.figures import implied_figures_in
from deskhand.core.scalars import ISO_DAY
from deskhand.core.scope import ABSENT
from deskhand.core.spelling import is_alike, is_slip_for
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.values import Json, to_text
from deskhand.core.words import FILLER, name_words, stem, stems, words

_WITH_A_REGION = re.compile(r"[A-Z][\w ]{1,40}, [A-Z]\w{1,20}")
_A_CODE = re.compile(r"[A-Z]{2,5}")
_A_COUNT = re.compile(r"[0-9]{2,9}")
_BEFORE_A_PLACE = ("to", "at", "in", "on", "from")


def grounded(tool: Action, given: Json, request: Request) -> Json:
    """The stated part of an input, with the dates that the request's own words mean."""
    kept = _Grounding(tool, given, request).fields(open_to_callers(tool.inputs), given)
    return with_the_period(tool, kept, given, request)


def left_to_the_model(tool: Action, request: Request) -> Action:
    """The action without the inputs that the request cannot hold, or that the runtime fills.

    Each value that a model writes only to have it dropped costs the user seconds.
    """

    def is_left(name: str, declared: Input) -> bool:
        if declared.base_type in ("date", "datetime"):
            return request.mentions_time and not (request.period and ends_a_period(name, declared))
        if declared.type in ("integer", "decimal") and not declared.required:
            return bool(request.figures or (request.period and declared.type == "integer"))
        return True

    return replace(tool, inputs={n: each for n, each in tool.inputs.items() if is_left(n, each)})


class _Grounding:
    def __init__(self, tool: Action, given: Json, request: Request) -> None:
        self._tool, self._given, self._request = tool, given, request
        self._said = words(request.typed)
        # With no example to copy from, what it adds to a read is its understanding of the request.
        self._may_infer = not tool.examples and not tool.writes

    def fields(self, inputs: Inputs, given: Json) -> Json:
        kept = {
            name: self._value(name, inputs[name], given[name]) for name in given if name in inputs
        }
        return {name: value for name, value in kept.items() if value is not ABSENT}

    def _value(self, name: str, declared: Input, value: Any) -> Any:
        if isinstance(value, list) and declared.is_list:
            entries = [self._value(name, declared.entry, entry) for entry in value]
            stated = [entry for entry in entries if entry is not ABSENT]
            return stated or ABSENT
        if isinstance(value, dict):
            return (self.fields(declared.fields, value) if declared.fields else value) or ABSENT
        if isinstance(value, str) and self._is_completed_as_described(declared, value):
            return value
        if isinstance(value, str) and "," not in self._request.text:
            # A model that wanted to go on to an input which the grammar lacks leaves a comma.
            value = value.partition(",")[0]
        if self._numbers_another_thing(name, declared, value):
            return ABSENT
        if declared.lookup and isinstance(value, str):
            return ABSENT if self._is_the_period(value) else self._as_typed(value)
        if value is not None and self._is_stated(name, declared, value):
            return value
        return self._whole_number(value) if declared.type == "integer" else ABSENT

    def _numbers_another_thing(self, name: str, declared: Input, value: Any) -> bool:
        """To `ListLoans`, the 7 of "loan 7" is no member's number, and no least amount."""
        if self._tool.writes or not (declared.lookup or bound_side(name)):
            return False
        before = {noun for noun, word in pairwise(self._said) if word == str(value)}
        listed = [each for each in name_words(self._tool.name)[-1:] if each.endswith("s")]
        own = set(map(stem, listed)) - stems(f"{name} {declared.lookup or ''}")
        is_a_key = all(stem(noun) in own and not noun.endswith("s") for noun in before)
        return bool(before) and is_a_key and str(value).isdigit()

    def _is_the_period(self, value: str) -> bool:
        parts, rest = set(words(value)), words(self._request.apart_from_period)
        return parts.isdisjoint(rest) and set() < parts <= set(words(self._request.period_as_said))

    def _is_completed_as_described(self, declared: Input, value: str) -> bool:
        """A stated place with its region, or a code, where the description calls for that form."""
        if not self._may_infer or declared.lookup or declared.type != "string":
            return False
        if _WITH_A_REGION.fullmatch(value) and _WITH_A_REGION.search(declared.description):
            return self._has_text(value.partition(",")[0])
        return declared.must_be_given and bool(self._request.names and _A_CODE.fullmatch(value))

    def _whole_number(self, start: Any) -> Any:
        """A model that spells a number digit by digit may stop early, and write 3 for 36."""
        written = set(words(to_text(self._given)))
        counts = [
            number
            for before, (number, then) in zip(["", *self._said], pairwise(self._said), strict=False)
            if _A_COUNT.fullmatch(number) and number.startswith(str(start))
            if then in written - FILLER and before not in _BEFORE_A_PLACE
        ]
        is_meant = len(counts) == 1 and {Decimal(counts[0])} == self._request.figures
        return int(counts[0]) if is_meant and counts[0] not in written else ABSENT

    def _as_typed(self, name: str) -> Any:
        """A model mends a misspelt name, maybe into another record's. That is the user's choice."""
        form = str if self._tool.writes else stem
        if not set(map(form, words(name))) <= set(map(form, self._said)):
            name = self._request.words_like(name)
        whole = self._request.whole_name_with(name)
        written = words(to_text(self._given))
        name = whole if (set(words(whole)) - set(words(name))).isdisjoint(written) else name
        own = stems(" ".join([self._tool.name, *self._tool.inputs]))
        only_points = all(each in (*PRONOUNS, *FILLER) or stem(each) in own for each in words(name))
        is_the_verb = self._request.is_command and words(name) == [self._request.opening_word]
        return (
            ABSENT if not words(name) or is_the_verb or (only_points and name.islower()) else name
        )

    def _is_stated(self, name: str, declared: Input, value: Any) -> bool:
        if declared.type == "boolean":
            return bool(stems(f"{name} {declared.description}") & self._beyond_the_action())
        if declared.type in ("integer", "decimal"):
            return self._has_number(value) or self._has_it_in_that_unit(name, declared, value)
        if declared.type in ("date", "datetime"):
            return self._has_day(str(value))
        if declared.options:
            is_negated = not self._tool.writes and self._request.says_the_opposite_of(str(value))
            return is_negated or self._has_text(str(value)) or self._has_word_for(name, value)
        if self._request.period and ISO_DAY.fullmatch(str(value)) and self._has_day(str(value)):
            return True
        takes_the_period = any(ends_a_period(*each) for each in self._tool.inputs.items())
        if takes_the_period and not self._tool.writes and self._is_the_period(str(value)):
            return False
        return self._has_text(str(value)) and not self._only_names_the_action(str(value))

    def _has_number(self, value: Any) -> bool:
        try:
            number = Decimal(str(value))
        except InvalidOperation:
            return False
        is_one = number == 1 and ("one" in self._said or self._has_article_before_a_value())
        said = {*self._request.figures, *self._request.period_figures}
        implied = implied_figures_in(self._request.text) if self._may_infer else ()
        return is_one or number in said or number in implied

    def _has_it_in_that_unit(self, name: str, declared: Input, value: Any) -> bool:
        """The last 3 months are not 3 `days`, and 5% is not 0.05 `percent`."""
        about = f"{name} {declared.description}"
        count, unit = self._request.counted_period or (None, "")
        if value == count and stem(unit) in stems(about):
            return True
        is_a_fraction = re.search(r"(?i)decimal|fraction|\b0\.\d", about)
        is_a_percentage = re.search("(?i)%|per ?cent|pct", about) and not is_a_fraction
        return not self._tool.writes and not is_a_percentage and value in self._request.fractions

    def _has_article_before_a_value(self) -> bool:
        """In "a Red Pen" the article counts something. In "a payment" it does not."""
        written = set(words(to_text(self._given))) - set(name_words(" ".join(self._tool.inputs)))
        return any(first in ("a", "an") and then in written for first, then in pairwise(self._said))

    def _has_day(self, value: str) -> bool:
        if (period := self._request.period) is None:
            return self._request.mentions_time
        return value[:10] in [
            str(day) for day in (period.first, period.last) if isinstance(day, date)
        ]

    def _has_text(self, value: str) -> bool:
        parts = words(value)
        if self._tool.writes:
            return bool(parts) and set(parts) <= set(self._said)
        if parts and all(map(self._has_form_of, parts)):
            return True
        return bool(parts) and (self._is_spaced_otherwise(parts) or self._has_other_name_for(parts))

    def _has_form_of(self, word: str) -> bool:
        return any(is_alike(said, word) or is_slip_for(said, word) for said in self._said)

    def _is_spaced_otherwise(self, parts: list[str]) -> bool:
        """As AB-123 is for AB123."""
        spelling = " ?".join(map(re.escape, "".join(parts)))
        return bool(re.search(rf"\b{spelling}\b", " ".join(self._said)))

    def _has_other_name_for(self, parts: list[str]) -> bool:
        """A name such as Polish or UK, which the model has turned into the usual one."""
        taught = {word for each in self._tool.examples for word in words(str(each.input))}
        names = words(" ".join(re.findall(r"\b[A-Z]\w*", self._request.apart_from_period[1:])))
        unused = set(names) - set(words(to_text(self._given))) | set(names) & set(parts)
        return any(name[0] == parts[0][0] for name in unused) and not set(parts) <= taught

    def _has_word_for(self, name: str, value: Any) -> bool:
        """Whether an example pairs this option with a word that the request uses too."""
        examples = self._tool.examples
        own = {s for each in examples if each.input.get(name) == value for s in stems(each.ask)}
        others = {s for each in examples if each.input.get(name) != value for s in stems(each.ask)}
        return bool((own - others) & self._beyond_the_action())

    def _beyond_the_action(self) -> set[str]:
        return self._request.subject - stems(self._tool.name)

    def _only_names_the_action(self, value: str) -> bool:
        own = stems(" ".join([self._tool.name, *self._tool.inputs]))
        return stems(value) <= own and value.islower()
