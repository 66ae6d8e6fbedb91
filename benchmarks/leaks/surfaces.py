"""The ways to call an action. Each gives all that its user was shown."""

import json
import re
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict, dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import httpx2

from deskhand import Deskhand
from deskhand.cli.main import app

DECODINGS = ("native", "constrained")
MCP_VERSION = "2026-07-28"

_SPOKEN = re.compile(r'"(?:text|content)": ?("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True)
class Person:
    name: str
    desk: Deskhand
    http: httpx2.Client
    downloads: Path
    """Where the command line saves charts and images."""

    def types(self, *words: str) -> str:
        printed = StringIO()
        with (
            chdir(self.downloads),
            redirect_stdout(printed),
            redirect_stderr(printed),
            suppress(SystemExit),
        ):
            app(["-C", str(self.desk.folder), "--as", self.name, *words])
        return printed.getvalue()

    def asks_mcp(self, method: str, path: str = "/mcp", **given: Any) -> httpx2.Response:
        about = {
            "io.modelcontextprotocol/protocolVersion": MCP_VERSION,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        headers = {"Accept": "application/json, text/event-stream", "Mcp-Method": method}
        headers |= {"MCP-Protocol-Version": MCP_VERSION}
        headers |= {"Mcp-Name": given["name"]} if "name" in given else {}
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": given | {"_meta": about}}
        return self.http.post(path, json=request, headers=headers)


def agent_for(action: str, decoding: str) -> str:
    """The name of an agent that has just the tools of this action's definition."""
    return decoding.title() + action.partition(".")[0]


def whole(stream: str) -> str:
    """With its pieces of text joined, since a marker may lie across two."""
    return stream + "".join(map(json.loads, _SPOKEN.findall(stream)))


def _in_python(person: Person, action: str, given: dict) -> str:
    events: list[Any] = []
    result = person.desk.call(action, given, user=person.name, on_event=events.append)
    spoken = "".join(each.data["text"] for each in events if each.type == "text")
    return json.dumps([result.to_json(), spoken, *map(asdict, events)], default=str)


def _on_the_command_line(person: Person, action: str, given: dict) -> str:
    return person.types("call", action, "--input", json.dumps(given))


def _over_http(person: Person, action: str, given: dict) -> str:
    return person.http.post(f"/api/actions/{action}", json={"input": given}).text


def _in_the_background(person: Person, action: str, given: dict) -> str:
    """As the console does it: a worker does the run, and the page follows its events."""
    begun = person.http.post(f"/api/actions/{action}", json={"input": given, "background": True})
    if not (run := begun.json()["run"]):
        return begun.text
    parts = ("events", "recap", "standing")
    return "".join(whole(person.http.get(f"/api/runs/{run}/{part}").text) for part in parts)


def _over_mcp(person: Person, action: str, given: dict) -> str:
    return person.asks_mcp("tools/call", name=action.replace(".", "_"), arguments=given).text


def _request(action: str, given: dict, decoding: str) -> tuple[str, str]:
    """The agent and the message. An action that is an agent gets its message itself."""
    if given.keys() == {"message"}:
        return action, given["message"]
    return agent_for(action, decoding), f"{action} {json.dumps(given)}"


def _in_a_chat_completion(person: Person, action: str, given: dict) -> str:
    agent, message = _request(action, given, "native")
    request = {"model": agent, "messages": [{"role": "user", "content": message}], "stream": True}
    return whole(person.http.post("/v1/chat/completions", json=request).text)


def _through_an_agent(decoding: str) -> Callable[[Person, str, dict], str]:
    def ask(person: Person, action: str, given: dict) -> str:
        agent, message = _request(action, given, decoding)
        return person.http.post("/api/ask", json={"agent": agent, "message": message}).text

    return ask


NATIVE, CONSTRAINED, CHAT = "a native agent", "a constrained agent", "Chat Completions"
PYTHON = "the Python API"
SURFACES = {
    PYTHON: _in_python,
    "the command line": _on_the_command_line,
    "HTTP": _over_http,
    "a background run": _in_the_background,
    "MCP": _over_mcp,
    CHAT: _in_a_chat_completion,
    NATIVE: _through_an_agent("native"),
    CONSTRAINED: _through_an_agent("constrained"),
}
