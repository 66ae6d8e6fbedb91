"""Finds the passages that fit some words, by meaning and by the words themselves."""

from collections.abc import Collection

import numpy as np

from deskhand.core.values import Json
from deskhand.search.documents.shelf import Shelf
from deskhand.search.documents.terms import with_meaning, word_scores

_CANDIDATES = 100


def best_passages(shelf: Shelf, text: str, limit: int, files: Collection[str]) -> list[Json]:
    """The best first. Only these files count, also for how rare a word is."""
    candidates = [row for row in shelf.index.searchable() if row[0] in files]
    if not candidates:
        return []
    keys = [key for _, _, key, _ in candidates]
    by_words = word_scores(text, [terms for *_, terms in candidates])
    vector, vectors = shelf.embedder.embed([text])[0], shelf.vectors()
    near = dict(vectors.nearest(vector, _CANDIDATES, among=set(keys)))
    if worded := {keys[each] for each in np.argsort(-by_words)[:_CANDIDATES]} - near.keys():
        near.update(vectors.nearest(vector, len(worded), among=worded))
    scores = with_meaning(by_words, [near.get(key, 0) for key in keys])
    rows = []
    for place in np.argsort(-scores, kind="stable")[:limit]:
        file, position, key, _ = candidates[place]
        if passage := shelf.index.passage(file, position, key):
            where = {"file": file, "page": passage.page, "section": passage.section}
            rows.append(where | {"passage": passage.text, "score": round(float(scores[place]), 3)})
    return rows
