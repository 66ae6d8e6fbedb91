"""What the peers' processes have in common. Deskhand is not installed where they run."""

import json
import sys
from collections.abc import Callable
from urllib.request import Request, urlopen

SECONDS_FOR_A_REPLY = 3600


def address() -> str:
    return sys.argv[1]


def tool_named(tool: str) -> Callable[..., str]:
    def call(**arguments: object) -> str:
        body = json.dumps({"name": tool, "arguments": arguments}).encode()
        with urlopen(Request(f"{address()}/tool", body)) as response:
            return json.load(response)["text"]

    return call


def serve(reply_to: Callable[..., str]) -> None:
    """Says that its imports are done, then answers each line of input with one of output."""
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(reply_to(**json.loads(line))), flush=True)
