"""The vectors of one collection, in memory."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Nearest = list[tuple[str, float]]

BLOCK_SIZE = 32_000
"""Vectors are kept in blocks, so that growing never needs room for two copies of them all."""
_LEAST_ROOM = 250
_PICKING_COSTS = 60
"""Picking one vector out of a block takes as long as multiplying so many in place."""


class Matrix:
    """Each vector is a column. A product then reads memory in long runs, and skips the rows where
    the query is zero, as most of a name's spelling is."""

    def __init__(self) -> None:
        self._blocks: list[Vector] = []
        self._keys: list[str] = []
        self._places: dict[str, int] = {}

    def put(self, keys: Sequence[str], vectors: Vector) -> None:
        """`vectors` has a row for each key."""
        for key in keys:
            if self._places.setdefault(key, len(self._keys)) == len(self._keys):
                self._keys.append(key)
        self._make_room(vectors.shape[1])
        numbers, columns = np.divmod([self._places[key] for key in keys], BLOCK_SIZE)
        for number in np.unique(numbers):
            within = numbers == number
            self._blocks[number][:, columns[within]] = vectors[within].T

    def remove(self, key: str) -> None:
        """The last vector moves into the gap."""
        if (place := self._places.pop(key, None)) is None:
            return
        last = self._keys.pop()
        if last != key:
            self._column(place)[:] = self._column(len(self._keys))
            self._keys[place], self._places[last] = last, place

    def nearest(self, vector: Vector, limit: int, among: Iterable[str] | None) -> Nearest:
        if among is None:
            places, products = np.arange(len(self._keys)), self._all_products(vector)
        else:
            known = {self._places[key] for key in among if key in self._places}
            places = np.array(sorted(known), dtype=np.int64)
            products = self._products_at(places, vector)
        best = np.arange(len(places))
        if limit < len(places):
            best = np.argpartition(-products, limit)[:limit]
        best = best[np.argsort(-products[best], kind="stable")]
        found = zip(places[best].tolist(), products[best].tolist(), strict=True)
        return [(self._keys[place], product) for place, product in found]

    def _make_room(self, width: int) -> None:
        for number, start in enumerate(range(0, len(self._keys), BLOCK_SIZE)):
            if number == len(self._blocks):
                self._blocks.append(np.empty((width, 0), dtype=np.float32))
            old, needed = self._blocks[number], min(len(self._keys) - start, BLOCK_SIZE)
            if old.shape[1] < needed:
                room = min(max(2 * needed, _LEAST_ROOM), BLOCK_SIZE)
                self._blocks[number] = np.empty((width, room), dtype=np.float32)
                self._blocks[number][:, : old.shape[1]] = old

    def _column(self, place: int) -> Vector:
        return self._blocks[place // BLOCK_SIZE][:, place % BLOCK_SIZE]

    def _all_products(self, vector: Vector) -> Vector:
        dense = int(next(iter(np.flatnonzero(vector == 0)), len(vector)))
        scattered = dense + np.flatnonzero(vector[dense:])
        if len(scattered) * 2 > len(vector) - dense:
            dense, scattered = len(vector), scattered[:0]
        products = np.empty(len(self._keys), dtype=np.float32)
        for start, block in zip(range(0, len(products), BLOCK_SIZE), self._blocks, strict=False):
            part = products[start : start + BLOCK_SIZE]
            part[:] = vector[:dense] @ block[:dense, : len(part)]
            for row in scattered.tolist():
                part += vector[row] * block[row, : len(part)]
        return products

    def _products_at(self, places: NDArray[np.int64], vector: Vector) -> Vector:
        if len(places) * _PICKING_COSTS > len(self._keys):
            return self._all_products(vector)[places]
        products, used = np.empty(len(places), dtype=np.float32), np.flatnonzero(vector)
        numbers, columns = np.divmod(places, BLOCK_SIZE)
        for number in np.unique(numbers):
            within = numbers == number
            products[within] = vector[used] @ self._blocks[number][np.ix_(used, columns[within])]
        return products
