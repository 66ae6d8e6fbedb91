"""Gets a search the indexes that it needs, and keeps them fresh where no worker does."""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import filterfalse
from typing import TypeVar

from deskhand.core.context import Context, Services
from deskhand.core.errors import DeskhandError
from deskhand.data.database import Databases
from deskhand.data.sight import View
from deskhand.llm.embedders import Embedder, Embedders
from deskhand.search.catalog import Catalog, Index, Recipe
from deskhand.search.plan import Plan
from deskhand.search.recent import recent_changes
from deskhand.search.syncing import Sync, Watch
from deskhand.search.vectors.store import VectorStore

PATIENCE_SECONDS = 2.0
"""How long a search waits for a sync that it set off, while there is an index that can serve."""
RETRY_SECONDS = 60.0
LARGE_TABLE_ROWS = 10_000
"""From this size on, searches read the changed-at column only once in `_POLL_SECONDS`."""
_POLL_SECONDS = 2.0

T = TypeVar("T")
Serving = tuple[Index, Embedder]

logger = logging.getLogger("deskhand")


class Upkeep:
    def __init__(self, services: Services) -> None:
        self._catalog = Catalog(services)
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._building: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._threads: dict[str, threading.Thread] = {}
        self._not_before: dict[tuple[str, ...], float] = {}

    @classmethod
    def for_services(cls, services: Services) -> "Upkeep":
        # Made first, so that they are closed only after the threads that use them have ended.
        _ = services[VectorStore], services[Embedders], services[Databases]
        return cls(services)

    def serving(self, plan: Plan, view: View, watch: Watch) -> list[Serving]:
        """An index for each set of fields that the caller sees together."""
        recipes, name = plan.recipes_for(view.grants), plan.embedding.name
        known = self._catalog.of(name)
        if any(_wants_sync(plan, known, recipe, view) for recipe in recipes):
            self._sync_meanwhile(plan)
            known = self._catalog.of(name)
        serving = [
            _usable(plan, known, recipe, view) or self._built(plan, recipe, watch)
            for recipe in recipes
        ]
        if plan.embedding.realtime:
            for index, embedder in serving:
                self._catch_up(plan, index, Sync(plan, watch, embedder))
        return serving

    def close(self) -> None:
        self._closing.set()
        for thread in list(self._threads.values()):
            thread.join()

    def _built(self, plan: Plan, recipe: Recipe, watch: Watch) -> Serving:
        name = plan.embedding.name
        with self._building[name]:
            while (index := _ready(self._catalog.of(name), recipe)) is None:
                Sync(plan, watch).compare(recipe)
        return index, plan.embedder

    def _catch_up(self, plan: Plan, index: Index, sync: Sync) -> None:
        poll, now = ("poll", index.collection), time.monotonic()
        by_column = index.compared_with == plan.settings and now >= self._not_before.get(poll, now)
        if by_column and (index.records or 0) >= LARGE_TABLE_ROWS:
            self._not_before[poll] = now + _POLL_SECONDS
        recent = recent_changes(plan, index, by_column=by_column)
        if recent.is_whole:
            sync.catch_up(index, recent)
        else:
            self._sync_meanwhile(plan)

    def _sync_meanwhile(self, plan: Plan) -> None:
        name = plan.embedding.name
        with self._lock:
            is_running = name in self._threads and self._threads[name].is_alive()
            if is_running or time.monotonic() < self._not_before.get(_attempt(plan), 0):
                return
            thread = threading.Thread(target=self._sync, args=[plan], daemon=True)
            self._threads[name] = thread
            thread.start()
        thread.join(PATIENCE_SECONDS)

    def _sync(self, plan: Plan) -> None:
        try:
            Sync(plan, Watch(stop=self._closing)).everything()
        except DeskhandError as error:
            self._not_before[_attempt(plan)] = time.monotonic() + RETRY_SECONDS
            if not self._closing.is_set():
                # The cause may quote a row, and whoever searched may be reading the log.
                message = "%s is out of date (%s). `deskhand sync` says why."
                logger.warning(message, plan.embedding.name, error.code)


async def watched(context: Context, work: Callable[[Watch], T], *, tell: bool) -> T:
    """Do the work on a thread, which stops at its next batch if the run is cancelled."""
    watch = Watch(lambda progress: context.emit("progress", progress)) if tell else Watch()
    try:
        return await asyncio.to_thread(work, watch)
    finally:
        watch.stop.set()


def _attempt(plan: Plan) -> tuple[str, ...]:
    """What failed. Once the definition is mended, it is tried again at once."""
    return plan.embedding.name, plan.settings, plan.recipe(plan.fields).identity


def _ready(known: dict[str, Index], recipe: Recipe) -> Index | None:
    index = known.get(recipe.identity)
    return index if index and index.compared_at else None


def _wants_sync(plan: Plan, known: dict[str, Index], recipe: Recipe, view: View) -> bool:
    if index := _ready(known, recipe):
        return plan.is_due(index)
    return _usable(plan, known, recipe, view) is not None


def _usable(plan: Plan, known: dict[str, Index], recipe: Recipe, view: View) -> Serving | None:
    """The recipe's own index, or else an earlier one that holds nothing hidden from the caller."""
    if index := _ready(known, recipe):
        return index, plan.embedder
    shown = {*recipe.fields, *filterfalse(view.is_masked, view.fields)}
    earlier = [
        each
        for each in known.values()
        if each.compared_at
        and (each.recipe not in plan.recipes or each.recipe.chosen_from != plan.fields)
        and (each.recipe.keyed_by, each.recipe.version) == (recipe.keyed_by, recipe.version)
        and set(each.recipe.fields) <= shown
    ]
    earlier.sort(key=lambda each: _likeness(each, recipe), reverse=True)
    return next(((each, e) for each in earlier if (e := plan.embedder_of(each.recipe))), None)


def _likeness(index: Index, recipe: Recipe) -> tuple[int, str]:
    return -len(set(index.recipe.fields) ^ set(recipe.fields)), index.begun_at
