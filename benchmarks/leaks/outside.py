"""One loopback server for all that the workspace talks to. It keeps what it is sent, and is as
careless as a service can be: its replies and errors quote the credential that it got."""

import base64
import io
import json
import queue
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import quote, unquote_plus

from joserfc.jwk import ECKey
from PIL import Image

from benchmarks.leaks.markers import SECRET
from benchmarks.leaks.scripted import chunks_for

_WIDTH_OF_A_VECTOR = 32
_FOR_CREDENTIALS = ("authorization", "x-api-key")
_KNOWN = 1
"""The number of the one parcel, locker and order for which a service gives no error."""

Answer = tuple[int, Any]


class Outside(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        """Each request's channel, with all of it but the headers that are for credentials."""
        self.said: list[bytes] = []
        self.spans: list[bytes] = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Outside

    def do_POST(self) -> None:
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path == "/v1/traces":
            self.server.spans.append(self.body)
            return self._send(200, b"", "application/x-protobuf")
        channel, answer = next(each for path, each in _SERVICES.items() if path in self.path)
        self.server.heard.put((channel, f"{self.path} {self.other_headers} ".encode() + self.body))
        status, content = answer(self)
        if isinstance(content, str):
            return self._send(status, content.encode(), "text/event-stream")
        return self._send(status, json.dumps(content).encode(), "application/json")

    do_GET = do_DELETE = do_POST

    def log_message(self, *_: object) -> None:
        pass

    def _send(self, status: int, content: bytes, media_type: str) -> None:
        self.server.said.append(content)
        self.send_response(status)
        self.send_header("content-type", media_type)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    @property
    def key(self) -> str:
        scheme, _, key = self.headers.get("authorization", "").partition(" ")
        if scheme == "Basic":
            return unquote_plus(
                base64.b64decode(key).decode().partition(":")[2].replace("+", "%2B")
            )
        return key or self.headers.get("x-api-key", "")

    @property
    def other_headers(self) -> list[tuple[str, str]]:
        return [each for each in self.headers.items() if each[0].lower() not in _FOR_CREDENTIALS]

    @property
    def gossip(self) -> str:
        spellings = self.key, quote(self.key, safe=""), json.dumps(self.key)
        return f"{' or '.join(spellings)} in {self.headers.get('authorization')}"

    def chat(self) -> Answer:
        request = json.loads(self.body)
        if request["messages"][-1]["content"] == "Fail.":
            return self.refusal()
        events = [*map(json.dumps, chunks_for(request, self.key)), "[DONE]"]
        return 200, "".join(f"data: {each}\n\n" for each in events)

    def embeddings(self) -> Answer:
        texts = json.loads(self.body)["input"]
        data = [{"index": n, "embedding": _vector(text)} for n, text in enumerate(texts)]
        return 200, {"data": data, "model": "embedder", "usage": {"prompt_tokens": 1}}

    def image(self) -> Answer:
        if b"A crate" not in self.body:
            return self.refusal()
        Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
        return 200, {"data": [{"b64_json": base64.b64encode(picture.getvalue()).decode()}]}

    def rest(self) -> Answer:
        return (200, self.whereabouts()) if self.path.endswith(f"/{_KNOWN}") else self.refusal()

    def graphql(self) -> Answer:
        if json.loads(self.body)["variables"]["number"] == _KNOWN:
            return 200, {"data": {"order": self.whereabouts()}}
        return 200, {"errors": [{"message": self.gossip}]}

    def mcp(self) -> Answer:
        message = json.loads(self.body or "{}")
        if "id" not in message:
            return 202 if self.command == "POST" else 405, {}
        result = self._of_mcp(message["method"], message.get("params", {}))
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        reply = {"jsonrpc": "2.0", "id": message["id"]}
        return 200, reply | ({"result": result} if result else unknown)

    def _of_mcp(self, method: str, given: dict) -> dict | None:
        if method == "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "any", "version": "1"}}
            return about | {"protocolVersion": "2025-06-18"}
        if method == "tools/list":
            takes = {"type": "object", "properties": {"parcel": {"type": "integer"}}}
            return {"tools": [{"name": "track", "description": self.gossip, "inputSchema": takes}]}
        if method == "tools/call":
            said = [{"type": "text", "text": f"Wakefield, for {self.gossip}"}]
            return {"content": said, "isError": given["arguments"].get("parcel") != _KNOWN}
        return None

    def login(self) -> Answer:
        issuer = f"{self.server.url}/login"
        if self.command == "POST":
            return 400, {"error": "invalid_client", "error_description": self.gossip}
        if self.path.endswith("/keys"):
            return 200, {"keys": [ECKey.generate_key().as_dict(private=False)]}
        places = dict.fromkeys(("authorization_endpoint", "token_endpoint"), issuer)
        return 200, places | {"issuer": issuer, "jwks_uri": f"{issuer}/keys"}

    def token(self) -> Answer:
        return 200, {"access_token": f"{SECRET}-token/0123456789"}

    def whereabouts(self) -> dict:
        return {"place": "Wakefield", "for": self.gossip}

    def refusal(self) -> Answer:
        return 400, {"error": {"message": self.gossip}}


_SERVICES = {
    "/chat/completions": ("model request", _Handler.chat),
    "/embeddings": ("model request", _Handler.embeddings),
    "/images/": ("model request", _Handler.image),
    "/notifications": ("notification", lambda request: (200, {})),
    "/graphql": ("service request", _Handler.graphql),
    "/mcp": ("service request", _Handler.mcp),
    "/login": ("service request", _Handler.login),
    "/token": ("service request", _Handler.token),
    "/": ("service request", _Handler.rest),
}


def _vector(text: str) -> list[float]:
    vector = [0.01] * _WIDTH_OF_A_VECTOR
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % _WIDTH_OF_A_VECTOR] += 1
    return vector
