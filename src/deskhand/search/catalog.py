"""The indexes that exist. An embedding has one for each set of its fields that a role may see."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from deskhand.core.context import Services
from deskhand.core.values import to_text
from deskhand.runs.state import State, metadata, timestamp
from deskhand.search.vectors.store import VectorStore

indexes = sa.Table(
    "deskhand_indexes",
    metadata,
    sa.Column("embedding", sa.Text, primary_key=True),
    sa.Column("identity", sa.Text, primary_key=True),
    sa.Column("collection", sa.Text, nullable=False),
    sa.Column("recipe", sa.JSON, nullable=False),
    sa.Column("begun_at", sa.Text, nullable=False),
    sa.Column("compared_at", sa.Text),
    sa.Column("compared_with", sa.Text),
    sa.Column("records", sa.BigInteger),
    sa.Column("feed_cursor", sa.BigInteger),
    sa.Column("changed_since", sa.JSON),
)


@dataclass(frozen=True)
class Recipe:
    """What an index's vectors are made from. Another recipe needs another index."""

    keyed_by: str
    fields: list[str]
    embedder: str
    version: int
    chosen_from: list[str] = field(compare=False)
    """All the fields that the embedding had then."""
    model: str | None = field(compare=False)
    model_id: str | None = field(compare=False)
    """With `model`, the way back to the embedder once the definitions have moved on."""

    @cached_property
    def identity(self) -> str:
        return fingerprint([self.keyed_by, self.fields, self.embedder, self.version])


@dataclass(frozen=True)
class Index:
    embedding: str
    identity: str
    collection: str
    recipe: Recipe
    begun_at: str
    compared_at: str | None
    """When the last whole comparison with the table ended. Until the first, it does not serve."""
    compared_with: str | None
    """A fingerprint of the filter and the other settings that the comparison went by."""
    records: int | None
    feed_cursor: int | None
    changed_since: Any
    """Rows whose changed-at value is below this one have been dealt with."""


class Catalog:
    def __init__(self, services: Services) -> None:
        self._state, self._store = services[State], services[VectorStore]

    def all(self) -> list[Index]:
        with self._state.transaction() as connection:
            rows = connection.execute(indexes.select()).mappings().all()
        found = [Index(**{**row, "recipe": Recipe(**row["recipe"])}) for row in rows]
        self._store.release("index:", {index.collection for index in found})
        return found

    def of(self, embedding: str) -> dict[str, Index]:
        """By the identity of their recipes."""
        return {index.identity: index for index in self.all() if index.embedding == embedding}

    def still_has(self, used: Iterable[Index]) -> bool:
        return {index.collection for index in used} <= {index.collection for index in self.all()}

    def begin(self, embedding: str, recipe: Recipe) -> Index:
        """The index for a recipe: a new and empty one, unless it is there."""
        while (index := self.of(embedding).get(recipe.identity)) is None:
            new = {
                "embedding": embedding,
                "identity": recipe.identity,
                # Never used twice, so a process that still fills a dropped index harms no other.
                "collection": f"index:{uuid.uuid4().hex}",
                "recipe": asdict(recipe),
                "begun_at": timestamp(),
            }
            with self._state.transaction() as connection:
                connection.execute(self._state.insert_once(indexes), new)
        return index

    def note(self, index: Index, **values: Any) -> None:
        update = indexes.update().filter_by(collection=index.collection).values(values)
        with self._state.transaction() as connection:
            is_listed = connection.execute(update).rowcount > 0
        if not is_listed:
            self._store.collection(index.collection).drop()

    def drop(self, index: Index) -> None:
        with self._state.transaction() as connection:
            connection.execute(indexes.delete().filter_by(collection=index.collection))
        self._store.collection(index.collection).drop()


def fingerprint(value: Any) -> str:
    return hashlib.sha256(to_text(value).encode()).hexdigest()[:24]
