"""How one dataset is copied into SQLite."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.errors import InputError, suggestion
from deskhand.core.values import to_text
from deskhand.data.database import Database
from deskhand.data.loading.bulk import Bulk
from deskhand.data.loading.load import Load, RowRefused
from deskhand.data.loading.new_table import create_table, notes_on_storage
from deskhand.data.shape import Shape
from deskhand.data.sql.names import exact, spelling
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table, stamp_of

# Raise this when a file would be read differently, so that old copies are made again.
_READER_VERSION = 2

made = sa.Table(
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

    def stamp(self, folder: Path) -> str:
        return to_text([_READER_VERSION, self, stamp_of(folder / self.file)])

    def copy(self, database: Database, stamp: str) -> None:
        """The rows and their stamp are replaced in one transaction."""
        types, bulk = dict(self.types), Bulk.of(database.backend)
        table = read_table(
            database.backend.settings.folder / self.file,
            self.options,
            set_with="keys",
            type_of=lambda name: types.get(spelling(exact(name), types) or ""),
        )
        names = [column.name for column in table.columns]
        key = list(dict.fromkeys(self._key_column(name, names) for name in self.key))
        notes = [*table.cautions, *notes_on_storage(bulk, table)]

        def prepare(connection: sa.Connection) -> Shape:
            made.create(connection, checkfirst=True)
            entry = {"name": self.name, "stamp": stamp, "notes": notes}
            connection.execute(made.insert().prefix_with("OR REPLACE"), entry)
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {self.physical}")
            return create_table(bulk, connection, ("main", self.physical), table, names, key)

        try:
            Load(database, table, names, prepare).commit()
        except RowRefused as refused:
            raise InputError(
                f"{refused.place}: its key, {', '.join(key)}, is empty or is an earlier row's."
            ) from None

    def _key_column(self, name: str, known: Sequence[str]) -> str:
        if (found := spelling(exact(name), known)) is None:
            raise InputError(
                f"{self.file} has no column '{name}' for its key.{suggestion(name, known)}"
            )
        return found
