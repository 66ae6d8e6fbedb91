"""An open source: its connections, and the shapes of its tables."""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, DeskhandError, Refused, SourceError, suggestion
from deskhand.data.backends.base import Connecting
from deskhand.data.backends.settings import misplaced_keys, why_read_only
from deskhand.data.shape import Shape
from deskhand.data.sql.names import exact, spelling
from deskhand.data.troubles import explained

if TYPE_CHECKING:
    from deskhand.data.session import Session
    from deskhand.data.source import Source

_SHAPES_KEPT_SECONDS = 60
_DRIVER_ERRORS: tuple[type[Exception], ...] = (
    sa.exc.DBAPIError,
    sa.exc.TimeoutError,
    OverflowError,
)

D = TypeVar("D", bound="Database")


class Database:
    session_class: "type[Session] | None" = None
    """For a product that does not take the gate's SQL as it is."""
    is_sealed = False
    """An eval reads it in place, so no transaction that could write may begin."""

    def __init__(self, source: "Source", folder: Path) -> None:
        self.source = source
        zone = ZoneInfo(source.timezone)
        token, key = (s and environment.resolve(s) for s in (source.token, source.private_key))
        settings = Connecting(
            source.resolved_url(), folder, zone, source.timeout, source.lock_timeout, token, key
        )
        for _, mistake in misplaced_keys(source):
            raise DefinitionError(mistake, code="invalid_source")
        self.backend = source.backend()(settings)
        self._engine = self.backend.create_engine()
        self._shapes: dict[tuple[str | None, str], tuple[float, Shape]] = {}

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sa.Connection]:
        """Rolls back, unless the block commits."""
        with self.explaining(), self.bare_transaction(writing=writing) as connection:
            yield connection

    @contextmanager
    def bare_transaction(self, *, writing: bool = False) -> Iterator[sa.Connection]:
        """Like `transaction`, but it raises the driver's own errors."""
        if writing:
            self.require_writable()
        with self.backend.connect(self._engine, writing=writing) as connection:
            self.backend.begin(connection, writing=writing)
            yield connection

    @contextmanager
    def explaining(self, hidden: Collection[str] | None = None) -> Iterator[None]:
        errors = _DRIVER_ERRORS + self.backend.other_errors
        try:
            yield
        except errors as error:
            trouble, cause = self.backend.diagnose(getattr(error, "orig", error))
            raise explained(
                trouble, cause, self.source.name, self.backend.settings, hidden
            ) from None

    def require_usable(self) -> None:
        """For `check`: tries once, so that a database that is down costs one wait and one error."""
        if self._first_trouble:
            raise SourceError(self._first_trouble)

    def require_writable(self) -> None:
        """Refuse early where no write could ever succeed."""
        if reason := why_read_only(self.source):
            raise SourceError(f"Nothing was written. {reason}", code="source_read_only")
        self.require_unsealed()
        setting, given = self.backend.read_only_setting, self.backend.settings.url.query
        if setting and str(given.get(setting[0])).lower() == setting[1]:
            raise SourceError(
                f"The database '{self.source.name}' is read-only, so nothing was written. To allow "
                f"writes, take {'='.join(setting)} out of the source's url.",
                code="source_read_only",
            )

    def require_unsealed(self) -> None:
        if self.is_sealed:
            cause = f"An eval does not write to '{self.source.name}'."
            raise Refused(cause, code="not_in_an_eval")

    def require_readable(self, shape: Shape) -> None:
        nothing = sa.select(sa.text("1")).limit(sa.literal_column("0"))
        with self.transaction() as connection:
            connection.execute(nothing.select_from(shape.table)).all()

    @cached_property
    def _first_trouble(self) -> str | None:
        try:
            with self.transaction() as connection:
                catalog, schema = self.backend.catalog, self.source.schema_
                known = catalog.schemas_beside(connection, self.schema_in_use(connection))
                if schema and catalog.place(schema)[1] not in known:
                    missing = f"The database '{self.source.name}' has no schema '{schema}'."
                    return missing + suggestion(schema, known)
                catalog.table_names(connection, self.schema_in_use(connection))
        except DeskhandError as error:
            return error.message
        return None

    def schema_in_use(self, connection: sa.Connection, schema: str | None = None) -> str:
        return schema or self.source.schema_ or self.backend.catalog.default_schema(connection)

    def table_names(self, schema: str | None = None) -> list[str]:
        with self.transaction() as connection:
            return self.backend.catalog.table_names(
                connection, self.schema_in_use(connection, schema)
            )

    def shape(self, schema: str | None, name: str, within: sa.Connection | None = None) -> Shape:
        """`within` is a transaction that is open already, and that a new one would wait for."""
        read_at, shape = self._shapes.get((schema, name), (0.0, None))
        if shape is None or time.monotonic() - read_at > _SHAPES_KEPT_SECONDS:
            if within is None:
                with self.transaction() as connection:
                    return self.shape(schema, name, connection)
            shape = self._reflect(within, self.schema_in_use(within, schema), name)
            self._shapes[schema, name] = (time.monotonic(), shape)
        return shape

    def forget_shapes(self) -> None:
        self._shapes.clear()

    def _reflect(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        known = self.backend.catalog.table_names(connection, schema)
        physical = spelling(exact(name), known)
        if physical is None:
            raise DefinitionError(
                f"The database '{self.source.name}' has no table '{name}'."
                + suggestion(name, known),
                code="missing_table",
            )
        return self.backend.catalog.shape(connection, schema, physical)

    def close(self) -> None:
        self._engine.dispose()


class Databases:
    """The open sources of one workspace."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._open: dict[Hashable, Database] = {}

    def stand_in(self, source: "Source") -> "Source":
        """The source that is opened in this one's place, which in an eval may be a copy."""
        return source

    def before_a_write(self, caller: Caller, source: str) -> None:
        """An eval makes its copy here."""

    def open(self, source: "Source") -> Database:
        return self.keep((source, source.resolved_url()), partial(Database, source))

    def keep(self, key: Hashable, make: Callable[[Path], D]) -> D:
        """`make` is given the workspace's folder, the first time that its key is seen."""
        with self._lock:
            if key not in self._open:
                self._open[key] = make(self._folder)
            return cast(D, self._open[key])

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
