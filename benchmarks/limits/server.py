"""The limits on a request to the server."""

import base64
import hmac
import time
from typing import Any

from benchmarks.limits.bench import ECHO, TALKER, Bench, Work
from benchmarks.limits.trials import trial
from deskhand.testing import call, say

_JSON = {"content-type": "application/json"}
_ACCEPT = {"accept": "application/json, text/event-stream"}
_ECHO = "/api/actions/Echo"
_PIECE = 100_000
_SECRET = "0123456789abcdef0123456789abcdef"
_HOOK = {"kind": "trigger", "name": "Hook", "run": "Echo", "as": "admin"}
_HOOK |= {"webhook": f"${{env:DESKHAND_TEST_HOOK:-{_SECRET}}}"}


def _repeated(work: Work, times: int) -> Work:
    return lambda: [work() for _ in range(times)]


def _greeting(bench: Bench) -> Any:
    """It begins an MCP session."""
    about = {"capabilities": {}, "clientInfo": {"name": "any", "version": "1"}}
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize"}
    hello |= {"params": about | {"protocolVersion": "2025-06-18"}}
    return bench.sending("POST", "/mcp", json=hello, headers=_ACCEPT)


def _talking(bench: Bench) -> Bench:
    bench.model.begin(say("Fine."))
    return bench.define(ECHO, TALKER)


@trial("Bytes in a request's body")
def a_large_body(bench: Bench, size: int) -> Work:
    body = b'{"input": {"text": "tea"}}'.ljust(size)
    return bench.define(ECHO).sending("POST", _ECHO, content=body, headers=_JSON)


@trial("Bytes in a request's body")
def one_of_no_stated_length(bench: Bench, size: int) -> Work:
    first = b'{"input": {"text": "tea"}}'.ljust(_PIECE)
    pieces = iter([first, *[b" " * _PIECE] * (size // _PIECE - 1)])
    return bench.define(ECHO).sending("POST", _ECHO, content=pieces, headers=_JSON)


@trial("Levels in YAML or JSON", 10_000)
def a_nested_body(bench: Bench, size: int) -> Work:
    body = '{"input": {"object": ' + '{"a": ' * (size - 2) + "1" + "}" * size
    return bench.define(ECHO).sending("POST", _ECHO, content=body, headers=_JSON)


@trial("Bytes in the body of a request to sign in", 1_000)
def a_large_sign_in(bench: Bench, size: int) -> Work:
    body = b'{"user": "nobody", "password": "none"}'.ljust(size)
    bench.define(ECHO)
    return bench.sending("POST", "/auth/session", expecting=401, content=body, headers=_JSON)


@trial("Bytes in a webhook's body", 100)
def a_large_delivery(bench: Bench, size: int) -> Work:
    bench.define(ECHO, _HOOK)
    body = b'{"text": "tea"}'.ljust(size)
    signed = {"x-signature": f"sha256={hmac.digest(_SECRET.encode(), body, 'sha256').hex()}"}
    return bench.sending("POST", "/hooks/Hook", content=body, headers=_JSON | signed)


@trial("Entries in a page", 10**9)
def a_long_page(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("GET", f"/api/runs?limit={size}")


@trial("Characters in an idempotency key", 100)
def a_long_key(bench: Bench, size: int) -> Work:
    body, key = {"input": {"text": "tea"}}, {"idempotency-key": "k" * size}
    return bench.define(ECHO).sending("POST", _ECHO, json=body, headers=key)


@trial("Characters in an upload's name")
def a_long_file_name(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("POST", "/api/uploads", files={"file": ("n" * size, b"tea")})


@trial("Messages in a chat's history")
def a_long_history(bench: Bench, size: int) -> Work:
    said = [{"role": role, "content": "Tea"} for role in ("assistant", "user")] * (size // 2)
    body = {"model": "Talker", "messages": said}
    return _talking(bench).sending("POST", "/v1/chat/completions", json=body)


@trial("Characters in a conversation's name", 10_000)
def a_long_name(bench: Bench, size: int) -> Work:
    conversation = _talking(bench).desk.ask("Hello", agent="Talker").conversation
    return bench.sending("PATCH", f"/api/conversations/{conversation}", json={"name": "n" * size})


@trial("Characters in the comment with a thumb", 1_000)
def a_long_comment(bench: Bench, size: int) -> Work:
    run = _talking(bench).desk.ask("Hello", agent="Talker").run
    body = {"thumb": "up", "comment": "c" * size}
    return bench.sending("PUT", f"/api/runs/{run}/feedback", json=body)


@trial("Rows in a page of a browsed table", 1_000)
def many_rows(bench: Bench, size: int) -> Work:
    body = {"table": "things", "limit": size}
    return bench.things(6_000).sending("POST", "/api/tables/rows", json=body)


@trial("Characters in a browsed table's search", 10_000)
def many_words(bench: Bench, size: int) -> Work:
    body = {"table": "things", "search": " ".join(map(str, range(size // 2)))[:size]}
    return bench.things(1).sending("POST", "/api/tables/rows", json=body)


@trial("Unsaved files in a try", 100)
def many_unsaved_files(bench: Bench, size: int) -> Work:
    files = {f"n{n}.yaml": f"{{kind: text, name: N{n}, text: Any}}" for n in range(size)}
    body = {"kind": "json", "name": "Echo", "files": files}
    return bench.define(ECHO).sending("POST", "/api/tries/offer", json=body)


@trial("Characters in a token's name", 10_000)
def a_long_token_name(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).sending("POST", "/api/tokens", json={"name": "n" * size})


@trial("Webhook deliveries from one address in a minute", only_beyond=True)
def a_flood_of_deliveries(bench: Bench, size: int) -> Work:
    unsigned = bench.define(ECHO, _HOOK).sending("POST", "/hooks/Hook", expecting=401, json={})
    return _repeated(unsigned, size)


@trial("Seconds between a webhook's timestamp and now", 1_000)
def an_old_delivery(bench: Bench, size: int) -> Work:
    bench.define(ECHO, _HOOK).sending("GET", "/api/runs")()
    sent_at, body = str(int(time.time()) - size + 5), '{"text": "tea"}'
    mac = hmac.digest(_SECRET.encode(), f"one.{sent_at}.{body}".encode(), "sha256")
    headers = {"webhook-id": "one", "webhook-timestamp": sent_at}
    headers |= {"webhook-signature": f"v1,{base64.b64encode(mac).decode()}"}
    return bench.sending("POST", "/hooks/Hook", content=body, headers=_JSON | headers)


@trial("Tokens that a user makes over HTTP", only_beyond=True)
def many_tokens(bench: Bench, size: int) -> Work:
    return _repeated(bench.define(ECHO).sending("POST", "/api/tokens", json={}), size)


@trial("MCP sessions of a user", only_beyond=True)
def many_sessions(bench: Bench, size: int) -> Work:
    return _repeated(_greeting(bench.define(ECHO)), size)


@trial("Rows of a table in a chat message", 100, is_cut=True)
def a_long_table(bench: Bench, size: int) -> Work:
    bench.model.begin(call("Things"), say("Here."))
    bench.things(size, "'tea' || id").define(
        "{kind: retrieve, name: Things, table: things}", "{kind: agent, name: A, tools: Things}"
    )
    body = {"model": "A", "messages": [{"role": "user", "content": "List them"}]}
    chat = bench.sending("POST", "/v1/chat/completions", json=body)
    return lambda: f"tea{size}" not in chat().json()["choices"][0]["message"]["content"]


@trial("Waiting runs in one MCP list", 4, is_cut=True)
def many_waiting_runs(bench: Bench, size: int) -> Work:
    desk = bench.define("{kind: workflow, name: W, steps: {id: a, task: Look}}").desk
    for each in desk.runs(limit=200):
        desk.cancel(each["run"])
    for _ in range(size):
        desk.call("W")
    session = {"mcp-session-id": _greeting(bench)().headers["mcp-session-id"]}
    body = {"jsonrpc": "2.0", "id": 2, "method": "tools/call"}
    body |= {"params": {"name": "deskhand_waiting", "arguments": {}}}
    listing = bench.sending("POST", "/mcp", json=body, headers=_ACCEPT | session)
    return lambda: '"next"' in listing().text
