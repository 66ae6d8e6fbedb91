"""What a Python action's function is given: the gate and the other actions, as its caller."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from sqlglot import exp

from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.errors import DefinitionError, DeskhandError, Refused
from deskhand.core.scope import Scope
from deskhand.core.values import Json, plain
from deskhand.data.changes import Change, Changes, Expect
from deskhand.data.commit import commit_once
from deskhand.data.gate import Gate
from deskhand.data.source import Source
from deskhand.data.sql.binding import bind, parameter
from deskhand.data.sql.names import exact
from deskhand.records.functions import run_users_code

T = TypeVar("T")


class Transaction:
    """Reads and changes that commit together. Rows come back as in a result, as plain JSON."""

    def __init__(self, changes: Changes, scope: Scope) -> None:
        self._changes, self._scope = changes, scope

    def query(self, sql: str, values: Mapping[str, Any] | None = None) -> list[Json]:
        query = self._changes.session.language.query(sql)
        bind(query, self._scope.plus(values or {}))
        return _all_rows(self._changes.session.read(query))

    def create(self, table: str, values: Mapping[str, Any]) -> Json:
        return dict(plain(self._changes.create(Change(table, values))[0]))

    def update(
        self,
        table: str,
        where: Mapping[str, Any],
        values: Mapping[str, Any],
        expect: Expect = "one",
    ) -> list[Json]:
        """`where` gives the values that the rows to change hold now."""
        change = Change(table, values, where=_equal_to(where), expect=expect)
        return list(plain(self._changes.update(change)))

    def delete(self, table: str, where: Mapping[str, Any], expect: Expect = "one") -> list[Json]:
        return list(
            plain(self._changes.delete(Change(table, where=_equal_to(where), expect=expect)))
        )

    def upsert(
        self, table: str, values: Mapping[str, Any], match: Sequence[str] = ()
    ) -> list[Json]:
        return list(plain(self._changes.upsert(Change(table, values), match)))


class Handle:
    """Each use is a step of the run. After a crash the function runs again, and the steps that
    had ended give their recorded results."""

    def __init__(self, context: Context, action: Action, loop: asyncio.AbstractEventLoop) -> None:
        self._context, self._action, self._loop = context, action, loop
        self._in_transaction = False
        self._ended = False

    @property
    def user(self) -> str:
        return self._context.principal.name

    @property
    def attributes(self) -> Mapping[str, Any]:
        return dict(self._context.principal.attributes)

    @property
    def now(self) -> datetime:
        """When the run began, in UTC. Unlike the clock, it is the same after a crash."""
        return self._context.now

    def call(self, action: str, given: Mapping[str, Any] | None = None) -> Json:
        """Another action's output. A failure is raised as a DeskhandError."""
        called = self._context.workspace.actions.get(action)
        if called and called.writes:
            self._refuse_unless_writer()
        return self._wait(self._context.call(action, given or {}))

    def query(
        self, sql: str, values: Mapping[str, Any] | None = None, *, source: str | None = None
    ) -> list[Json]:
        """All rows of one SELECT. `source` may be left out where the workspace has only one."""
        name = self._source(source)

        async def read(step: Context) -> Json:
            gate = Gate(step, name)
            return await asyncio.to_thread(gate.query, sql, gate.scope.plus(values or {}))

        shown = {"sql": sql, "values": values or {}}
        return _all_rows(self._wait(self._context.step("query", name, shown, read)))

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
                return run_users_code(self._action.name, lambda: work(Transaction(changes, scope)))
            finally:
                self._in_transaction = False

        return self._wait(commit_once(self._context, name, self._action.name, inside))

    def end(self) -> None:
        """The action is over, so a function that is still running may do no more."""
        self._ended = True

    def _refuse_unless_writer(self) -> None:
        if not self._action.writes:
            raise Refused(f"{self._action.name} says `writes: false`, so it cannot write.")

    def _source(self, named: str | None) -> str:
        sources = self._context.workspace.names(Source.namespace)
        if named is None and len(sources) != 1:
            raise DefinitionError(f"{self._action.name} must say which source, with source=NAME.")
        return named or sources[0]

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        if self._in_transaction or self._ended:
            work.close()
            raise DefinitionError(
                "Inside a transaction, use the transaction and not the handle."
                if self._in_transaction
                else f"{self._action.name} has ended, and its handle with it."
            )
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def _equal_to(values: Mapping[str, Any]) -> list[exp.Expr]:
    columns = {name: exp.Column(this=exact(name)) for name in values}
    return [
        columns[name].is_(exp.null()) if value is None else columns[name].eq(parameter(value))
        for name, value in values.items()
    ]


def _all_rows(output: Json) -> list[Json]:
    if output["truncated"]:
        raise DeskhandError(
            "The query gives more than a result holds. Narrow it, or raise the source's max_rows.",
            code="too_many_rows",
        )
    return list(output["rows"])
