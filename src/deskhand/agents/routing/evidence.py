"""Measures, in several ways, how well a message fits each scenario's texts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from deskhand.agents.routing.similarity import UNRELATED_SENTENCES, UNRELATED_WORDS, Numbers, Scale
from deskhand.agents.routing.wording import Wording
from deskhand.core.words import FILLER, stems, words
from deskhand.llm.embedders import Embedder
from deskhand.llm.vectors import Vectors

_MAX_WORDS = 100
_WORDING_SHARE = 0.2
_KERNEL_SHARPNESS = 2.0
_KERNEL_RIDGE = 0.1
_LINEAR_RIDGE = 0.5
_FILLER_WEIGHT = 0.3
_DIGIT = re.compile(r"\d")

Embedded = Mapping[str, Vectors]


class Evidence:
    """Each group is one scenario's texts, and none is empty."""

    def __init__(self, embedder: Embedder, groups: Sequence[Sequence[str]]) -> None:
        self._embedder = embedder
        texts = [text for group in groups for text in group]
        vectors = self._embedded(texts, [*UNRELATED_SENTENCES, *UNRELATED_WORDS])
        self._sentences = _Sentences(groups, vectors)
        self._words = _Words(groups, vectors)
        self._known = stems(" ".join(texts))
        self._knows_numbers = any(map(_DIGIT.search, texts))

    def of(self, messages: Sequence[str]) -> Iterator[Numbers]:
        """For each message, a row for each scenario and a column for each measure."""
        readings = [dict.fromkeys([message, self._plain(message)]) for message in messages]
        vectors = self._embedded([text for each in readings for text in each])
        for each in readings:
            yield np.mean([self._measures(text, vectors) for text in each], axis=0)

    def _measures(self, text: str, vectors: Embedded) -> Numbers:
        return np.column_stack(self._sentences.fit(text, vectors) + self._words.fit(text, vectors))

    def _plain(self, message: str) -> str:
        """Without names and numbers that the examples lack, which can outweigh the request."""
        parts = message.split()
        kept = [part for part in parts[1:] if not self._is_particular(part)]
        return " ".join(parts[:1] + kept)

    def _is_particular(self, part: str) -> bool:
        if _DIGIT.search(part):
            return not self._knows_numbers
        return part[0].isupper() and not stems(part) <= self._known

    def _embedded(self, texts: Sequence[str], more: Sequence[str] = ()) -> Embedded:
        """The texts and each of their words, in one call, since a hosted model's calls are slow."""
        all_words = (word for text in texts for word in _words_of(text))
        distinct = list(dict.fromkeys([*texts, *all_words, *more]))
        return dict(zip(distinct, self._embedder.embed(distinct), strict=True))


class _Sentences:
    """Compares a message as a whole."""

    def __init__(self, groups: Sequence[Sequence[str]], vectors: Embedded) -> None:
        texts = [text for group in groups for text in group]
        self._scale = Scale(_rows(vectors, UNRELATED_SENTENCES))
        self._vectors = _rows(vectors, texts)
        self._wording = Wording(texts)
        self._sizes = np.array([len(group) for group in groups])
        self._starts = self._sizes.cumsum() - self._sizes
        members = np.repeat(np.eye(len(groups)), self._sizes, axis=0)
        alike = self._scale.between(self._vectors, self._vectors)
        overlaps = np.array([self._wording.overlap(text) for text in texts])
        self._centres = np.concatenate([_centre(alike[np.ix_(m, m)]) for m in members.T > 0])
        self._linear = _ridge(alike, members, _LINEAR_RIDGE)
        self._curved = _ridge(_kernel(alike, overlaps), members, _KERNEL_RIDGE)

    def fit(self, message: str, vectors: Embedded) -> list[Numbers]:
        alike = self._scale.between(vectors[message], self._vectors)
        curved = _kernel(alike, self._wording.overlap(message)) @ self._curved
        centre = np.add.reduceat(alike * self._centres, self._starts)
        mean = np.add.reduceat(alike, self._starts) / self._sizes
        return [centre, mean, curved, alike @ self._linear]


class _Words:
    """Finds, for each word of a message, the nearest word that each scenario uses."""

    def __init__(self, groups: Sequence[Sequence[str]], vectors: Embedded) -> None:
        used = [_words_of(*group) for group in groups]
        everyone = [word for each in used for word in each]
        self._scale = Scale(_rows(vectors, UNRELATED_WORDS))
        self._users = Counter(everyone)
        self._vectors = _rows(vectors, self._users)
        places = {word: place for place, word in enumerate(self._users)}
        self._places = np.array([places[word] for word in everyone])
        self._starts = np.cumsum([0, *map(len, used[:-1])])

    def fit(self, message: str, vectors: Embedded) -> list[Numbers]:
        said = _words_of(message)
        own = _rows(vectors, said)
        alike = self._scale.between(own, self._vectors)
        nearest = np.maximum.reduceat(alike[:, self._places], self._starts, axis=1)
        rarity = np.array([self._rarity(word) for word in said])
        salience = rarity * np.maximum(own @ vectors[message], 0.01) ** 2
        return [rarity @ nearest / rarity.sum(), salience @ nearest / salience.sum()]

    def _rarity(self, word: str) -> float:
        scenarios = len(self._starts)
        # With few scenarios, a word that they all use still tells them from other subjects.
        rarity = math.log((scenarios + 1) / (self._users[word] + 1)) + 0.1 + 2 / scenarios
        return rarity * (_FILLER_WEIGHT if word in FILLER else 1)


def _words_of(*texts: str) -> list[str]:
    """Each word once. A text without words stands for itself."""
    return list(dict.fromkeys(w for text in texts for w in words(text)[:_MAX_WORDS] or [text]))


def _rows(vectors: Embedded, texts: Iterable[str]) -> Vectors:
    return np.array([vectors[text] for text in texts])


def _kernel(alike: Numbers, overlap: Numbers) -> Numbers:
    blend = (1 - _WORDING_SHARE) * alike + _WORDING_SHARE * overlap
    return np.exp(_KERNEL_SHARPNESS * (blend - 1))


def _ridge(kernel: Numbers, wanted: Numbers, ridge: float) -> Numbers:
    return np.asarray(np.linalg.solve(kernel + ridge * np.eye(len(kernel)), wanted))


def _centre(alike: Numbers) -> Numbers:
    """Each text's share in a centre of length 1, where near copies count about once."""
    shares = _ridge(alike, np.ones(len(alike)), _LINEAR_RIDGE)
    return shares / math.sqrt(max(float(shares @ alike @ shares), 1e-9))
