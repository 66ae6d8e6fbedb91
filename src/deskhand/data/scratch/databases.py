"""The sources as one eval case has them: read in place, and copied before the first write."""

import logging
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pkgutil import resolve_name

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, Refused
from deskhand.core.values import Json
from deskhand.data.database import D, Database, Databases
from deskhand.data.loading.copies import COPY_FILE
from deskhand.data.scratch.copying import PREFIX, NoSafeCopy
from deskhand.data.source import Source
from deskhand.data.table import Table

# Each is a context manager, which gives the settings in which the copy's source differs.
_COPIERS = {
    "SQLite": "files:copy_of_sqlite",
    "DuckDB": "files:copy_of_duckdb",
    "PostgreSQL": "postgres:copy_of_postgres",
    "MySQL": "mysql:copy_of_mysql",
    "MariaDB": "mysql:copy_of_mysql",
    "MongoDB": "mongodb:copy_of_mongodb",
}
_A_SCHEMA_IS_A_DATABASE = ("MySQL", "MariaDB", "MongoDB")
_KEPT_IN_A_FILE = ("SQLite", "DuckDB")

_log = logging.getLogger("deskhand")


class ScratchDatabases(Databases):
    def __init__(self, workspace: Path, own: Path, shared: Path, refusals: list[str]) -> None:
        """Copies of files go in `own`. Datasets, which no case can change, go in `shared`."""
        super().__init__(workspace)
        self._own, self._shared, self._refusals = own, shared, refusals
        self._copies: dict[Hashable, Json] = {}
        self._writable: set[Source] = set()
        self._copying, self._dropping = threading.Lock(), ExitStack()
        self._is_closed = False

    @property
    def has_copied(self) -> bool:
        return bool(self._copies)

    def stand_in(self, source: Source) -> Source:
        if source.holds_files:
            url = sa.URL.create("sqlite", database=str(self._shared / COPY_FILE))
            return source.model_copy(update={"url": url.render_as_string()})
        if (settings := self._copies.get(self._place_of(source))) is None:
            return source
        if _product_of(source) in _KEPT_IN_A_FILE:
            # The copy may be another source's, whose url can differ in being read-only.
            own = source.resolved_url().set(database=sa.make_url(settings["url"]).database)
            settings = {"url": own.render_as_string()}
        self._writable.add(copy := source.model_copy(update=settings))
        return copy

    def keep(self, key: Hashable, make: Callable[[Path], D]) -> D:
        """Whatever is not a copy is sealed, so a write that went round the copying would fail."""

        def sealed_unless_a_copy(folder: Path) -> D:
            database = make(folder)
            database.is_sealed = database.source not in self._writable
            return database

        return super().keep(key, sealed_unless_a_copy)

    def before_a_write(self, caller: Caller, source: str) -> None:
        real = caller.workspace.get(Source, source)
        if real.holds_files or not real.backend().writes:
            return
        with self._copying, self._refusing(caller, real):
            _refuse_other_databases(caller, real)
            if self._is_closed:
                raise NoSafeCopy("the case has ended")
            if (place := self._place_of(real)) not in self._copies:
                self._copies[place] = self._copy(real.open(caller))

    def close(self) -> None:
        """After Ctrl-C, a step's thread may still be making a copy."""
        self._is_closed = True
        if self._copying.locked():
            _log.warning("A scratch copy is still being made. It is dropped as soon as it is done.")
        # Ctrl-C reaches only the main thread, and Python waits for this one before it exits.
        (dropper := threading.Thread(target=self._drop_the_copies)).start()
        dropper.join()

    def _drop_the_copies(self) -> None:
        """A server that has gone away must not cost the eval its report."""
        with self._copying:
            try:
                self._dropping.close()
            except Exception as error:
                message = "A scratch database %s… could not be dropped (%s). Drop it by hand."
                _log.warning(message, PREFIX, type(error).__name__)
        super().close()

    def _place_of(self, source: Source) -> Hashable:
        """Two sources with one file or one url share a copy, as they share the database."""
        product, url = _product_of(source), source.resolved_url()
        if product in _KEPT_IN_A_FILE:
            written = Path(str(url.database).removeprefix("file:")).expanduser()
            return (self._folder / written).resolve()
        return url, source.schema_ if product in _A_SCHEMA_IS_A_DATABASE else None

    def _copy(self, real: Database) -> Json:
        if (copier := _COPIERS.get(real.backend.language.title)) is None:
            raise NoSafeCopy(f"Deskhand has no way to copy {real.backend.language.title}")
        copying = resolve_name(f"{__package__}.{copier}")(real, self._own)
        with real.explaining():
            try:
                return dict(self._dropping.enter_context(copying))
            except sa.exc.DBAPIError as error:
                raise NoSafeCopy(real.backend.diagnose(error.orig or error)[1]) from None
            except OSError as error:
                raise NoSafeCopy(str(error.strerror)) from None

    @contextmanager
    def _refusing(self, caller: Caller, source: Source) -> Iterator[None]:
        try:
            yield
        except (NoSafeCopy, DeskhandError) as error:
            cause = caller.workspace.secrets().mask_message(str(error).rstrip("."))
            message = (
                f"An eval writes only to a copy, and '{source.name}' cannot be copied: {cause}."
            )
            self._refusals.append(message)
            raise Refused(message, code="not_in_an_eval") from None


def _product_of(source: Source) -> str:
    return source.backend().language.title


def _refuse_other_databases(caller: Caller, source: Source) -> None:
    if _product_of(source) in _A_SCHEMA_IS_A_DATABASE:
        for table in caller.workspace.all(Table):
            if table.source == source.name and table.schema_:
                raise NoSafeCopy(
                    f"the table {table.name} has a `schema`, which would lead to the real "
                    "database. Give that `schema` to a source instead"
                )
