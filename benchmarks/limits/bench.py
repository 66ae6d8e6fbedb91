"""A workspace of its own for one trial, with a database, a scripted model and a server."""

import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.limits.service import Answer, Service
from deskhand import Deskhand, DeskhandError, Result
from deskhand.core.problems import InvalidWorkspace
from deskhand.server.serving import serving
from deskhand.testing import ScriptedModel, Turn
from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import Office

Work = Callable[[], object]
"""It raises a DeskhandError where the input is refused."""

ECHO = """
kind: json
name: Echo
select: length($text || $list || $object)
inputs:
  text: {required: false}
  list: {type: "integer[]", required: false}
  object: {type: object, required: false}
"""
TALKER = "{kind: agent, name: Talker, description: Talks., tools: Echo}"

_MOST_WRITTEN = 60_000_000


class _Model(ScriptedModel):
    def begin(self, *turns: Turn) -> None:
        super().__init__(*turns, vision=True)


class Bench(Office):
    @cached_property
    def model(self) -> _Model:
        return _Model(vision=True)

    @cached_property
    def desk(self) -> Deskhand:
        return self.open(self.model)

    @cached_property
    def db(self) -> SQLiteDatabase:
        return SQLiteDatabase(self.folder / "company.db")

    def define(self, *definitions: str | dict[str, Any]) -> "Bench":
        texts = (each if isinstance(each, str) else json.dumps(each) for each in definitions)
        (self.folder / "definitions.yaml").write_text("\n---\n".join(texts))
        return self

    def things(self, count: int, name: str = "'tea'", **settings: object) -> "Bench":
        """A table of so many rows, which all belong to the one row of `owners`."""
        self.db.run(
            f"""
            CREATE TABLE IF NOT EXISTS owners (id INTEGER PRIMARY KEY);
            CREATE TABLE IF NOT EXISTS things (
                id INTEGER PRIMARY KEY, owner INTEGER REFERENCES owners (id), name TEXT
            );
            REPLACE INTO owners VALUES (1);
            DELETE FROM things;
            WITH n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {count})
            INSERT INTO things SELECT id, 1, {name} FROM n;
            """
        )
        return self.connect(self.db, "owners", "things", **settings)

    def file(self, name: str, content: str | bytes) -> Path:
        (path := self.folder / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    def padded(self, name: str, head: str, size: int, filler: str = " ") -> Path:
        """A file of this size. The end of a huge one is a hole, which takes no room."""
        written = min(size, _MOST_WRITTEN)
        path = self.file(name, (head + filler * (written // len(filler) + 1))[:written])
        os.truncate(path, size)
        return path

    def check(self) -> None:
        if mistakes := [each for each in Deskhand.check(self.folder) if not each.advice]:
            raise InvalidWorkspace(mistakes)

    def load(self) -> None:
        """For kinds whose advice would need a model."""
        Deskhand.open(self.folder).close()

    def calling(self, action: str, **given: Any) -> Callable[[], dict[str, Any]]:
        desk = self.desk
        return lambda: output_of(desk.call(action, given))

    def sending(
        self, method: str, path: str, *, expecting: int = 0, **content: Any
    ) -> Callable[[], httpx2.Response]:
        """`expecting` is the status of a request that passes the limit, and fails after that."""
        client = self._client

        def send() -> httpx2.Response:
            reply = client.request(method, path, **content)
            if not reply.is_success and reply.status_code != expecting:
                error = reply.json()["error"]
                raise DeskhandError(error["message"], code=error["code"])
            return reply

        return send

    def service(self, answer: Answer) -> str:
        """The address of a loopback server that gives these answers."""
        self._service.answer = answer
        return self._service.url

    @cached_property
    def _service(self) -> Service:
        return Service()

    @cached_property
    def _client(self) -> httpx2.Client:
        url = self.enter_context(serving(self.desk, worker=False)).url()
        signed_in = {"Authorization": f"Bearer {self.desk.token('admin')}"}
        return httpx2.Client(base_url=url, headers=signed_in, timeout=None, trust_env=False)


def output_of(result: Result) -> dict[str, Any]:
    if result.status == "failed":
        raise DeskhandError(result.error["message"], code=result.error["code"])
    return result.output
