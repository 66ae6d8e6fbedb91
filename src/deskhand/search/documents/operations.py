"""The actions of a collection of documents."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from deskhand.core.context import Caller, Context
from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.search.documents import answering, browsing, shelving, upkeep
from deskhand.search.documents.shelf import Progress, Shelf

RETRIEVAL = "retrieval"
"""The kind of the step that finds the passages for an answer."""


@dataclass(frozen=True)
class Operations:
    shelf_of: Callable[[Caller], Shelf]
    model: str

    async def browse(self, how: Callable[[Shelf, Json], Json], step: Context, given: Json) -> Json:
        shelf = self.shelf_of(step)
        await asyncio.to_thread(upkeep.catch_up, shelf, _progress(step))
        return await asyncio.to_thread(how, shelf, given)

    async def answer(self, context: Context, given: Json) -> Json:
        if not (question := given["question"].strip()):
            raise InputError("There is nothing to answer: the question is empty.")
        wanted = {"text": question, "limit": answering.MOST_PASSAGES}
        search = partial(self.browse, browsing.search, given=wanted)
        found = await context.step(RETRIEVAL, self.shelf_of(context).name, wanted, search)
        return await answering.answer(context, self.model, question, found["rows"])

    async def sync(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(upkeep.sync, self.shelf_of(context), _progress(context))

    async def add(self, context: Context, given: Json) -> Json:
        shelf, file = self.shelf_of(context), given["file"]
        name, content = given.get("name") or file.name, file.content
        return await asyncio.to_thread(shelving.add, shelf, name, content, _progress(context))

    async def remove(self, context: Context, given: Json) -> Json:
        remove = partial(shelving.remove, self.shelf_of(context), resumed=context.resumed)
        return await asyncio.to_thread(remove, given["file"], _progress(context))


def _progress(context: Context) -> Progress:
    return lambda what, done, total: context.emit(
        "progress", {"what": what, "done": done, "total": total}
    )
