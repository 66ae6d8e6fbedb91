"""A web service on loopback, whose answers a trial decides."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

_SECONDS_HELD = 1


@dataclass(frozen=True)
class Reply:
    content: Any
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


Answer = Callable[[str, Any], Reply]
"""From a request's path, and its JSON."""


class Crowd:
    """A slow answer, which notes the most requests that it has held at once."""

    def __init__(self) -> None:
        self.most, self._held, self._lock = 0, 0, threading.Lock()

    def __call__(self, *_: object) -> Reply:
        self._count(1)
        time.sleep(_SECONDS_HELD)
        self._count(-1)
        return Reply([1])

    def _count(self, change: int) -> None:
        with self._lock:
            self._held += change
            self.most = max(self.most, self._held)


class Service(ThreadingHTTPServer):
    answer: Answer
    request_queue_size = 100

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
