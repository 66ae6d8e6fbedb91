"""The limits on what web services, MCP servers and hosted models send back."""

import json
from typing import Any

from benchmarks.limits.bench import Bench, Work, output_of
from benchmarks.limits.bombs import gzipped
from benchmarks.limits.service import Answer, Reply
from benchmarks.limits.trials import trial
from deskhand import DeskhandError

_PACKED = {"content-encoding": "gzip"}


def _fetching(bench: Bench, answer: Answer, **settings: object) -> Any:
    rest = {"kind": "rest", "name": "Get", "url": f"{bench.service(answer)}/1", "retries": 0}
    return bench.define(rest | settings).calling("Get")


def _is_truncated(bench: Bench, answer: Answer, **settings: object) -> Work:
    fetch = _fetching(bench, answer, limit=100_000, **settings)
    return lambda: fetch()["truncated"]


def _quoted(bench: Bench, reply: Reply) -> Any:
    fetch = _fetching(bench, lambda *_: reply)

    def message() -> str:
        try:
            fetch()
        except DeskhandError as error:
            return error.message
        raise AssertionError("The call did not fail.")

    return message


def _with_a_tool(bench: Bench, result: Any, description: str = "") -> Any:
    """`result` gives the reply to a call of the tool, from what JSON-RPC puts around it."""
    about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "any", "version": "1"}}
    tool = {"name": "track", "description": description, "inputSchema": {"type": "object"}}
    fixed = {
        "initialize": about | {"protocolVersion": "2025-06-18"},
        "tools/list": {"tools": [tool]},
    }

    def answer(path: str, request: dict[str, Any]) -> Reply:
        around, method = {"jsonrpc": "2.0", "id": request.get("id")}, request.get("method")
        if "id" not in request:
            return Reply({}, 202 if method else 405)
        if method == "tools/call":
            return result(around)
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        return Reply(around | ({"result": fixed[method]} if method in fixed else unknown))

    toolset = {"kind": "mcp_toolset", "name": "Carrier", "url": bench.service(answer)}
    bench.define(toolset | {"tools": [{"name": "track", "read_only": True}]})
    return bench.calling("Carrier.track")


def _giving(*content: object) -> Any:
    return lambda around: Reply(around | {"result": {"content": content}})


@trial("Bytes in the replies of one web call", 100)
def a_packed_reply(bench: Bench, size: int) -> Work:
    reply = Reply(gzipped(b"[1]", size), headers=_PACKED)
    return _fetching(bench, lambda *_: reply)


@trial("Bytes in a web service's error", 10_000, is_cut=True)
def a_packed_error(bench: Bench, size: int) -> Work:
    message = _quoted(bench, Reply(gzipped(b'"Sorry"', size), 400, _PACKED))
    return lambda: "Sorry" not in message()


@trial("Characters quoted from a web service", 300, is_cut=True)
def a_long_error(bench: Bench, size: int) -> Work:
    message = _quoted(bench, Reply({"message": "Sorry".rjust(size, "o")}, 400))
    return lambda: "Sorry" not in message()


@trial("Redirects of a web call", 1_000)
def redirects(bench: Bench, size: int) -> Work:
    def answer(path: str, _: Any) -> Reply:
        at = int(path[1:])
        return Reply([1]) if at > size else Reply({}, 302, {"location": f"/{at + 1}"})

    return _fetching(bench, answer)


@trial("Pages of a web call", 1_000, is_cut=True)
def many_pages(bench: Bench, size: int) -> Work:
    def answer(path: str, _: Any) -> Reply:
        at = int(path[1:])
        return Reply([at], headers={"link": f'</{at + 1}>; rel="next"'} if at < size else {})

    return _is_truncated(bench, answer, paging={"type": "link", "max_pages": 1_000}, timeout=300)


@trial("Rows from a web call or JSON", is_cut=True)
def many_rows(bench: Bench, size: int) -> Work:
    return _is_truncated(bench, lambda *_: Reply([1] * size))


@trial("Characters in those rows", 1_000, is_cut=True)
def rows_with_keys_of_their_own(bench: Bench, size: int) -> Work:
    count = int((size / len('"k00000": null, ')) ** 0.5)
    return _is_truncated(bench, lambda *_: Reply([{f"k{n:05}": 1} for n in range(count)]))


@trial("Bytes in an MCP server's reply over HTTP", 10)
def a_padded_result(bench: Bench, size: int) -> Work:
    def result(around: dict[str, Any]) -> Reply:
        whole = json.dumps(around | {"result": {"content": []}})
        return Reply(whole.encode().ljust(size))

    return _with_a_tool(bench, result)


@trial("Characters in an external tool's result", is_cut=True)
def a_long_result(bench: Bench, size: int) -> Work:
    track = _with_a_tool(bench, _giving({"type": "text", "text": "x" * size}))
    return lambda: track().get("truncated")


@trial("Parts of an external tool's result that are no text", 100, is_cut=True)
def many_parts(bench: Bench, size: int) -> Work:
    image = {"type": "image", "data": "", "mimeType": "image/png"}
    track = _with_a_tool(bench, _giving(*[image] * size))
    return lambda: len(track()["other_content"]) < size


@trial("Bytes in a hosted model's reply", only_beyond=True)
def a_packed_stream(bench: Bench, size: int) -> Work:
    reply = Reply(gzipped(b"data: ", size), headers=_PACKED | {"content-type": "text/event-stream"})
    model = {"kind": "model", "name": "far", "provider": "openai-compatible", "id": "any"}
    model |= {"base_url": bench.service(lambda *_: reply), "retries": 0}
    desk = bench.define(model, "{kind: prompt, name: P, model: far, user: Hello}").open()
    return lambda: output_of(desk.call("P"))


@trial("Characters in an external tool's description", 1_000, is_cut=True)
def a_long_description(bench: Bench, size: int) -> Work:
    _with_a_tool(bench, _giving(), "Tracks".rjust(size, "o"))
    desk = bench.open()  # One that has listed the tools remembers them.

    def is_cut() -> bool:
        [tool] = [each for each in desk.actions() if each["name"] == "Carrier.track"]
        return "Tracks" not in tool["description"]

    return is_cut
