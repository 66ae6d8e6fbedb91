"""An MCP server of the 2025 protocol, without the SDK: it starts at once, and can misbehave.

It works in the current folder. `tools.json` adds tools, which give back their arguments. While
the file `down` exists it will not start, and while `stuck` exists it answers nothing.
"""

import json
import os
import sys
from pathlib import Path

TEXT = {"type": "string"}
OWN = {
    "reply": {"result": {"type": "object"}},
    "surroundings": {},
    "note": {"text": TEXT, "amount": {"type": "number"}, "user_limit": TEXT, "then": TEXT},
}


def answer(message, folder):
    """The reply's `result` or `error`, or None for silence. It raises SystemExit to hang up."""
    method, given = message.get("method"), message.get("params") or {}
    if "id" not in message or (folder / "stuck").exists():
        return None
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "plain", "version": "1"}}
        return {"result": about | {"protocolVersion": "2025-06-18"}}
    if method == "tools/list":
        return {"result": _page(given.get("cursor"), folder)}
    if method == "tools/call":
        return _called(given["name"], given.get("arguments", {}), folder)
    return {"error": {"code": -32601, "message": "Method not found"}}


def _page(cursor, folder):
    """The first page's cursor is empty, and the second repeats it."""
    if cursor is not None:
        added = folder / "tools.json"
        return {"tools": json.loads(added.read_text()) if added.exists() else [], "nextCursor": ""}
    schemas = {name: {"type": "object", "properties": each} for name, each in OWN.items()}
    tools = [{"name": n, "description": f"The {n}.", "inputSchema": s} for n, s in schemas.items()]
    return {"tools": tools, "nextCursor": ""}


def _called(name, given, folder):
    with (folder / "calls.jsonl").open("a") as calls:
        print(json.dumps(given), file=calls)
    if given.get("then") == "hang up":
        raise SystemExit
    if given.get("then") == "kill the caller":
        os.kill(os.getppid(), 9)
    if given.get("then") in ("say nothing", "kill the caller"):
        return None
    if name == "reply":
        result = given["result"]
        return result if "error" in result else {"result": {"content": []} | result}
    data = {"pid": os.getpid(), "env": dict(os.environ)} if name == "surroundings" else given
    return {"result": {"content": [], "structuredContent": {"got": data, "ok": True}}}


def main():
    with Path("starts").open("a") as starts:
        print(os.getpid(), file=starts)
    for stream in (sys.stdout, sys.stderr):
        print("Starting with", os.environ.get("KEY"), file=stream, flush=True)
    if Path("down").exists():
        sys.exit("The disk is full.")
    for line in sys.stdin:
        if reply := answer(message := json.loads(line), Path()):
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
