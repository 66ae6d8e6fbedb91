"""What a Python action's function is given inside `Handle.transaction`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from deskhand.core.errors import DefinitionError, DeskhandError
from deskhand.core.scope import Scope
from deskhand.core.values import Json, plain
from deskhand.data.changes import Change, Changes
from deskhand.data.savepoints import Savepoints
from deskhand.data.sql.binding import bind
from deskhand.data.targets import Expect, checked_expect


class Transaction:
    """Reads and changes that commit together. Rows come back as in a result, as plain JSON.

    A call that fails has changed nothing, so its DeskhandError may be caught.
    """

    def __init__(self, changes: Changes, scope: Scope) -> None:
        self._changes, self._scope = changes, scope
        self._savepoints = Savepoints(changes)
        self._ended = False

    def query(self, sql: str, values: Mapping[str, Any] | None = None) -> list[Json]:
        session = self._changes.session
        query = session.language.query(sql)
        bind(query, self._scope.plus(values or {}))
        return self._rows(lambda: all_rows(session.read(query)))

    def create(self, table: str, values: Mapping[str, Any]) -> Json:
        return self._rows(lambda: self._changes.create(Change(table, values)))[0]

    def update(
        self,
        table: str,
        where: Mapping[str, Any],
        values: Mapping[str, Any],
        expect: Expect = "one",
    ) -> list[Json]:
        """`where` gives the values that the rows to change hold now."""
        change = Change(table, values, holding=where, expect=checked_expect(expect))
        return self._rows(lambda: self._changes.update(change))

    def delete(self, table: str, where: Mapping[str, Any], expect: Expect = "one") -> list[Json]:
        change = Change(table, holding=where, expect=checked_expect(expect))
        return self._rows(lambda: self._changes.delete(change))

    def upsert(
        self, table: str, values: Mapping[str, Any], match: str | Sequence[str] = ()
    ) -> list[Json]:
        fields = [match] if isinstance(match, str) else match
        return self._rows(lambda: self._changes.upsert(Change(table, values), fields))

    def _rows(self, operation: Callable[[], list[Json]]) -> list[Json]:
        if self._ended:
            raise DefinitionError("This transaction has ended. Begin another with the handle.")
        with self._savepoints.all_or_nothing():
            return list(plain(operation()))


@contextmanager
def opened(changes: Changes, scope: Scope) -> Iterator[Transaction]:
    transaction = Transaction(changes, scope)
    try:
        yield transaction
    finally:
        transaction._ended = True
        transaction._savepoints.raise_what_ended_the_transaction()


def all_rows(output: Json) -> list[Json]:
    if output["truncated"]:
        raise DeskhandError(
            "The query gives more than a result holds. Narrow it, or raise the source's max_rows.",
            code="too_many_rows",
        )
    return list(output["rows"])
