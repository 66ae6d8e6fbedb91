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


@contextmanager
def server():
    if url := known_url("postgres"):
        yield url
        return
    programs = _programs()
    if programs is None:
        do_without("PostgreSQL is not installed, and DESKHAND_TEST_POSTGRES names no server.")
    with _throwaway(programs) as url:
        yield url


def require_pgvector(db):
    if not db.rows("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        do_without("The server lacks pgvector. Name one that has it in DESKHAND_TEST_POSTGRES.")


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


@contextmanager
def _throwaway(programs):
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        port = _free_port()
        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
