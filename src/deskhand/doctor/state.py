"""Whether the state can be used by this release, and anything works on its runs."""

import os
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.environment import STATE_URL
from deskhand.core.workspace import Workspace
from deskhand.doctor import postgres_state
from deskhand.doctor.finding import Finding
from deskhand.doctor.postgres_state import AREA
from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS
from deskhand.runs.migrations.history import VERSIONS, version_of
from deskhand.runs.state import State, StateError, timestamp
from deskhand.runs.tables import pauses, runs, workers
from deskhand.search.documents.documents import Documents
from deskhand.search.embedding import Embedding

__all__ = ["AREA", "findings"]

_LATE_SECONDS = 60
_FOR_A_FILE = "Restore the file, or name another."
_FOR_A_SERVER = "Check that it is running, and the URL's address, user, password and grants."
_IS_NEW = Finding(AREA, "ok", "database", "There is no state yet. The first run makes it.")


def findings(workspace: Workspace) -> Iterator[Finding]:
    state = State(workspace.folder)
    is_a_file = state.url.get_backend_name() == "sqlite"
    if is_a_file and not _writable_file(state).exists():
        yield _IS_NEW
        return
    try:
        with state.as_found() as connection:
            version = version_of(connection)
            if not is_a_file:
                postgres_state.require_rights(connection, migrating=version != VERSIONS[-1])
            yield _of_version(version, "SQLite" if is_a_file else "PostgreSQL")
            if not is_a_file and any(isinstance(e, Embedding | Documents) for e in workspace):
                yield postgres_state.of_pgvector(connection)
            if version == VERSIONS[-1]:
                yield _of_workers(connection)
    except StateError as error:
        if not (os.environ.get(STATE_URL) and error.__cause__):
            raise
        # Of a named database, the error gives only the driver's words.
        advice = _FOR_A_FILE if is_a_file else _FOR_A_SERVER
        raise StateError(f"{error.message.rstrip('.')}. {advice}") from None


def _writable_file(state: State) -> Path:
    """SQLite writes beside its file too. Only the workspace's own state folder is ever made."""
    file = Path(str(state.url.database))
    is_made = not os.environ.get(STATE_URL) and not file.parent.exists()
    folder = file.parent.parent if is_made else file.parent
    is_writable = folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)
    if not is_writable or (file.exists() and not os.access(file, os.W_OK)):
        raise StateError(
            f"The state cannot be written to {file}. Make sure that {folder} is a folder whose "
            f"files this user may write, or name another place in {STATE_URL}."
        )
    return file


def _of_version(version: str | None, product: str) -> Finding:
    if version is None:
        return _IS_NEW
    if version == VERSIONS[-1]:
        return Finding(AREA, "ok", "database", f"{product}, at this release's version.")
    message = (
        f"It has version {version}, and the next run migrates it to {VERSIONS[-1]}, which an older "
        "Deskhand cannot open. First stop the older processes, and back it up."
    )
    return Finding(AREA, "warning", "database", message)


def _of_workers(connection: sa.Connection) -> Finding:
    """Every process that runs anything has a heartbeat, so a late run is the surer sign."""

    def count(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> int:
        query = sa.select(sa.func.count()).select_from(table).where(*conditions)
        return connection.execute(query).scalar_one()

    late, is_running = timestamp(-_LATE_SECONDS), runs.c.status == "running"
    alive = count(workers, workers.c.seen_at > timestamp(-DEAD_AFTER_SECONDS))
    if not alive and (unfinished := count(runs, is_running)):
        message = f"Runs that are queued or were cut off: {unfinished:,}. No worker is alive."
        return Finding(AREA, "warning", "workers", f"{message} Start `deskhand worker`.")
    not_begun = count(runs, is_running, runs.c.events.is_(None), runs.c.started_at < late)
    is_due = sa.exists().where(pauses.c.run == runs.c.id, pauses.c.due_at < late)
    if overdue := not_begun + count(runs, runs.c.status == "waiting", is_due):
        message = f"Runs that have waited over a minute for a worker: {overdue:,}."
        return Finding(AREA, "warning", "workers", f"{message} Start another `deskhand worker`.")
    return Finding(AREA, "ok", "workers", f"No run is late. Processes alive: {alive:,}.")
