"""Compares a question with passages by their words, which finds what meaning misses: codes,
names and rare terms."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deskhand.core.words import FILLER, folded, stem, words

_CODE = re.compile(r"\b[^\W_]+(?:[-_/.,][^\W_]+)+|\b[^\W_]*\d[^\W_]*")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_VERB_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=([bglmnprt]))\1)?(?:ing|ed)$")
# Scripts without spaces are compared by pairs of characters.
_UNSPACED_PAIR = re.compile("(?=([\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{2}))")
_SATURATION, _LENGTH_WEIGHT = 0.6, 0.4


def terms(text: str) -> list[str]:
    """A code counts whole and in its parts, so `RT-20`, `RT 20` and `rt20` find each other."""
    found = [_root(word) for word in words(text) if word not in FILLER]
    for code in _CODE.findall(folded(text)):
        if len(parts := _LETTERS_OR_DIGITS.findall(code)) > 1:
            found += parts if code.isalnum() else ["".join(parts)]
    return found + _UNSPACED_PAIR.findall(text)


def stored_terms(text: str) -> str:
    """Each term between spaces of its own, so that it can be counted without splitting."""
    return "".join(f" {term} " for term in terms(text))


def word_scores(question: str, stored: Sequence[str]) -> NDArray[np.float64]:
    """BM25, scaled so that a passage of usual length with each of the words once gets 1."""
    lengths = np.array([each.count(" ") for each in stored], dtype=float)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / (lengths.mean() or 1))
    scores, most = np.zeros(len(stored)), 0.0
    for term in dict.fromkeys(f" {term} " for term in terms(question)):
        counts = np.array([each.count(term) for each in stored])
        holders = int(np.count_nonzero(counts))
        rarity = math.log(1 + (len(stored) - holders + 0.5) / (max(holders, 1) + 0.5))
        scores += rarity * counts * (1 + _SATURATION) / (counts + damping)
        most += rarity
    return np.minimum(scores / (most or 1), 1)


def with_meaning(by_words: NDArray[np.float64], similarities: ArrayLike) -> NDArray[np.float64]:
    """A passage's score, from 0 to 1. Its words and its meaning count alike."""
    return np.asarray((np.clip(similarities, 0, 1) + by_words) / 2)


def _root(word: str) -> str:
    return _VERB_ENDING.sub("", stem(word))
