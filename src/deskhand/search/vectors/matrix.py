"""The vectors of one collection, in memory."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Nearest = list[tuple[str, float]]

BLOCK_ROWS = 32_768
"""Vectors are kept in blocks, so that growing never copies them, nor needs room for two copies."""


class Matrix:
    def __init__(self) -> None:
        self._blocks: list[Vector] = []
        self._keys: list[str] = []
        self._places: dict[str, int] = {}

    def put(self, key: str, vector: Vector) -> None:
        place = self._places.setdefault(key, len(self._keys))
        if place == len(self._keys):
            self._keys.append(key)
        if place == len(self._blocks) * BLOCK_ROWS:
            # The system gives an empty array memory only as it is filled.
            self._blocks.append(np.empty((BLOCK_ROWS, len(vector)), dtype=np.float32))
        self._row(place)[:] = vector

    def remove(self, key: str) -> None:
        """The last vector moves into the gap."""
        if (place := self._places.pop(key, None)) is None:
            return
        last = self._keys.pop()
        if last != key:
            self._row(place)[:] = self._row(len(self._keys))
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

    def _row(self, place: int) -> Vector:
        row: Vector = self._blocks[place // BLOCK_ROWS][place % BLOCK_ROWS]
        return row

    def _all_products(self, vector: Vector) -> Vector:
        products = np.empty(len(self._keys), dtype=np.float32)
        for start, block in zip(range(0, len(products), BLOCK_ROWS), self._blocks, strict=False):
            products[start : start + BLOCK_ROWS] = block[: len(products) - start] @ vector
        return products

    def _products_at(self, places: NDArray[np.int64], vector: Vector) -> Vector:
        products = np.empty(len(places), dtype=np.float32)
        for number, block in enumerate(self._blocks):
            within = places // BLOCK_ROWS == number
            products[within] = block[places[within] % BLOCK_ROWS] @ vector
        return products
