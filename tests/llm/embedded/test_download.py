"""The first start, against a model hub on loopback."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.workspaces import failure_of

CONTENT = random.Random(1).randbytes(300_000)
FILE = "/acme/tiny/resolve/main/tiny.gguf"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.file = FILE
        self.breaks_at = len(CONTENT)
        self.honours_ranges = True
        self.content = CONTENT
        self.first_replies = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        hub.requests.append((self.path, start))
        if hub.first_replies:
            status, *header = hub.first_replies.pop(0)
            self.send_response(status)
            self.send_header(*header)
            self.end_headers()
            return
        if self.path != hub.file:
            self.send_error(403)
            return
        start = start if hub.honours_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.send_header("ETag", f'"{hashlib.sha256(CONTENT).hexdigest()}"')
        self.end_headers()
        self.wfile.write(hub.content[start : hub.breaks_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("DESKHAND_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("DESKHAND_MODEL", "embedded:acme/tiny/tiny.gguf")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        yield server
        server.shutdown()


@pytest.fixture
def start(office):
    """Asks, and gives the message. What the hub serves is no model, so every start fails."""
    desk = office.write("{kind: agent, name: Assistant}").open()
    return lambda: failure_of(desk.ask("Hello"))[1]


@pytest.fixture
def stored(tmp_path):
    return tmp_path / "cache/models/acme/tiny/tiny.gguf"


def test_a_download_shows_progress_and_happens_once(hub, start, stored, capfd):
    assert "is not a GGUF file" in start()
    assert "is not a GGUF file" in start()
    assert stored.read_bytes() == CONTENT
    assert hub.requests == [(FILE, 0)]
    printed = capfd.readouterr()
    assert ("100%" in printed.err, printed.out) == (True, "")


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_an_interrupted_download_carries_on(hub, start, stored, honours_ranges):
    hub.breaks_at = 100_000
    assert "broke off" in start()
    assert not stored.exists()
    hub.breaks_at, hub.honours_ranges = len(CONTENT), honours_ranges
    start()
    assert hub.requests[-1] == (FILE, 100_000)
    assert stored.read_bytes() == CONTENT


def test_a_busy_hub_is_asked_again_unless_it_wants_a_long_wait(hub, start, stored):
    busy = (503, "Retry-After", "0")
    hub.first_replies = [*[busy] * 3, (429, "RateLimit", '"resolvers";r=0;t=9000')]
    assert "status 503" in start()
    assert "status 429" in start()
    hub.first_replies = [busy, (429, "RateLimit", '"resolvers";r=0;t=0')]
    start()
    assert stored.read_bytes() == CONTENT


def test_a_damaged_download_is_not_kept(hub, start, stored):
    hub.content = bytes(len(CONTENT))
    assert "damaged" in start()
    hub.first_replies = [(307, "Location", FILE)]
    assert "damaged" in start()
    hub.content = CONTENT
    start()
    assert stored.read_bytes() == CONTENT


def test_the_defaults_are_tried_in_order(hub, start, monkeypatch):
    monkeypatch.delenv("DESKHAND_MODEL")
    assert "DESKHAND_MODEL=embedded:PATH" in start()
    assert [path.split("/resolve")[0] for path, _ in hub.requests] == [
        "/Qwen/Qwen3-1.7B-GGUF",
        "/HuggingFaceTB/SmolLM2-1.7B-Instruct",
    ]


def test_no_network_on_the_first_start_says_what_to_do(hub, start, monkeypatch):
    monkeypatch.delenv("DESKHAND_MODEL")
    hub.shutdown()
    hub.server_close()
    message = start()
    assert "cannot be reached" in message
    assert "connect and try again" in message


def test_a_default_that_breaks_off_is_not_passed_over(hub, start, monkeypatch):
    monkeypatch.delenv("DESKHAND_MODEL")
    hub.file, hub.breaks_at = "/Qwen/Qwen3-1.7B-GGUF/resolve/main/Qwen3-1.7B-Q8_0.gguf", 1000
    assert "the download carries on" in start()
    assert {path for path, _ in hub.requests} == {hub.file}
