"""Backup, restore and the move to PostgreSQL: a dump, a load, and the two joined."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.environment import STATE_URL
from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.housekeeping import backup_file
from deskhand.housekeeping.dumping import Entry, entries_of, no_state
from deskhand.housekeeping.loading import insist_on_rest, load
from deskhand.runs.state import MOVED_MARK, STATE_FOLDER, State

_ONE_MOMENT = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}


def back_up(folder: Path, file: Path) -> Json:
    """No writer waits for it, and the state is not migrated."""
    state, summary = _existing(State(folder)), {"rows": 0, "in_flight": 0}
    with _opened(state) as engine, engine.connect() as connection:
        connection.exec_driver_sql(_ONE_MOMENT[engine.dialect.name])
        backup_file.write(file, _counted(entries_of(state, connection), summary))
    return summary


def restore(folder: Path, file: Path, *, replace: bool) -> Json:
    entries, state = backup_file.read(file), State(folder)
    with _opened(state) as engine:
        return load(state, engine, entries, replace=replace)


def move_to_postgres(folder: Path, *, replace: bool) -> Json:
    """The embedded state is locked meanwhile, and is marked once the other has committed."""
    source, target = State(folder, always_in_the_folder=True), State(folder)
    mark = folder / STATE_FOLDER / MOVED_MARK
    if target.url.get_backend_name() != "postgresql":
        raise InputError(f"Set {STATE_URL} to the PostgreSQL database that the state is to go to.")
    if mark.exists():
        raise InputError(f"The embedded state has been moved already, as {mark} says.")
    with _opened(_existing(source)) as embedded, embedded.connect() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        insist_on_rest(connection)
        with _opened(target) as engine:
            summary = load(target, engine, entries_of(source, connection), replace=replace)
        mark.write_text(f"The state was moved to PostgreSQL at {summary['made_at']}.\n")
    return summary


def _existing(state: State) -> State:
    """To connect would make the file."""
    if state.url.get_backend_name() == "sqlite" and not Path(str(state.url.database)).exists():
        raise no_state()
    return state


@contextmanager
def _opened(state: State) -> Iterator[sa.Engine]:
    with state.explaining():
        engine = state.unmigrated_engine()
        try:
            yield engine
        finally:
            engine.dispose()


def _counted(entries: Iterator[Entry], summary: Json) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, list):
            summary["rows"] += 1
        elif "in_flight" in entry:
            summary["in_flight"] += 1
        elif "version" in entry:
            summary |= entry
        yield entry
