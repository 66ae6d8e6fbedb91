"""Throwaway homes for the books and the state."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

_OF_THE_TESTS = Path(__file__).parents[2] / ".services/postgres/programs/bin"


@dataclass(frozen=True)
class Databases:
    books: str
    state: str
    restart: Callable[[], None] | None = None


@contextmanager
def on_sqlite() -> Iterator[Databases]:
    with tempfile.TemporaryDirectory() as folder:
        yield Databases(f"sqlite:///{folder}/books.db", f"sqlite:///{folder}/state.db")


@contextmanager
def on_postgres() -> Iterator[Databases]:
    """A server of its own, since a restart ends all of its connections without warning."""
    if (programs := postgres_programs()) is None:
        raise SystemExit("PostgreSQL is not installed. `make postgres` installs it.")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        starting = ("-w", "-l", f"{folder}/log", "-o", f"{options} -c max_connections=200")
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", *starting, "start")
        try:
            server = f"postgresql://postgres@127.0.0.1:{port}"
            execute(f"{server}/postgres", "CREATE DATABASE state")
            yield Databases(
                f"{server}/postgres",
                f"{server}/state",
                lambda: run("pg_ctl", *starting, "-m", "immediate", "restart"),
            )
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def postgres_programs() -> Path | None:
    installed = [*_OF_THE_TESTS.glob("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    initdb = next(iter(installed), shutil.which("initdb"))
    return Path(initdb).resolve().parent if initdb else None


def execute(url: str, statement: str) -> list[tuple]:
    address = url.replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(address, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        found = connection.exec_driver_sql(statement)
        return [tuple(row) for row in found] if found.returns_rows else []
