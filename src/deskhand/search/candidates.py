"""The records nearest to a vector, among those that one caller may see."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.context import Services
from deskhand.data.session import Row
from deskhand.search.record_text import stored_key
from deskhand.search.records import Records
from deskhand.search.vectors.matrix import Nearest, Vector
from deskhand.search.vectors.store import Collection

_FIRST_LOOK, _LAST_LOOK = 6, 60
"""How far down the nearest to look, as multiples of the number wanted."""
_FEW_KEYS = 3_000

Candidate = tuple[Row, float]
"""A live row, and the similarity of the vector that is stored under its key."""


@dataclass
class Reach:
    """What one user's last search showed of their rules. It saves time, and changes no result."""

    is_narrow: bool = False


class Reaches(defaultdict[tuple[str, ...], Reach]):
    """By user, search and the fields of the index."""

    @classmethod
    def for_services(cls, services: Services) -> "Reaches":
        return cls(Reach)


@dataclass(frozen=True)
class Candidates:
    records: Records
    collection: Collection
    indexed: Sequence[str]
    """The fields that the vectors were made from. A row that hides one of them is passed over."""
    fields: Sequence[str]
    """The fields to read."""
    reach: Reach

    def nearest(self, vector: Vector, wanted: int) -> list[Candidate]:
        """Under most rules enough of the nearest pass. Under a narrow one they do not, and then
        the permitted keys are few enough to list. Both ways give the same records."""
        if not self.reach.is_narrow and (found := self._of_the_nearest(vector, wanted)) is not None:
            return found
        keys = [stored_key(row[0]) for row in self.records.read([], showing=self.indexed)]
        self.reach.is_narrow = len(keys) <= _FEW_KEYS
        return self._permitted(self.collection.nearest(vector, wanted, keys))

    def with_digests(self, least: str, greatest: str, most: int) -> list[Row]:
        if not (keys := self.collection.keys_between(least, greatest)):
            return []
        records, order = self.records, self.records.sorted_by(self.records.key.name)
        return records.read(
            self.fields, records.among(keys), showing=self.indexed, order=order, most=most
        )

    def _of_the_nearest(self, vector: Vector, wanted: int) -> list[Candidate] | None:
        first, last = wanted * _FIRST_LOOK, wanted * _LAST_LOOK
        nearest = self.collection.nearest(vector, last)
        found, looked = self._permitted(nearest[:first]), first
        # Only as far as it should take, to judge by the share that has passed.
        while 0 < len(found) < wanted and looked < min(last, len(nearest)):
            further = min(last, 3 * looked * wanted // (2 * len(found)))
            found, looked = found + self._permitted(nearest[looked:further]), further
        return found[:wanted] if len(found) >= wanted or len(nearest) < looked else None

    def _permitted(self, nearest: Nearest) -> list[Candidate]:
        if not nearest:
            return []
        test = self.records.among(key for key, _ in nearest)
        rows = self.records.read(self.fields, test, showing=self.indexed)
        by_key = {stored_key(row[0]): row for row in rows}
        return [(by_key[key], similarity) for key, similarity in nearest if key in by_key]
