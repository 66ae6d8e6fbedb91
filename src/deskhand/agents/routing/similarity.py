"""Compares vectors on one scale, whichever model made them."""

import numpy as np
from numpy.typing import NDArray

from deskhand.llm.vectors import Vectors

Numbers = NDArray[np.float64]

UNRELATED_SENTENCES = (
    "The glacier retreated up the valley",
    "Who painted this ceiling?",
    "Tighten the bolts on the left hinge",
    "Why do moths circle a candle?",
    "Our choir needs another tenor",
    "Prove that the two triangles are congruent",
    "The senate debated the treaty",
    "Is this wool or linen?",
)
UNRELATED_WORDS = tuple(
    "glacier painted hinge moths tenor congruent treaty linen seldom borrow narrow elbow".split()
)

_HIGHEST_FLOOR = 0.99


class Scale:
    """1 for the same text, and about 0 for unrelated ones, whose cosine is 0.7 in some models."""

    def __init__(self, unrelated: Vectors) -> None:
        cosines = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)]
        self._floor = min(float(cosines.mean()), _HIGHEST_FLOOR)

    def between(self, some: Vectors, others: Vectors) -> Numbers:
        return ((some @ others.T).astype(np.float64) - self._floor) / (1 - self._floor)
