"""Requests as the console makes them. A library's client would take much of the server's core."""

import asyncio
import json
import time
import uuid
from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    status: int
    head: str
    text: str
    seconds: float

    def json(self) -> dict:
        return json.loads(self.text)


@dataclass(frozen=True)
class Client:
    port: int
    tokens: dict[str, str]

    async def send(self, user: str, path: str, body: dict | None = None) -> Reply:
        """On a connection of its own, and in HTTP/1.0, whose reply ends where that closes."""
        began, content = time.perf_counter(), "" if body is None else json.dumps(body)
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.0", "Host: 127.0.0.1"]
        lines += [f"Authorization: Bearer {self.tokens[user]}", f"Idempotency-Key: {uuid.uuid4()}"]
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write("\r\n".join([*lines, "", content]).encode())
        head, _, text = (await reader.read()).decode().partition("\r\n\r\n")
        writer.close()
        return Reply(int(head.split()[1]), head, text, time.perf_counter() - began)

    async def fetch(self, user: str, path: str, body: dict | None = None) -> Reply:
        if (reply := await self.send(user, path, body)).status >= 300:
            raise SystemExit(f"{path} gave {reply.status}: {reply.text}")
        return reply

    async def say(self, user: str, message: str, conversation: str | None = None) -> Reply:
        body = {"message": message, "conversation": conversation, "background": True}
        return await self.send(user, "/api/ask", body | {"agent": "Clerk"})

    async def follow(self, user: str, run: str) -> dict:
        """The last event of a run's stream, which is its result."""
        stream = await self.fetch(user, f"/api/runs/{run}/events")
        return json.loads(stream.text.rpartition("data: ")[2])
