"""A web service on loopback, whose answers a trial decides."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass(frozen=True)
class Reply:
    content: Any
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Answer = Callable[[str, Any], Reply]
"""From a request's path, and its JSON."""


class Service(ThreadingHTTPServer):
    answer: Answer

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Service

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        reply = self.server.answer(self.path, json.loads(body or "{}"))
        is_bytes = isinstance(reply.content, bytes)
        content = reply.content if is_bytes else json.dumps(reply.content).encode()
        self.send_response(reply.status)
        usual = {"content-type": "application/json", "content-length": str(len(content))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # A reply that is too large is not read to its end.
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_DELETE = do_POST

    def log_message(self, *_: object) -> None:
        pass
