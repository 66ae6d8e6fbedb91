"""DESKHAND_LLAMA_SERVER, with a program that answers as llama.cpp's server does."""

import json
import sys
from pathlib import Path

import pytest

from tests.runs.processes import wait_until

DEFINITIONS = """
{kind: model, name: own, provider: embedded, id: weights.gguf, window: 2048}
---
{kind: agent, name: Talker, model: own}
"""
SERVER = """
import json, os, pathlib, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
pathlib.Path(__file__).with_name("pid").write_text(str(os.getpid()))
said = {"content": f"{flags['--ctx-size']} at {flags['--host']}", "stop_type": "eos"}
REPLIES = {
    "/health": "{}",
    "/props": json.dumps({"default_generation_settings": {"n_ctx": 2048}}),
    "/apply-template": json.dumps({"prompt": "@@0@@"}),
    "/tokenize": json.dumps({"tokens": [1]}),
    "/completion": f"data: {json.dumps(said)}\\n",
}

class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        has_the_key = self.headers["Authorization"] == f"Bearer {os.environ['LLAMA_API_KEY']}"
        assert has_the_key or self.path == "/health"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(REPLIES[self.path].encode())

    do_GET = do_POST

HTTPServer((flags["--host"], int(flags["--port"])), Handler).serve_forever()
"""


@pytest.fixture
def ask(office, tmp_path):
    office.write(DEFINITIONS).write("GGUF", "weights.gguf")

    def ask_with(source):
        program = tmp_path / "llama-server"
        if source:
            program.write_text(f"#!{sys.executable}\n{source}")
            program.chmod(0o755)
        settings = {"DESKHAND_LLAMA_SERVER": str(program), "DESKHAND_CACHE": str(tmp_path)}
        ended = office.command("ask", "Hello", "--agent", "Talker", "--json", **settings)
        return json.loads(ended.stdout)

    return ask_with


def test_it_answers_and_ends_with_deskhand(ask, tmp_path):
    assert ask(SERVER)["output"]["text"] == "2048 at 127.0.0.1"
    wait_until(lambda: not Path("/proc", (tmp_path / "pid").read_text()).exists())


@pytest.mark.parametrize(("source", "said"), [("", "is no program"), ("exit(1)", "did not start")])
def test_a_program_that_cannot_serve_is_named(ask, source, said):
    message = ask(source)["error"]["message"]
    assert said in message
    assert "DESKHAND_LLAMA_SERVER" in message
