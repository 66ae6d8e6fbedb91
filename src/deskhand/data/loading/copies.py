"""The SQLite copy through which datasets are queried, kept in step with their files."""

import hashlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from deskhand.core.errors import DefinitionError, DeskhandError, InputError, SourceError, suggestion
from deskhand.core.values import to_text
from deskhand.data.database import Database
from deskhand.data.loading.bulk import Bulk
from deskhand.data.loading.load import Load
from deskhand.data.loading.new_table import create_table, notes_on_storage
from deskhand.data.shape import Shape, reflect
from deskhand.data.source import Source
from deskhand.data.sql.names import exact, spelling
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table, stamp_of
from deskhand.runs.state import STATE_FOLDER

COPY_FILE = f"{STATE_FOLDER}/datasets.db"
_READER_VERSION = 1
"""Raise it when a file would be read differently, so that old copies are made again."""
_MOST_TRIES = 5

_made = sa.Table(
    "made",
    sa.MetaData(),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("stamp", sa.Text),
    sa.Column("notes", sa.JSON),
)


@dataclass(frozen=True)
class Recipe:
    """All that a dataset's copy depends on, apart from the file's content."""

    name: str
    file: str
    options: ReadOptions
    key: tuple[str, ...]
    types: tuple[tuple[str, str], ...]

    @property
    def physical(self) -> str:
        """SQLite could not tell Prices from prices, and keeps some names for itself."""
        return f"dataset_{hashlib.sha256(self.name.encode()).hexdigest()[:12]}"

    def path(self, folder: Path) -> Path:
        return folder / Path(self.file).expanduser()

    def stamp(self, folder: Path) -> str:
        return to_text([_READER_VERSION, self, stamp_of(self.path(folder))])


class Copies(Database):
    """Each transaction sees every dataset as its file was when the transaction began."""

    def __init__(
        self, source: Source, folder: Path, recipes: Sequence[Recipe], *, discreet: bool
    ) -> None:
        """`discreet` keeps a broken file's values out of the errors."""
        super().__init__(source, folder)
        self._folder, self._discreet = folder, discreet
        self._recipes = {recipe.name: recipe for recipe in recipes}
        self._writer = Database(source, folder)
        self._lock = threading.Lock()
        self._faults: dict[str, tuple[str, DeskhandError]] = {}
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
            if (self._folder / COPY_FILE).exists():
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
            return connection.scalar(sa.select(_made.c.notes).where(_made.c.name == name)) or []

    def close(self) -> None:
        self._writer.close()
        super().close()

    def _stale(self, connection: sa.Connection, stamps: Mapping[str, str]) -> list[str]:
        """Reading the stamps also fixes the moment that the transaction sees."""
        made = {}
        if connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'made'").all():
            made = dict(connection.execute(sa.select(_made.c.name, _made.c.stamp)).tuples().all())
        behind = [name for name, stamp in stamps.items() if made.get(name) != stamp]
        faults = {
            name: error.message
            for name, (stamp, error) in self._faults.copy().items()
            if name in behind and stamp == stamps[name]
        }
        connection.info.update(stamps=stamps, faults=faults)
        return [name for name in behind if name not in faults]

    def _refresh(self, stamps: Mapping[str, str]) -> None:
        with self._lock, self._alone():
            with super().transaction() as connection:
                stale = self._stale(connection, stamps)
            for name in stale:
                try:
                    self._copy(self._recipes[name], stamps[name])
                except SourceError:
                    raise
                except DeskhandError as error:
                    self._faults[name] = stamps[name], error

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Another process waits for the copy, however long it takes, and does not make it again."""
        copy = self._folder / COPY_FILE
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

    def _copy(self, recipe: Recipe, stamp: str) -> None:
        types = dict(recipe.types)
        table = read_table(
            recipe.path(self._folder),
            recipe.options,
            set_with="keys",
            type_of=lambda name: types.get(spelling(exact(name), types) or ""),
        )
        names, bulk = [column.name for column in table.columns], Bulk.of(self._writer.backend)
        key = [_column_named(name, names, recipe) for name in dict.fromkeys(recipe.key)]
        notes = [*table.notes, *notes_on_storage(bulk, table)]

        def prepare(connection: sa.Connection) -> Shape:
            _made.create(connection, checkfirst=True)
            entry = {"name": recipe.name, "stamp": stamp, "notes": notes}
            connection.execute(_made.insert().prefix_with("OR REPLACE"), entry)
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {recipe.physical}")
            return create_table(bulk, connection, ("main", recipe.physical), table, names, key)

        try:
            Load(self._writer, table, names, prepare).commit()
        except DeskhandError as error:
            if error.code != "constraint":
                raise
            place = error.message.partition(": the database refused")[0]
            raise InputError(
                f"{place}: its key, {', '.join(key)}, is empty or is that of an earlier row."
            ) from None


def _column_named(name: str, known: Sequence[str], recipe: Recipe) -> str:
    if (found := spelling(exact(name), known)) is None:
        raise InputError(
            f"{recipe.file} has no column '{name}' for its key.{suggestion(name, known)}"
        )
    return found
