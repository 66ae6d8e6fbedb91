"""The gate: the only way to business data. It applies the caller's roles to all that passes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from zoneinfo import ZoneInfo

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, QueryError, SourceError
from deskhand.core.scope import Scope
from deskhand.core.values import Json
from deskhand.data.session import Session
from deskhand.data.sight import Narrowing, Sight
from deskhand.data.source import Source
from deskhand.data.sql.binding import bind
from deskhand.data.sql.names import Names


class Gate:
    """One source, for one caller. Its methods block, so a run calls them on a thread."""

    def __init__(self, caller: Caller, source: str, narrowing: Narrowing | None = None) -> None:
        self._caller, self._narrowing = caller, narrowing
        self.database = caller.workspace.get(Source, source).open(caller)
        self.language = self.database.backend.language

    @cached_property
    def scope(self) -> Scope:
        """The user, and the clock in the source's time zone."""
        now = self._caller.now.astimezone(ZoneInfo(self.database.source.timezone))
        return Scope.of(self._caller.principal, now.replace(microsecond=0))

    @cached_property
    def sight(self) -> Sight:
        caller = self._caller
        return Sight(caller.workspace, caller.principal, self.database, self._narrowing)

    @contextmanager
    def session(self, *, writing: bool = False) -> Iterator[Session]:
        with self.database.transaction(writing=writing) as connection:
            session_class = self.database.session_class or Session
            yield session_class(
                self._caller, self.database, connection, self.scope, self._narrowing
            )

    def query(self, sql: str, scope: Scope | None = None) -> Json:
        query = self.language.query(sql)
        bind(query, scope or self.scope)
        return self.read(query)

    def read(self, bound: exp.Query, most: int | None = None, loose: Collection[str] = ()) -> Json:
        with self.session() as session:
            return session.read(bound, most, loose)

    def knows_every_name(self, query: exp.Query | str) -> bool:
        """Whether a query is valid, and all its tables and columns exist for this caller."""
        try:
            tree = self.language.query(query) if isinstance(query, str) else query
            Names(tree, self.language, self.sight.find)
        except (QueryError, DefinitionError):
            return False
        return True

    def rehearse(self, query: exp.Query, scope: Scope) -> None:
        """Raise what running the query would, short of errors that depend on the rows."""
        self.database.require_usable()
        bind(query, scope)
        try:
            with self.session() as session:
                session.rehearse(session.restricted(query))
        except SourceError as error:
            # Under the general code, a lock is reported at its table and not at every use.
            raise (SourceError(error.message) if error.code == "source_locked" else error) from None
