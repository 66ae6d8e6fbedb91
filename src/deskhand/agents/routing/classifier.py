"""Picks a message's scenario from descriptions and examples, with no language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from deskhand.agents.routing.evidence import Evidence
from deskhand.agents.routing.odds import crowding, log_odds
from deskhand.agents.routing.similarity import Numbers
from deskhand.core.words import name_words, words
from deskhand.llm.embedders import Embedder

MAX_CANDIDATES = 5

_SURE_CHANCE = 0.9
_DECLINE_AMONG_MANY_BELOW = 0.5
_SURELY_DECLINE_BELOW = -2.0
"""This and the last are log-odds of the best scenario against none."""


@dataclass(frozen=True)
class Topic:
    description: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    scenario: str | None
    """The decision without a language model. None is out of scope."""
    is_sure: bool
    """False where a language model is worth asking."""
    candidates: tuple[tuple[str, float], ...]
    """The likeliest scenarios, best first, each with a score from 0 to 1."""


class Classifier:
    """Making one and classifying both block, so a run does them on a thread."""

    def __init__(self, embedder: Embedder, scenarios: Mapping[str, Topic]) -> None:
        self._names = list(scenarios)
        groups = [texts_of(name, topic) for name, topic in scenarios.items()]
        self._sizes = [len(group) for group in groups]
        self._evidence = Evidence(embedder, groups) if groups else None

    def classify(self, messages: Sequence[str]) -> list[Verdict]:
        """A verdict does not depend on the other messages."""
        verdicts = {}
        worded = [message for message in messages if words(message)]
        if self._evidence and worded:
            for message, measures in zip(worded, self._evidence.of(worded), strict=True):
                verdicts[message] = self._verdict(log_odds(measures, self._sizes))
        return [verdicts.get(message, Verdict(None, True, ())) for message in messages]

    def _verdict(self, odds: Numbers) -> Verdict:
        chances = np.exp(odds - np.logaddexp.reduce([0.0, *odds]))
        order = np.argsort(-odds, kind="stable")[:MAX_CANDIDATES]
        candidates = tuple((self._names[place], round(float(chances[place]), 4)) for place in order)
        best = float(odds.max())
        if best < _DECLINE_AMONG_MANY_BELOW * crowding(len(odds)):
            return Verdict(None, best < _SURELY_DECLINE_BELOW, candidates)
        name, chance = candidates[0]
        return Verdict(name, chance >= _SURE_CHANCE, candidates)


def texts_of(name: str, topic: Topic) -> list[str]:
    """What a scenario is known by. A description that only repeats the name counts once."""
    texts = [" ".join(name_words(name)), topic.description, *topic.examples]
    distinct = {tuple(name_words(text)): text for text in reversed(texts) if words(text)}
    return list(distinct.values()) or [name]
