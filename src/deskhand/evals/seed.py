"""The state that every case starts from: what the real one has learned, and none of its history."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from deskhand.accounts.tables import people
from deskhand.ml.tables import contents, models, trainings
from deskhand.runs.migrations.history import VERSION_TABLE, VERSIONS
from deskhand.runs.state import STATE_FOLDER, State, StateError
from deskhand.search.catalog import indexes
from deskhand.search.documents.tables import documents, passages, uploads
from deskhand.search.vectors.tables import collections, vectors

_GIVEN = (people, trainings, models, contents, uploads)
_DERIVED = (collections, vectors, indexes, documents, passages)
"""These follow from the data and the documents, and only save time."""
_ROWS_AT_ONCE = 200


class Seed:
    def __init__(self, workspace: Path, folder: Path) -> None:
        self._folder = folder
        folder.mkdir()
        with self._opened() as seed:
            _take_from(State(workspace), seed)
            self._marks = _marks(seed)

    def planted_in(self, folder: Path) -> State:
        shutil.copytree(self._folder / STATE_FOLDER, folder / STATE_FOLDER)
        return _scratch_state(folder)

    def learn_from(self, state: State) -> None:
        """Keep the indexes that a case has built from the real data, for the cases after it."""
        with state.transaction() as found:
            # A sync may still be at work, so all is read at one moment.
            found.exec_driver_sql("BEGIN")
            marks = _marks(found)
            if marks != self._marks and marks[uploads] == self._marks[uploads]:
                with self._opened() as seed:
                    _copy(found, seed, _DERIVED)
                self._marks = marks

    @contextmanager
    def _opened(self) -> Iterator[sa.Connection]:
        with closing(_scratch_state(self._folder)) as state, state.transaction() as connection:
            yield connection


def _scratch_state(folder: Path) -> State:
    state = State(folder, always_in_the_folder=True)
    state.engine.dispose()
    sa.event.listen(state.engine, "connect", _do_not_wait_for_the_disk)
    return state


def _do_not_wait_for_the_disk(connection: Any, _record: Any) -> None:
    connection.execute("PRAGMA synchronous = OFF")


def _take_from(real: State, seed: sa.Connection) -> None:
    """Not through the state's own engine, which would make or upgrade the real tables."""
    is_a_file = real.url.get_backend_name() == "sqlite"
    if is_a_file and not Path(str(real.url.database)).exists():
        return
    waits = {"timeout": 30} if is_a_file else {"connect_timeout": 10}
    with real.explaining():
        engine = sa.create_engine(real.url, poolclass=sa.NullPool, connect_args=waits)
        with engine.connect() as found:
            one_moment = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            found.exec_driver_sql("BEGIN" if is_a_file else one_moment)
            if _is_set_up(found):
                is_plain = set(found.scalars(sa.select(collections.c.store))) <= {"plain"}
                _copy(found, seed, [*_GIVEN, *(_DERIVED if is_plain else ())])
    # Their cursors count the real feed, so each index is compared with its table once more.
    seed.execute(indexes.update().values(feed_cursor=0, compared_with=None))


def _is_set_up(real: sa.Connection) -> bool:
    if not sa.inspect(real).has_table(VERSION_TABLE):
        return False
    if real.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")) != VERSIONS[-1]:
        raise StateError(
            "The state is from another version of Deskhand, and an eval does not change it. "
            "Run `deskhand runs` once, which brings it up to date."
        )
    return True


def _copy(source: sa.Connection, target: sa.Connection, tables: Sequence[sa.Table]) -> None:
    for table in tables:
        target.execute(table.delete())
        rows = source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in batch])


def _marks(state: sa.Connection) -> dict[sa.Table, list[Any]]:
    """What changes whenever the derived tables or the uploads do."""
    whole = {each: state.execute(each.select()).all() for each in (collections, indexes, documents)}
    uploaded = state.execute(sa.select(*uploads.primary_key, uploads.c.digest)).all()
    return {table: list(rows) for table, rows in (whole | {uploads: uploaded}).items()}
