"""How likely it is that one word was written for another, from 0 to 1."""

import re
from collections import defaultdict

import numpy as np

from deskhand.search.ranking.letters import as_heard
from deskhand.search.ranking.nicknames import fellow_forms, other_forms

_SOUNDS_THE_SAME = 0.93
_NICKNAME = 0.9
_FELLOW_NICKNAME = 0.7
_INITIAL = 0.7
_CLIPPED = 0.6
_CONTRACTED = 0.65
_INSIDE = 0.55
_SAME_STEM = 0.6
_FOR_LENGTH = 0.3
"""Added for a part of a word, by the share of the word that it is."""
_MOST_EDITS = 0.5
"""The share of their letters in which two words differ when they have no likeness left."""
_WEAKEST = 0.2

# Mfg for manufacturing, and Gussie for Gustav.
_CONSONANTS = re.compile(r"[^aeiou]{1,4}")
_DIMINUTIVE = re.compile(r"(.{2,}?([^aeiouy]))\2?(?:ie|ey|[aeioy])")
_FIRST_UNSPACED_LETTER = "\u0e00"

Alike = dict[str, list[tuple[float, int]]]
"""For a stored word, its likeness to typed words, each with that word's place."""


def alike(typed: list[str], stored: list[str]) -> Alike:
    found: Alike = defaultdict(list)
    for place, (word, row) in enumerate(zip(typed, _by_spelling(typed, stored), strict=True)):
        familiar = {
            **dict.fromkeys(fellow_forms(word), _FELLOW_NICKNAME),
            **dict.fromkeys(other_forms(word), _NICKNAME),
        }
        rule = _of_numbers if word[0].isdigit() else _of_words
        for other, spelled in zip(stored, row.tolist(), strict=True):
            likeness = 1.0 if word == other else rule(word, other, spelled)
            if likeness >= _WEAKEST or other in familiar:
                found[other].append((max(likeness, familiar.get(other, 0)), place))
    return found


def _by_spelling(typed: list[str], stored: list[str]) -> np.ndarray:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    def compared(ones: list[str], others: list[str]) -> np.ndarray:
        edited = cdist(ones, others, scorer=OSA.normalized_distance)
        return np.asarray(1 - (edited / _MOST_EDITS) ** 1.5)

    heard = [as_heard(" ".join(words)).split() for words in (typed, stored)]
    return np.asarray(np.maximum(compared(typed, stored), _SOUNDS_THE_SAME * compared(*heard)))


def _of_numbers(number: str, other: str, spelled: float) -> float:
    """A number with another digit is another number."""
    return _SOUNDS_THE_SAME if number.lstrip("0") == other.lstrip("0") else 0.0


def _of_words(word: str, other: str, spelled: float) -> float:
    short, long = (word, other) if len(word) < len(other) else (other, word)
    if short[0] == long[0]:
        spelled = max(spelled, _as_shortened(short, long))
    if short in long and _can_stand_inside(short, long):
        spelled = max(spelled, _INSIDE + _FOR_LENGTH * len(short) / len(long))
    return spelled


def _as_shortened(short: str, long: str) -> float:
    if len(short) == 1:
        return _INITIAL
    if long.startswith(short):
        return _CLIPPED + _FOR_LENGTH * len(short) / len(long)
    rest = iter(long)
    if _CONSONANTS.fullmatch(short, 1) and all(letter in rest for letter in short):
        return _CONTRACTED
    return _SAME_STEM if _is_diminutive(short, long) or _is_diminutive(long, short) else 0.0


def _is_diminutive(word: str, of: str) -> bool:
    stem = _DIMINUTIVE.fullmatch(word)
    return bool(stem and of.startswith(stem[1]))


def _can_stand_inside(short: str, long: str) -> bool:
    is_unspaced = short[0] >= _FIRST_UNSPACED_LETTER
    return is_unspaced or len(short) >= 4 or (len(short) == 3 and long.endswith(short))
