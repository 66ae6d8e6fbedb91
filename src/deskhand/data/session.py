"""One connection, used for one principal: the only place where the gate's SQL is sent."""

import time
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import sqlalchemy as sa
from sqlglot import exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from deskhand.core.context import Caller
from deskhand.core.errors import QueryError
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.scope import Scope
from deskhand.core.values import Json
from deskhand.data.database import Database
from deskhand.data.database_role import DatabaseRole
from deskhand.data.ledger import Ledger
from deskhand.data.matching import match_stored_values
from deskhand.data.results import capped, label_unnamed_columns
from deskhand.data.rewriting import Rewriter
from deskhand.data.sight import Narrowing, Sight
from deskhand.data.sql.binding import bound_to
from deskhand.data.sql.dialects import MARK
from deskhand.data.sql.grouping import gives_one_row_of_totals, sameness
from deskhand.data.troubles import explained

MAX_BOUND_VALUES = 32_000
_ROWS_A_FETCH = 200
_STREAMING = {"stream_results": True, "max_row_buffer": _ROWS_A_FETCH}

Row = Sequence[Any]


class Session:
    def __init__(
        self,
        caller: Caller,
        database: Database,
        connection: sa.Connection,
        scope: Scope,
        narrowing: Narrowing | None = None,
    ) -> None:
        self.database, self.connection = database, connection
        self.backend, self.language = database.backend, database.backend.language
        self.sight = Sight(caller.workspace, caller.principal, database, narrowing, connection)
        whole = Sight(caller.workspace, Principal(ADMIN), database, within=connection)
        self.rewriter = Rewriter(self.backend, self.sight, whole, scope)
        self.role = DatabaseRole(database.source, caller.principal, scope, connection)
        self.role.assume()

    def ledger(self) -> Ledger:
        return Ledger(self)

    def read(self, query: exp.Query, most: int | None = None, loose: Collection[str] = ()) -> Json:
        """The rows of a caller's bound query. Inputs in `loose` match stored text in any case."""
        most = min(most or self.database.source.max_rows, self.database.source.max_rows)
        with _within_nesting_limit():
            label_unnamed_columns(query, self.language)
            names = self.rewriter.resolve(query)
            match_stored_values(query, names, loose, self)
            self.rewriter.restrict(query, names)
        if _may_give_more(query, most + 1) and not isinstance(query, exp.Subquery):
            query.limit(most + 1, copy=False)
        # On PostgreSQL a stream is a cursor, which costs round trips and gets no parallel plan.
        with self._executing(query, {} if _fits_one_fetch(query) else _STREAMING) as result:
            return capped(list(result.keys()), self._in_time(result), most)

    def restricted(self, query: exp.Query) -> exp.Query:
        with _within_nesting_limit():
            self.rewriter.restrict(query, self.rewriter.resolve(query))
        return query

    def stream(self, statement: exp.Expr) -> Iterator[Row]:
        """The rows of a statement that the rewriter has finished with, without a cap."""
        with self._executing(statement, _STREAMING) as result:
            yield from self._in_time(result)

    def execute(self, statement: exp.Expr) -> list[Row]:
        with self._executing(statement, {}) as result:
            return list(result) if result.returns_rows else []

    def holds(self, rule: exp.Query) -> bool:
        """Whether a bound query finds a row. As a rule, it sees whole tables."""
        self.rewriter.unrestricted(rule)
        with self.role.set_aside():
            return bool(self.execute(rule))

    def rehearse(self, statement: exp.Expr) -> None:
        """Have the database plan a statement, without running it."""
        with self._executing(statement, {}, form=self.backend.rehearsal) as result:
            result.all()

    @contextmanager
    def _executing(
        self, statement: exp.Expr, options: Json, form: str = "{}"
    ) -> Iterator[sa.CursorResult[Any]]:
        text, values = self._rendered(statement)
        self.backend.start_clock(self.connection)
        with (
            self.role.refusing(),
            self.database.explaining(self.sight.unmentionable()),
            closing(self.connection.exec_driver_sql(form.format(text), values, options)) as result,
        ):
            yield result

    def _rendered(self, statement: exp.Expr) -> tuple[str, Any]:
        placeholders = list(statement.find_all(exp.Placeholder))
        if len(placeholders) > MAX_BOUND_VALUES:
            raise QueryError(
                f"One statement may bind {MAX_BOUND_VALUES:,} values, and this one binds "
                f"{len(placeholders):,}. Use shorter lists."
            )
        numbers: dict[Hashable, int] = {}
        for position, placeholder in enumerate(placeholders):
            placeholder.meta["number"] = numbers.setdefault(sameness(placeholder), position)
            self.backend.type_placeholder(placeholder, bound_to(placeholder))
        values = [self.backend.for_driver(bound_to(each).value) for each in placeholders]
        try:
            with _within_nesting_limit():
                text = self.language.dialect.generate(
                    statement, copy=False, comments=False, unsupported_level=ErrorLevel.RAISE
                )
        except UnsupportedError as error:
            raise QueryError(f"{self.language.title} cannot run this: {error}") from None
        return self.backend.with_values(text.split(MARK), values)

    def _in_time(self, rows: sa.CursorResult[Any]) -> Iterator[Row]:
        """A server times each fetch by itself, so the limit on the whole is kept here."""
        settings = self.backend.settings
        deadline = time.monotonic() + settings.timeout
        for row in rows:
            if time.monotonic() > deadline:
                raise explained("time_limit", "", self.database.source.name, settings, None)
            yield row


def _fits_one_fetch(query: exp.Query) -> bool:
    limit = _plain_limit(query)
    return (limit is not None and limit <= _ROWS_A_FETCH) or gives_one_row_of_totals(query)


def _may_give_more(query: exp.Query, most: int) -> bool:
    """Some drivers cannot leave a result unread, so the database itself is told the cap."""
    return not query.args.get("limit") or (_plain_limit(query) or 0) > most


def _plain_limit(query: exp.Query) -> int | None:
    limit = query.args.get("limit")
    if isinstance(limit, exp.Limit) and not limit.args.get("limit_options"):
        return int(limit.expression.to_py()) if limit.expression.is_int else None
    return None


@contextmanager
def _within_nesting_limit() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise QueryError("The SQL is nested too deeply.") from None
