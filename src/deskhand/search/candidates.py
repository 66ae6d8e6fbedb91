"""The records nearest to a vector, among those that one caller may see."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.data.session import Row
from deskhand.search.record_text import stored_key
from deskhand.search.records import Records
from deskhand.search.vectors.matrix import Nearest, Vector
from deskhand.search.vectors.store import Collection

FIRST_LOOK, LAST_LOOK = 5, 40
"""How far down the nearest to look, as multiples of the number wanted."""

Candidate = tuple[Row, float]
"""A live row, and the similarity of the vector that is stored under its key."""


@dataclass(frozen=True)
class Candidates:
    records: Records
    collection: Collection
    indexed: Sequence[str]
    """The fields that the vectors were made from. A row that hides one of them is passed over."""
    fields: Sequence[str]
    """The fields to read."""

    def nearest(self, vector: Vector, wanted: int) -> list[Candidate]:
        """Under most rules enough of the nearest pass. Under a narrow one they do not, and then
        the permitted keys are few enough to list. Both ways give the same records."""
        first, last = wanted * FIRST_LOOK, wanted * LAST_LOOK
        nearest = self.collection.nearest(vector, last)
        found, looked = self._permitted(nearest[:first]), first
        if len(found) < wanted and (len(found) * last >= wanted * first or len(nearest) < last):
            found, looked = found + self._permitted(nearest[first:]), last
        if len(found) >= wanted or len(nearest) < looked:
            return found[:wanted]
        keys = [stored_key(row[0]) for row in self.records.read([], showing=self.indexed)]
        return self._permitted(self.collection.nearest(vector, wanted, keys))

    def with_digests(self, least: str, greatest: str, most: int) -> list[Row]:
        if not (keys := self.collection.keys_between(least, greatest)):
            return []
        records, order = self.records, self.records.sorted_by(self.records.key.name)
        return records.read(
            self.fields, records.among(keys), showing=self.indexed, order=order, most=most
        )

    def _permitted(self, nearest: Nearest) -> list[Candidate]:
        if not nearest:
            return []
        test = self.records.among(key for key, _ in nearest)
        rows = self.records.read(self.fields, test, showing=self.indexed)
        by_key = {stored_key(row[0]): row for row in rows}
        return [(by_key[key], similarity) for key, similarity in nearest if key in by_key]
