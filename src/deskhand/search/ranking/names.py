"""The two stages of a search: vectors find candidates, and their words decide the order."""

import zlib
from collections.abc import Sequence

import numpy as np

from deskhand.llm.embedders import Embedder
from deskhand.llm.vectors import Vectors, unit_rows
from deskhand.search.ranking.words import words_of

VERSION = 1
"""Changes whenever the stored vector of a text would."""
CANDIDATES = 50
"""How many records the first stage fetches."""
WORTH_OFFERING = 0.35
"""A candidate with a lower score has too little in common with the text to be a choice."""


def stored_vectors(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    spelling = np.zeros((len(texts), 256), dtype=np.float32)
    for row, text in enumerate(texts):
        padded = f" {' '.join(words_of(text))} "
        for start in range(len(padded) - 2):
            hashed = zlib.crc32(padded[start : start + 3].encode())
            spelling[row, hashed % 256] += 1 if hashed & 256 else -1
    return unit_rows(np.hstack([embedder.embed(texts), unit_rows(spelling)]))


def query_vector(embedder: Embedder, text: str) -> Vectors:
    """Its dot product with a stored vector is the similarity of the first stage."""
    return stored_vectors(embedder, [text]).ravel()


def scores(
    text: str, candidate_texts: Sequence[str], similarities: Sequence[float] | Vectors
) -> list[float]:
    """From 0 to 1 for each candidate, in the order given."""
    return [min(1.0, max(0.0, float(each))) for each in similarities]


def folded(text: str) -> str:
    """Without case, accents, spacing and punctuation, for exact comparison."""
    return "".join(words_of(text))
