"""The two stages of a search: vectors find candidates, and their words decide the order.

A stored vector has three parts: a model's meaning, the letters, and the initials. Nothing is
learned from a whole table, which has rows that the caller may not see.
"""

from collections.abc import Sequence

import numpy as np

from deskhand.llm.embedders import Embedder
from deskhand.llm.vectors import Vectors, unit_rows
from deskhand.search.ranking import spelling
from deskhand.search.ranking.letters import is_latin, plain
from deskhand.search.ranking.overlap import Overlap, overlaps
from deskhand.search.ranking.words import Name, folded

__all__ = ["CANDIDATES", "VERSION", "folded", "query_vector", "scores", "stored_vectors"]

VERSION = 3
"""Changes whenever the stored vector of a text would, or its folded form."""
CANDIDATES = 48
"""How many records the first stage fetches."""

# What each part counts for in the first stage. Initials count only for a text like an acronym.
_MEANING, _LETTERS, _INITIALS = 0.5, 0.5, 0.6
_PART_LENGTH = 3**-0.5

# The shares of a final score.
_FOR_MEANING, _FOR_TYPED_WORDS, _FOR_STORED_WORDS, _FOR_ORDER = 0.4, 0.35, 0.21, 0.04
_WITH_ANOTHER_NUMBER = 0.85


def stored_vectors(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """One row of length 1 for each text."""
    names = [Name.of(text) for text in texts]
    meanings = embedder.embed([plain(text) for text in texts])
    parts = [meanings, spelling.letter_vectors(names), spelling.initials_vectors(names)]
    return unit_rows(np.hstack(parts))


def query_vector(embedder: Embedder, text: str) -> Vectors:
    """Its dot product with a stored vector is the similarity of the first stage.

    Its length is not 1, so a cosine will not do.
    """
    (meaning,) = embedder.embed([plain(text)])
    parts = [_MEANING * meaning, _wanted_spelling(Name.of(text))]
    return np.asarray(np.concatenate(parts) / _PART_LENGTH, dtype=np.float32)


def scores(
    text: str, candidate_texts: Sequence[str], similarities: Sequence[float] | Vectors
) -> list[float]:
    """From 0 to 1 for each candidate, in the order given."""
    if not candidate_texts:
        return []
    typed, names = Name.of(text), [Name.of(each) for each in candidate_texts]
    # Taking the spelling back out of a similarity leaves the meaning, with no vector read again.
    spelled = np.hstack([spelling.letter_vectors(names), spelling.initials_vectors(names)])
    meanings = (np.asarray(similarities) - spelled @ _wanted_spelling(typed)) / _MEANING
    # To a model that cannot read a script, or finds no words, all such texts mean the same.
    is_foreign = not (typed.words and is_latin(text))
    return [
        _score(meaning, overlap, is_foreign and not (name.words and is_latin(stored)))
        for meaning, overlap, name, stored in zip(
            meanings.clip(0, 1).tolist(),
            overlaps(typed, names),
            names,
            candidate_texts,
            strict=True,
        )
    ]


def _wanted_spelling(name: Name) -> Vectors:
    (initials,) = spelling.initials_vectors([name]) * spelling.may_be_an_acronym(name)
    return np.concatenate([_LETTERS * spelling.wanted_letters(name), _INITIALS * initials])


def _score(meaning: float, overlap: Overlap, doubts_meaning: bool) -> float:
    if doubts_meaning:
        meaning *= (1 + overlap.typed) / 2
    score = (
        _FOR_MEANING * meaning
        + (_FOR_TYPED_WORDS + _FOR_ORDER * overlap.in_order) * overlap.typed
        + _FOR_STORED_WORDS * overlap.stored
    )
    return min(1.0, score * (_WITH_ANOTHER_NUMBER if overlap.numbers_differ else 1))
