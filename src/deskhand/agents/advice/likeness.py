"""Finds the pairs, among things to choose from, that a request could not tell apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from deskhand.core.errors import ModelError, shortened
from deskhand.core.words import words
from deskhand.llm.embedders import Embedder
from deskhand.llm.vectors import Vectors, unit_rows

ALIKE_FROM = 0.8
"""The cosine between the centres of two choices' texts, with the embedded MiniLM."""
MOST_EXAMPLES_A_CHOICE = 10
MOST_EXAMPLES_IN_ALL = 750


@dataclass(frozen=True)
class Choice:
    name: str
    description: str
    examples: Sequence[str]
    """Those written for it."""
    borrowed: Sequence[str] = ()
    """Those of its tools. Two choices may well have a tool in common."""


@dataclass(frozen=True)
class Clash:
    earlier: int
    later: int
    key: str
    """The key of the later choice that is at fault."""
    cause: str


class Likeness:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder: Embedder | None = embedder

    def clashes(self, choices: Sequence[Choice]) -> list[Clash]:
        """The worst first, and for each choice at most one with an earlier choice."""
        found: dict[int, Clash] = {}
        for clash in (*_in_wording(choices), *self._in_meaning(choices)):
            found.setdefault(clash.later, clash)
        return list(found.values())

    def _in_meaning(self, choices: Sequence[Choice]) -> Iterator[Clash]:
        texts = {place: own for place, own in enumerate(_texts(choices)) if own}
        if len(texts) < 2 or (centres := self._centres(list(texts.values()))) is None:
            return
        places, scores = list(texts), np.tril(centres @ centres.T, -1)
        for row in np.argsort(-scores.max(axis=1), kind="stable"):
            if scores[row].max() >= ALIKE_FROM:
                nearest = places[scores[row].argmax()]
                yield Clash(nearest, places[row], "description", "mean nearly the same")

    def _centres(self, groups: Sequence[Sequence[str]]) -> Vectors | None:
        if self._embedder is None:
            return None
        try:
            vectors = self._embedder.embed([text for group in groups for text in group])
        except (ModelError, OSError):
            self._embedder = None  # Each further try could wait for the network again.
            return None
        ends = np.cumsum([len(group) for group in groups])
        return unit_rows([each.mean(axis=0) for each in np.split(vectors, ends[:-1])])


def _in_wording(choices: Sequence[Choice]) -> Iterator[Clash]:
    first: dict[tuple[str, ...], int] = {}
    for place, choice in enumerate(choices):
        said = [("description", choice.description, "have the same description")]
        said += [("examples", e, f"share the example {shortened(e)}") for e in choice.examples]
        for key, text, cause in said:
            if words(text) and (earlier := first.setdefault((key, *words(text)), place)) != place:
                yield Clash(earlier, place, key, cause)


def _texts(choices: Sequence[Choice]) -> Iterator[list[str]]:
    holders: dict[str, set[str]] = {}
    for choice in choices:
        for ask in choice.borrowed:
            holders.setdefault(ask, set()).add(choice.name)
    most = min(MOST_EXAMPLES_A_CHOICE, max(MOST_EXAMPLES_IN_ALL // max(len(choices), 1), 1))
    for choice in choices:
        alone = [ask for ask in choice.borrowed if len(holders[ask]) == 1]
        examples = list(dict.fromkeys([*choice.examples, *alone]))[:most]
        yield [text for text in (choice.description, *examples) if text.strip()]
