"""Proves the labels without a language model.

Each query of a case that only reads must give its user some rows. A case that writes is played with
the calls in the `proofs.yaml` beside it, by its user and with its answers, and must pass. No
request may repeat an action's example, a question of `ask.py`, or another request.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.staff_requests.peers.playing import CallTool, Chat, PeerPlay
from benchmarks.staff_requests.workspaces import NAMES
from deskhand.core.values import Json
from deskhand.evals import queries
from deskhand.evals.reading import Entry
from deskhand.evals.scratch import Bench, Scratch
from deskhand.llm.models import Models

_HERE = Path(__file__).parent


def faults(bench: Bench, entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        with bench.scratch(Models(), entry) as scratch:
            writes = any(turn.expect and turn.expect.changes for turn, _ in entry.turns())
            found = _unmade_writes if writes else _empty_queries
            for fault in (*found(entry, scratch), *_repeats(entry, scratch)):
                yield f"{entry.document.file}:{entry.line}: {fault}"


def _unmade_writes(entry: Entry, scratch: Scratch) -> Iterator[str]:
    def make_the_calls(_chat: Chat, message: str, call_tool: CallTool) -> str:
        calls = _every_proof().get(message, ())
        return " ".join(
            call_tool(each["call"], _resolved(each["input"], scratch)) for each in calls
        )

    attempt = PeerPlay(entry, scratch, make_the_calls).attempt()
    return (f"{each.message} {attempt.said}" for each in attempt.failures)


def _resolved(given: Json, scratch: Scratch) -> Json:
    queried = {name for name, value in given.items() if isinstance(value, dict)}
    return given | {n: queries.value_of(scratch.caller(), given[n]["$sql"]) for n in queried}


def _empty_queries(entry: Entry, scratch: Scratch) -> Iterator[str]:
    caller = scratch.caller(entry.user_of(entry.case))
    for reading in (entry.case.expect, *entry.case.expect.any_of):
        for table in filter(None, (reading.rows, *(reading.tables or ()))):
            rows = queries.rows_of(caller, table.sql) if table.sql else None
            if rows is not None and not any(cell for row in rows for cell in row.values()):
                yield f"This gives nothing: {table.sql}"


def _repeats(entry: Entry, scratch: Scratch) -> Iterator[str]:
    actions = scratch.caller().workspace.actions.values()
    examples = [_words(each.ask) for action in actions for each in action.examples]
    if [*examples, *_every_request()].count(_words(entry.case.ask)) > 1:
        yield "This is asked elsewhere too."


@cache
def _every_proof() -> dict[str, list[Json]]:
    files = _HERE.glob("*/proofs.yaml")
    return {message: calls for file in files for message, calls in _read(file).items()}


@cache
def _every_request() -> list[str]:
    files = (file for name in NAMES for file in _HERE.glob(f"*/{name}.yaml"))
    own = [case for file in files for case in _read(file)["cases"]]
    questions = (_HERE.parent / "questions" / name for name in ("reported.yaml", "tuning.yaml"))
    others = [case for file in questions for case in _read(file)]
    return [_words(each["ask"]) for each in (*own, *others)]


@cache
def _read(file: Path) -> Any:
    return YAML(typ="safe").load(file)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
