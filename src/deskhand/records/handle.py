"""What a Python action's function is given: the gate and the other actions, as its caller."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from datetime import datetime
from typing import Any, TypeVar

from deskhand.calls.queueing import queue
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.pause import Paused
from deskhand.core.values import Json
from deskhand.data.changes import Changes
from deskhand.data.commit import commit_once, refusing_writes
from deskhand.data.gate import Gate
from deskhand.data.source import Source
from deskhand.records.functions import run_users_code
from deskhand.records.transaction import Transaction, all_rows, opened

__all__ = ["Handle", "Transaction", "end"]

T = TypeVar("T")


class Handle:
    """Each use is a step of the run. After a crash or a pause the function runs again, and the
    steps that had ended give their recorded results, so it must take them in the same order.

    Its methods block. An async function calls them without `await`.
    """

    def __init__(self, context: Context, action: Action, loop: asyncio.AbstractEventLoop) -> None:
        self._context, self._action, self._loop = context, action, loop
        self._in_transaction = False
        self._ended = self._paused = False
        self._under_way: set[asyncio.Task[Any]] = set()
        self._may_not_write = f"{action.name} says `writes: false`, so it cannot write."

    @property
    def user(self) -> str:
        return self._context.principal.name

    @property
    def attributes(self) -> Mapping[str, Any]:
        return dict(self._context.principal.attributes)

    @property
    def now(self) -> datetime:
        """When the run or the workflow's step began, in UTC. It is the same after a crash."""
        return self._context.now

    def call(self, action: str, input: Mapping[str, Any] | None = None) -> Json:
        """Another action's output. A failure is raised as a DeskhandError."""
        called = self._context.workspace.actions.get(action)
        if called and called.writes:
            self._refuse_unless_writer()
        return self._wait(lambda: self._context.call(action, input or {}))

    def queue(self, action: str, input: Mapping[str, Any] | None = None) -> Json:
        """Leave an agent or any other action for a worker, once. This gives its `run`."""
        self._refuse_unless_writer()
        return self._wait(lambda: queue(self._context, action, input or {}))

    def query(
        self, sql: str, values: Mapping[str, Any] | None = None, *, source: str | None = None
    ) -> list[Json]:
        """All rows of one SELECT. `source` may be left out where the workspace has only one."""
        name = self._source(source)

        async def read(step: Context) -> Json:
            gate = Gate(step, name)
            return await asyncio.to_thread(gate.query, sql, gate.scope.plus(values or {}))

        shown = {"sql": sql, "values": values or {}}
        return all_rows(self._wait(lambda: self._context.step("query", name, shown, read)))

    def transaction(self, work: Callable[[Transaction], Any], *, source: str | None = None) -> Any:
        """Run `work`, commit once, and return what it returned, as JSON.

        An exception undoes it all. `work` runs again after a conflict with another writer, so it
        should do nothing outside the transaction.
        """
        self._refuse_unless_writer()
        name = self._source(source)
        scope = Gate(self._context, name).scope

        def inside(changes: Changes) -> Any:
            self._in_transaction = True
            try:
                with opened(changes, scope) as transaction:
                    return run_users_code(self._action.name, lambda: work(transaction))
            finally:
                self._in_transaction = False

        return self._wait(lambda: commit_once(self._context, name, self._action.name, inside))

    def _refuse_unless_writer(self) -> None:
        if not self._action.writes:
            raise Refused(self._may_not_write)

    def _source(self, named: str | None) -> str:
        every = self._context.workspace.all(Source)
        sources = [each.name for each in every if not each.holds_files or len(every) == 1]
        if named is None and len(sources) != 1:
            raise DefinitionError(f"{self._action.name} must say which source, with source=NAME.")
        return named or sources[0]

    def _wait(self, step: Callable[[], Awaitable[T]]) -> T:
        if self._in_transaction:
            raise DefinitionError("Inside a transaction, use the transaction and not the handle.")
        self._refuse_once_ended()
        return asyncio.run_coroutine_threadsafe(self._take(step), self._loop).result()

    async def _take(self, step: Callable[[], Awaitable[T]]) -> T:
        self._refuse_once_ended()
        task = asyncio.current_task()
        assert task is not None
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        with nullcontext() if self._action.writes else refusing_writes(self._may_not_write):
            try:
                return await step()
            except Paused:
                self._paused = True
                raise

    def _refuse_once_ended(self) -> None:
        if self._paused:
            raise Paused
        if self._ended:
            raise DefinitionError(f"{self._action.name} has ended, and its handle with it.")


async def end(handle: Handle) -> None:
    """Stop a function that outlives its action. A commit that is under way is waited for."""
    handle._ended = True
    for task in handle._under_way:
        task.cancel()
    await asyncio.gather(*handle._under_way, return_exceptions=True)
    if handle._paused:
        # Also where the function caught the pause, and went on as if the call had failed.
        raise Paused
