"""A scripted model that speaks Chat Completions, and takes as long as a hosted one."""

import asyncio
import json
import random
import re
import socket
import uuid
from collections.abc import AsyncIterator

SECONDS_TO_THINK = (1.0, 2.0)
SECONDS_TO_WRITE, PIECES = 1.0, 10
A_WRITE = "Note that"

_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n"


def be_the_model(listener: socket.socket) -> None:
    async def serve() -> None:
        await (await asyncio.start_server(_reply, sock=listener, backlog=1024)).serve_forever()

    asyncio.run(serve())


async def _reply(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
    await asyncio.sleep(random.uniform(*SECONDS_TO_THINK))
    writer.write(_HEAD)
    async for choice in _choices(json.loads(body)["messages"][-1]):
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        chunk["choices"] = [{"index": 0, "delta": {}, "finish_reason": None} | choice]
        writer.write(f"data: {json.dumps(chunk)}\n\n".encode())
    writer.write(b"data: [DONE]\n\n")
    writer.close()


async def _choices(last: dict) -> AsyncIterator[dict]:
    """A call for what a user says, and an answer for its result."""
    if last["role"] == "user":
        is_a_write = last["content"].startswith(A_WRITE)
        given = {"words": last["content"]} if is_a_write else {"status": "open"}
        function = {"name": "Note" if is_a_write else "Orders", "arguments": json.dumps(given)}
        call = {"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}
        yield {"delta": {"role": "assistant", "tool_calls": [call]}}
        yield {"finish_reason": "tool_calls"}
        return
    for _ in range(PIECES):
        yield {"delta": {"content": "That is all done. "}}
        await asyncio.sleep(SECONDS_TO_WRITE / PIECES)
    yield {"finish_reason": "stop"}
