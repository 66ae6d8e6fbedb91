"""One peer's side of the comparison: its process, and the cases played against it."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks.staff_requests.peers.gateway import Gateway, serving
from benchmarks.staff_requests.peers.playing import CallTool, Chat, Peer, PeerPlay
from deskhand.evals.reading import Entry
from deskhand.evals.report import CaseResult
from deskhand.evals.scratch import Bench
from deskhand.llm.messages import ModelReply
from deskhand.llm.models import Models
from deskhand.llm.usage.tallies import Used

PEERS = ("pydantic_ai", "langgraph")


@contextmanager
def started(name: str, python: str, gateway: Gateway) -> Iterator[Peer]:
    command = [python, "-m", f"{__package__}.on_{name}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Neither a proxy nor a tracing service that the user has set up is to get these chats.
    own = {"PATH": os.environ.get("PATH", ""), "PYTHONPATH": str(Path(__file__).parents[3])}
    with (
        serving(gateway) as address,
        subprocess.Popen([*command, address], env=own, **pipes) as process,
    ):

        def next_line() -> str:
            if not (line := process.stdout.readline()):
                raise SystemExit(f"This failed: {' '.join(command)}")
            return line

        def peer(chat: Chat, message: str, call_tool: CallTool) -> str:
            gateway.begin_message(call_tool)
            given = {"instructions": chat.toolbox.instructions, "tools": chat.toolbox.tools}
            print(json.dumps(given | {"chat": chat.id, "message": message}), file=process.stdin)
            process.stdin.flush()
            return json.loads(next_line())

        next_line()
        yield peer


def played(
    bench: Bench, entries: list[Entry], peer: Peer, gateway: Gateway
) -> Iterator[CaseResult]:
    """User by user, so that the engine reads each long list of tools once, and keeps it."""
    for entry in sorted(entries, key=lambda each: each.user_of(each.case)):
        gateway.replies.clear()
        with bench.scratch(Models(), entry) as scratch:
            attempt = PeerPlay(entry, scratch, peer).attempt()
        attempt = replace(attempt, used=_together(attempt.used, gateway.replies))
        place = entry.document.file, entry.line
        yield CaseResult(entry.case.title, *place, entry.tags, None, [attempt])


def _together(by_actions: Used, replies: list[ModelReply]) -> Used:
    tokens = {
        name: sum(getattr(each, name) for each in (by_actions, *replies))
        for name in ("input_tokens", "cached_tokens", "output_tokens")
    }
    return replace(by_actions, model_calls=by_actions.model_calls + len(replies), **tokens)
