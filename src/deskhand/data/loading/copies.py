"""The SQLite copy through which datasets are queried, kept in step with their files."""

import math
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from filelock import FileLock

from deskhand.core.errors import DefinitionError, DeskhandError, SourceError
from deskhand.data.database import Database
from deskhand.data.loading.recipe import Recipe, made
from deskhand.data.shape import Shape, reflect
from deskhand.data.source import Source
from deskhand.runs.state import STATE_FOLDER

COPY_FILE = f"{STATE_FOLDER}/datasets.db"
_MOST_TRIES = 5
_SECONDS_BEFORE_OPENING_AGAIN = 2


class _Fault(NamedTuple):
    """Remembered, so that a broken file is not read again for every query."""

    stamp: str
    message: str
    until: float


class Copies(Database):
    """Each transaction sees every dataset as its file was when the transaction began."""

    def __init__(
        self, source: Source, folder: Path, recipes: Sequence[Recipe], *, discreet: bool
    ) -> None:
        """`discreet` keeps a broken file's values out of the errors."""
        super().__init__(source, folder)
        self._folder, self._discreet = folder, discreet
        self._file = folder / str(source.resolved_url().database)
        self._recipes = {recipe.name: recipe for recipe in recipes}
        self._writer = Database(source, folder)
        self._lock = threading.Lock()
        self._faults: dict[str, _Fault] = {}
        self._stamped_shapes: dict[str, tuple[str, Shape]] = {}

    def require_writable(self) -> None:
        raise SourceError(
            "A dataset is read-only, so nothing was written. Change its file, or load the file "
            "into a table with `deskhand import`.",
            code="source_read_only",
        )

    def require_usable(self) -> None:
        """Each dataset reports its own file."""

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sa.Connection]:
        if writing:
            self.require_writable()
        for _ in range(_MOST_TRIES):
            stamps = {name: each.stamp(self._folder) for name, each in self._recipes.items()}
            if self._file.exists():
                with super().transaction() as connection:
                    if not self._stale(connection, stamps):
                        yield connection
                        return
            self._refresh(stamps)
        # A file that will not hold still is unusable, but takes no other with it.
        with super().transaction() as connection:
            for name in self._stale(connection, stamps):
                connection.info["faults"][name] = "its file keeps changing."
            yield connection

    def shape(self, schema: str | None, name: str, within: sa.Connection | None = None) -> Shape:
        if within is None:
            with self.transaction() as connection:
                return self.shape(schema, name, connection)
        if name not in self._recipes:
            raise DefinitionError(f"There is no dataset '{name}'.", code="missing_table")
        if (fault := within.info["faults"].get(name)) is not None:
            cause = "its file is missing, half saved or faulty. `deskhand check` says which."
            raise DefinitionError(
                f"The dataset {name} cannot be read: {cause if self._discreet else fault}",
                code=SourceError.code,
            )
        stamp = within.info["stamps"][name]
        known = self._stamped_shapes.get(name)
        if known is None or known[0] != stamp:
            known = stamp, reflect(within, "main", self._recipes[name].physical)
            self._stamped_shapes[name] = known
        return known[1]

    def notes(self, name: str) -> list[str]:
        with self.transaction() as connection:
            return connection.scalar(sa.select(made.c.notes).where(made.c.name == name)) or []

    def close(self) -> None:
        self._writer.close()
        super().close()

    def _stale(self, connection: sa.Connection, stamps: Mapping[str, str]) -> list[str]:
        """Reading the stamps also fixes the moment that the transaction sees."""
        copied: dict[str, str] = {}
        if connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'made'").all():
            copied = {
                r.name: r.stamp for r in connection.execute(sa.select(made.c.name, made.c.stamp))
            }
        behind = [name for name, stamp in stamps.items() if copied.get(name) != stamp]
        faults = {
            name: fault.message
            for name, fault in self._faults.copy().items()
            if name in behind and fault.stamp == stamps[name] and time.monotonic() < fault.until
        }
        connection.info.update(stamps=stamps, faults=faults)
        return [name for name in behind if name not in faults]

    def _refresh(self, stamps: Mapping[str, str]) -> None:
        with self._lock, self._alone():
            with super().transaction() as connection:
                stale = self._stale(connection, stamps)
            for name in stale:
                try:
                    self._recipes[name].copy(self._writer, stamps[name])
                except SourceError:
                    raise
                except DeskhandError as error:
                    # A file that could not be opened may open later, without having changed.
                    may_pass = isinstance(error.__cause__, OSError)
                    wait = _SECONDS_BEFORE_OPENING_AGAIN if may_pass else math.inf
                    self._faults[name] = _Fault(
                        stamps[name], error.message, time.monotonic() + wait
                    )

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Another process waits for the copy, however long it takes, and does not make it again."""
        copy = self._file
        try:
            copy.parent.mkdir(mode=0o700, exist_ok=True)
            (copy.parent / ".gitignore").write_text("*\n")
            with FileLock(copy.with_suffix(".lock")):
                copy.touch()
                with self.explaining(), self._engine.connect() as connection:
                    # So that readers go on with the old rows while the new ones are written.
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                yield
        except OSError as error:
            raise SourceError(
                f"Datasets are copied to {COPY_FILE}, which cannot be written: {error.strerror}."
            ) from None
