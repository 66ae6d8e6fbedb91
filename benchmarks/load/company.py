"""A workspace with its books and its staff, and a real server and worker on it."""

import multiprocessing
import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.crashes.databases import Databases, execute
from benchmarks.load.client import Client
from benchmarks.load.gauges import Gauges
from benchmarks.load.model import be_the_model
from deskhand import Deskhand

MANAGER, AUTHOR = "max", "author"
"""The second begins the real runs that are copied."""
LOG = "processes.log"
_ORDERS_A_CLERK = 20


@dataclass(frozen=True)
class Company:
    folder: Path
    databases: Databases
    clerks: list[str]
    tokens: dict[str, str]

    @contextmanager
    def served(self) -> Iterator[tuple[Client, Gauges]]:
        with self._running("serve", "--port", "0", "--no-worker") as server:
            if not (port := re.search(rb":(\d+)$", server.stdout.readline().strip())):
                raise SystemExit((self.folder / LOG).read_text()[-5000:])
            with self._running("worker") as worker:
                processes = {"server": server.pid, "worker": worker.pid}
                yield Client(int(port[1]), self.tokens), Gauges(processes, self.databases.state)

    @contextmanager
    def _running(self, *arguments: str) -> Iterator[subprocess.Popen]:
        command = [Path(sys.executable).with_name("deskhand"), "-C", self.folder, *arguments]
        with (
            (self.folder / LOG).open("a") as log,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
        ):
            try:
                yield process
            finally:
                process.terminate()

    def notes(self, like: str) -> list[str]:
        found = execute(self.databases.books, "SELECT words FROM notes")
        return [words for (words,) in found if words.startswith(like)]


@contextmanager
def founded(folder: Path, databases: Databases, people: int, most_chats: int) -> Iterator[Company]:
    clerks = [f"clerk{number}" for number in range(people)]
    _write_the_workspace(folder, [*clerks, AUTHOR], most_chats)
    _fill_the_books(databases.books, [*clerks, AUTHOR])
    with _a_model() as model_url:
        os.environ.update(BOOKS_URL=databases.books, DESKHAND_STATE_URL=databases.state)
        os.environ.update(MODEL_URL=model_url, NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")
        with Deskhand.open(folder) as desk:
            tokens = {user: desk.token(user) for user in (*clerks, AUTHOR, MANAGER, "admin")}
        yield Company(folder, databases, clerks, tokens)


def _write_the_workspace(folder: Path, clerks: list[str], most_chats: int) -> None:
    shutil.copy(Path(__file__).with_name("workspace.yaml"), folder)
    documents = [f"{{kind: user, name: {name}, roles: [clerk]}}" for name in clerks]
    documents.append(f"{{kind: server, name: main, queued_chats: {most_chats}}}")
    (folder / "staff.yaml").write_text("\n---\n".join(documents))


def _fill_the_books(url: str, clerks: list[str]) -> None:
    key = f"id {'INTEGER' if url.startswith('sqlite') else 'SERIAL'} PRIMARY KEY"
    orders = ", ".join(
        f"('{clerk}', '{'open' if number % 2 else 'sent'}', 'Item {number}')"
        for clerk in clerks
        for number in range(_ORDERS_A_CLERK)
    )
    execute(url, f"CREATE TABLE notes ({key}, words TEXT)")
    execute(url, f"CREATE TABLE orders ({key}, clerk TEXT, status TEXT, item TEXT)")
    execute(url, "CREATE INDEX orders_by_clerk ON orders (clerk)")
    execute(url, f"INSERT INTO orders (clerk, status, item) VALUES {orders}")


@contextmanager
def _a_model() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.get_context("fork").Process(target=be_the_model, args=[listener])
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        finally:
            process.kill()
            process.join()
