"""The loopback server through which a peer's process reaches the model and the tools.

The model gets the same engine, window, temperature and longest reply as under Deskhand, and its
tokens are counted by that engine. A peer that has not replied after MOST_MODEL_CALLS, or has filled
the window, is stopped, and is judged by what it has shown and changed until then.
"""

import asyncio
import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from benchmarks.staff_requests.peers.playing import CallTool
from benchmarks.staff_requests.peers.tool_format import messages_for, reply_in
from deskhand.core.errors import ModelError
from deskhand.core.values import Json
from deskhand.llm.messages import Client, ModelReply, ModelRequest, WastedReply
from deskhand.llm.usage.estimate import with_tokens

MOST_MODEL_CALLS = 5
_STOPPED = "I could not finish."


class Gateway:
    def __init__(self, client: Client) -> None:
        self.replies: list[ModelReply] = []
        self._client, self._calls_left = client, 0
        self._call_tool: CallTool

    def begin_message(self, call_tool: CallTool) -> None:
        self._call_tool, self._calls_left = call_tool, MOST_MODEL_CALLS

    def call_tool(self, body: Json) -> Json:
        return {"text": self._call_tool(body["name"], body["arguments"])}

    def complete(self, body: Json) -> Json:
        message = reply_in(self._written(ModelRequest(messages=messages_for(body))))
        ending = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": message, "finish_reason": ending}
        about = {"id": secrets.token_hex(8), "object": "chat.completion", "created": 1}
        return about | {"model": body["model"], "choices": [choice]}

    def _written(self, request: ModelRequest) -> str:
        if not self._calls_left:
            return _STOPPED
        self._calls_left -= 1
        try:
            reply = asyncio.run(self._client.complete(request, lambda _: None))
        except WastedReply as cut_off:
            reply = cut_off.reply
        except ModelError as error:
            # Tools that do not fit even once would make the comparison meaningless.
            if error.code == "prompt_too_long" and len(request.messages) > 2:
                return _STOPPED
            raise
        self.replies.append(with_tokens(request, reply))
        return reply.text


@contextmanager
def serving(gateway: Gateway) -> Iterator[str]:
    """Gives its address, whose random path keeps other local programs out."""
    secret = secrets.token_hex(16)
    routes = {f"/{secret}/chat/completions": gateway.complete, f"/{secret}/tool": gateway.call_tool}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path not in routes:
                self.send_error(404)
                return
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            content = json.dumps(routes[self.path](body)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{secret}"
        finally:
            server.shutdown()
