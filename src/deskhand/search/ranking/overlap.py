"""Pairs the words of a typed name with those of each candidate, and measures what is left over."""

import math
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deskhand.search.ranking.likeness import Alike, alike
from deskhand.search.ranking.words import Name

_RUN_TOGETHER = 0.97
_ACRONYM = 0.8
_TWO_INITIALS = 0.6
_NEXT_WORD_WEIGHT = 0.85
"""A record's name comes first, and people leave out what follows it."""

Pairing = tuple[float, Sequence[int], Sequence[int]]
"""A likeness, and the places of the typed and the stored words that have it."""


@dataclass(frozen=True)
class Overlap:
    typed: float
    """The share of the typed name that the candidate accounts for."""
    stored: float
    """The share of the candidate that was typed."""
    in_order: bool
    numbers_differ: bool


def overlaps(typed: Name, candidates: Sequence[Name]) -> list[Overlap]:
    """A word that many of the candidates have tells less about which is meant."""
    holders = Counter(word for name in candidates for word in set(name.words))
    likenesses = alike(typed.words, list(holders))
    paired = [_paired(typed, name, likenesses) for name in candidates]

    def rarity(holders: float) -> float:
        return math.log(1 + (len(candidates) + 1) / (max(holders, 1) + 1))

    typed_weights = [
        weight * rarity(sum(of_typed[place] ** 2 for of_typed, _, _ in paired))
        for place, weight in enumerate(typed.weights)
    ]
    rarities = {word: rarity(count) for word, count in holders.items()}
    return [
        Overlap(
            _share(of_typed, typed_weights),
            _share(of_stored, _stored_weights(name, rarities)),
            in_order,
            _has_a_spare_number(typed, of_typed) and _has_a_spare_number(name, of_stored),
        )
        for name, (of_typed, of_stored, in_order) in zip(candidates, paired, strict=True)
    ]


def _stored_weights(name: Name, rarities: dict[str, float]) -> list[float]:
    return [
        name.weights[place] * rarities[word] * _NEXT_WORD_WEIGHT**place
        for place, word in enumerate(name.words)
    ]


def _paired(typed: Name, stored: Name, likenesses: Alike) -> tuple[list[float], list[float], bool]:
    """How well each word on either side is matched. The best pairs go first, and no word twice."""
    pairings: list[Pairing] = [
        (likeness, (typed_place,), (place,))
        for place, word in enumerate(stored.words)
        for likeness, typed_place in likenesses.get(word, ())
    ]
    pairings += _runs(typed, stored)
    pairings += [(likeness, many, one) for likeness, one, many in _runs(stored, typed)]
    of_typed, of_stored, order = [0.0] * len(typed.words), [0.0] * len(stored.words), []
    for likeness, ours, theirs in sorted(pairings, key=lambda pairing: -pairing[0]):
        if not any([of_typed[p] for p in ours] + [of_stored[p] for p in theirs]):
            for place in ours:
                of_typed[place] = likeness
            for place in theirs:
                of_stored[place] = likeness
            order.append((ours[0], theirs[0]))
    return of_typed, of_stored, sorted(order) == sorted(order, key=lambda pair: pair[1])


def _runs(one: Name, other: Name) -> Iterator[Pairing]:
    """Words of one name that stand for several of the other: run together, or as an acronym."""
    joined, places, initials = "".join(other.words), other.main_places, other.initials
    for place, word in enumerate(one.words):
        if len(word) < 2 or word in other.words:
            continue
        if word in joined and (run := _run_that_spells(word, other.words)):
            yield _RUN_TOGETHER, (place,), run
        elif (start := initials.find(word)) >= 0 and word.isalpha():
            likeness = _ACRONYM if len(word) > 2 else _TWO_INITIALS
            yield likeness, (place,), places[start : start + len(word)]


def _run_that_spells(word: str, words: list[str]) -> range | None:
    for start in range(len(words)):
        rest, end = word, start
        while end < len(words) and rest.startswith(words[end]):
            rest, end = rest.removeprefix(words[end]), end + 1
        if not rest:
            return range(start, end)
    return None


def _share(matched: list[float], weights: list[float]) -> float:
    return sum(map(operator.mul, matched, weights)) / (sum(weights) or 1)


def _has_a_spare_number(name: Name, matched: list[float]) -> bool:
    return any(
        word[0].isdigit() and not each for word, each in zip(name.words, matched, strict=True)
    )
