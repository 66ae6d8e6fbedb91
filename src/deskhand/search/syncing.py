"""Brings indexes in step with their table. Any number of processes may do so at once."""

import random
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from sqlglot import exp

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import cell
from deskhand.llm.embedders import Embedder
from deskhand.runs.state import timestamp
from deskhand.search.catalog import Catalog, Index, Recipe
from deskhand.search.plan import Plan
from deskhand.search.ranking import names
from deskhand.search.recent import Recent, present_marks
from deskhand.search.record_text import digest_of, is_digest_of, stored_key, text_of
from deskhand.search.vectors.store import VectorStore

BATCH_ROWS = 256
"""So many records are embedded and stored together. An interruption loses no more."""
PAGE_ROWS = 20_000
_ROUNDS = 3


@dataclass(frozen=True)
class Watch:
    """Whoever waits for the work: they hear of its progress, and may call it off."""

    progress: Callable[[Json], None] = lambda progress: None
    stop: threading.Event = field(default_factory=threading.Event)

    def carry_on(self) -> None:
        if self.stop.is_set():
            raise DeskhandError("The sync was stopped.", code="cancelled")


class Sync:
    def __init__(self, plan: Plan, watch: Watch, embedder: Embedder | None = None) -> None:
        """`embedder` is for an index that an earlier model made."""
        self._plan, self._watch, self._embedder = plan, watch, embedder or plan.embedder
        self._catalog, self._store = Catalog(plan.services), plan.services[VectorStore]
        self.counts = Counter(embedded=0, removed=0, unchanged=0)

    def everything(self) -> None:
        """Only once every index is whole are those dropped that served in the meantime."""
        plan, began = self._plan, timestamp()
        for recipe in plan.recipes:
            self.compare(recipe)
        wanted = {recipe.identity for recipe in plan.recipes}
        defined = plan.workspace.names(plan.embedding.namespace)
        for index in self._catalog.all():
            is_replaced = index.embedding == plan.embedding.name and index.identity not in wanted
            # A later one comes from definitions that are newer than this sync's.
            if (is_replaced or index.embedding not in defined) and index.begun_at < began:
                self._catalog.drop(index)

    def compare(self, recipe: Recipe) -> None:
        index = self._catalog.begin(self._plan.embedding.name, recipe)
        marks = present_marks(self._plan)
        stored = self._store.collection(index.collection).digests()
        differing, records = [], 0
        for key, text in self._every_text(recipe):
            records += 1
            if not is_digest_of(stored.pop(key, None), text):
                differing.append(key)
        self.counts["unchanged"] += records - len(differing)
        self._refresh(index, [*differing, *stored])
        settled = {"compared_at": timestamp(), "compared_with": self._plan.settings}
        self._catalog.note(index, records=records, **settled, **marks)

    def catch_up(self, index: Index, recent: Recent) -> None:
        if not recent.is_whole:
            self.compare(index.recipe)
            return
        keys = [*self.behind(index, recent)]
        self._refresh(index, keys)
        if keys or any(getattr(index, name) != mark for name, mark in recent.marks.items()):
            self._catalog.note(index, **recent.marks)

    def behind(self, index: Index, recent: Recent) -> set[str]:
        """The keys among recent changes that the index may not have yet."""
        return recent.written | set(self._differing(index, recent.stamped, recent.stamped))

    def _every_text(self, recipe: Recipe) -> Iterator[tuple[str, str]]:
        """Page by page, so that no statement runs long, or keeps SQLite's writers waiting."""
        records, after = self._plan.records, None
        key = records.key.name
        while True:
            self._watch.carry_on()
            rows = records.read(recipe.fields, after, order=records.sorted_by(key), most=PAGE_ROWS)
            yield from ((stored_key(row[0]), text) for row in rows if (text := text_of(row[1:])))
            if len(rows) < PAGE_ROWS:
                return
            after = exp.GT(this=cell(key), expression=parameter(rows[-1][0]))

    def _refresh(self, index: Index, keys: list[str]) -> None:
        batches = [keys[start : start + BATCH_ROWS] for start in range(0, len(keys), BATCH_ROWS)]
        # Two processes then share the work, where in one order both would do all of it.
        random.shuffle(batches)
        what, done = f"Embedding {self._plan.embedding.name}", 0
        for batch in batches:
            self._watch.progress({"what": what, "done": done, "total": len(keys)})
            self._watch.carry_on()
            self._settle(index, batch)
            done += len(batch)
        if keys:
            self._watch.progress({"what": what, "done": done, "total": len(keys)})

    def _settle(self, index: Index, keys: list[str]) -> None:
        """It looks again after it writes, in case it wrote over another process's newer text."""
        records, collection = self._plan.records, self._store.collection(index.collection)
        for _ in range(_ROUNDS):
            rows = records.read(index.recipe.fields, records.among(keys))
            texts = {stored_key(row[0]): text_of(row[1:]) for row in rows}
            if not (keys := self._differing(index, keys, texts)):
                return
            new = {key: texts[key] for key in keys if texts.get(key)}
            if new:
                vectors = names.stored_vectors(self._embedder, list(new.values()))
                collection.put(zip(new, map(digest_of, new.values()), vectors, strict=True))
            collection.remove(key for key in keys if key not in new)
            self.counts.update(embedded=len(new), removed=len(keys) - len(new))

    def _differing(
        self, index: Index, keys: Collection[str], texts: Mapping[str, str]
    ) -> list[str]:
        stored = self._store.collection(index.collection).digests(keys) if keys else {}
        return [
            key
            for key in keys
            if (not is_digest_of(stored.get(key), texts[key]) if texts.get(key) else key in stored)
        ]
