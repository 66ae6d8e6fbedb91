"""Picks a message's scenario from descriptions and examples, with no language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from deskhand.core.words import name_words
from deskhand.llm.embedders import Embedder
from deskhand.llm.vectors import Vectors, unit_rows

MAX_CANDIDATES = 5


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
        self._embedder = embedder
        self._names = list(scenarios)
        self._centres = unit_rows(
            [embedder.embed(_texts(*each)).mean(axis=0) for each in scenarios.items()]
        )

    def classify(self, messages: Sequence[str]) -> list[Verdict]:
        return [self._verdict(vector) for vector in self._embedder.embed(messages)]

    def _verdict(self, vector: Vectors) -> Verdict:
        scores = np.clip(self._centres @ vector, 0, 1)
        order = np.argsort(-scores)[:MAX_CANDIDATES]
        candidates = tuple((self._names[place], float(scores[place])) for place in order)
        best, second = [*(score for _, score in candidates), 0.0][:2]
        if best < 0.3:
            return Verdict(None, bool(best < 0.18), candidates)
        return Verdict(candidates[0][0], bool(best > 0.4 and best - second > 0.08), candidates)


def _texts(name: str, topic: Topic) -> list[str]:
    return [" ".join(name_words(name)), *filter(None, [topic.description, *topic.examples])]
