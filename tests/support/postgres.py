"""A real PostgreSQL server: one that was named or started, or a throwaway one."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.missing import do_without
from tests.support.servers import known_url

_INSTALLED_BY_MAKE = Path(__file__).parents[2] / ".services/postgres/programs/bin"


@contextmanager
def server():
    if url := known_url("postgres"):
        yield url
        return
    if programs() is None:
        do_without("PostgreSQL is not installed, and DESKHAND_TEST_POSTGRES names no server.")
    with throwaway() as (url, _):
        yield url


def has_pgvector(db):
    return bool(db.rows("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"))


def require_pgvector(db):
    if not has_pgvector(db):
        do_without("The server lacks pgvector. Name one that has it in DESKHAND_TEST_POSTGRES.")


def programs():
    """The folder of `make postgres`, or else of the system's newest PostgreSQL."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = next(iter([*_INSTALLED_BY_MAKE.glob("initdb"), *debian]), shutil.which("initdb"))
    return Path(initdb).resolve().parent if initdb else None


@contextmanager
def throwaway():
    """Its URL, and a function that restarts it without warning."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs() / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        port = _free_port()
        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        starting = ("-w", "-l", f"{folder}/log", "-o", f"{options} -c max_connections=200")
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", *starting, "start")
        try:
            yield (
                f"postgresql://postgres@127.0.0.1:{port}/postgres",
                lambda: run("pg_ctl", *starting, "-m", "immediate", "restart"),
            )
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
