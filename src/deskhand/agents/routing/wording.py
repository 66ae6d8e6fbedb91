"""How far a text uses the same words and word pairs as others, by TF-IDF."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from deskhand.agents.routing.similarity import Numbers
from deskhand.core.words import stem, words


class Wording:
    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._uses = Counter(term for text in texts for term in _terms(text))
        found = defaultdict(list)
        for place, text in enumerate(texts):
            for term, weight in self._weights(text).items():
                found[term].append((place, weight))
        self._index = {
            term: (np.array([place for place, _ in each]), np.array([weight for _, weight in each]))
            for term, each in found.items()
        }

    def overlap(self, text: str) -> Numbers:
        """From 0 to 1 for each of the texts."""
        cosines = np.zeros(self._size)
        for term, weight in self._weights(text).items():
            if term in self._index:
                places, weights = self._index[term]
                cosines[places] += weight * weights
        return cosines

    def _weights(self, text: str) -> dict[str, float]:
        rarity = {t: 1 + math.log((self._size + 1) / (self._uses[t] + 1)) for t in _terms(text)}
        length = math.hypot(*rarity.values())
        return {term: weight / length for term, weight in rarity.items()}


def _terms(text: str) -> list[str]:
    stems = [stem(word) for word in words(text)]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(stems))]))
