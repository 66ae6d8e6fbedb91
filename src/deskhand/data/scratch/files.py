"""Copies of SQLite and DuckDB files. Neither can reach another database from within."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from deskhand.core.values import Json
from deskhand.data.database import Database
from deskhand.data.scratch.copying import NoSafeCopy, new_name


@contextmanager
def copy_of_sqlite(real: Database, folder: Path) -> Iterator[Json]:
    """The backup holds one moment, with what is still in the write-ahead log."""
    copy = _place_for(real, folder)
    with real.transaction() as connection, closing(sqlite3.connect(copy)) as target:
        # The backup would wait for a lock without end. This read takes it, within the limit.
        connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").all()
        driver: Any = connection.connection.driver_connection
        try:
            driver.backup(target)
        except sqlite3.Error as error:
            raise NoSafeCopy(str(error)) from None
    yield _leading_to(copy, real)


@contextmanager
def copy_of_duckdb(real: Database, folder: Path) -> Iterator[Json]:
    """An open reader keeps other programs from writing. Closing any handle of the file ends this
    process's lock on it, so the log is copied first."""
    file, copy = _file_of(real), _place_for(real, folder)
    with real.transaction():
        if (log := file.with_name(f"{file.name}.wal")).exists():
            shutil.copyfile(log, copy.with_name(log.name))
        shutil.copyfile(file, copy)
    yield _leading_to(copy, real)


def _file_of(real: Database) -> Path:
    return Path(getattr(real.backend, "file"))  # noqa: B009


def _place_for(real: Database, folder: Path) -> Path:
    """It keeps its name, after which DuckDB names the database."""
    (own := folder / new_name()).mkdir()
    return own / _file_of(real).name


def _leading_to(copy: Path, real: Database) -> Json:
    return {"url": real.backend.settings.url.set(database=str(copy)).render_as_string()}
