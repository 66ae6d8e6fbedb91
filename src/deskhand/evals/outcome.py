"""What came of one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deskhand.core.context import LOOKUP
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.evals.changes import Net
from deskhand.runs.result import Result


@dataclass(frozen=True)
class Outcome:
    result: Result
    calls: Sequence[Json]
    """The steps that are calls of actions, also those of the runs that it queued."""
    changes: Sequence[Net]

    @property
    def tables(self) -> list[Json]:
        return tables_in(self.result.output)

    @property
    def said(self) -> str:
        result = self.result
        words = (result.error or {}).get("message") or (result.waiting or {}).get("text")
        return str(words or result.output.get("text") or "")

    @property
    def ending(self) -> str:
        result = self.result
        if result.waiting:
            return f"The run waits ({result.waiting['type']}): {self.said}"
        if result.error:
            return f"The run ended with {result.error['code']}: {self.said}"
        return f"The run is {result.status}{': ' if self.said else '.'}{self.said}"

    @property
    def did_nothing(self) -> bool:
        output = self.result.output
        # Only an agent lists its calls. Any other action is itself the one call.
        calls = output["calls"] if _is_an_agents(output) else [{"status": self.result.status}]
        was_done = any(each["status"] == "done" for each in calls)
        return not (self.tables or self.changes or was_done or output.get("citations"))


def _is_an_agents(output: Json) -> bool:
    return {"tables", "calls"} <= output.keys()


def tables_in(output: Json) -> list[Json]:
    if _is_an_agents(output):
        return list(output["tables"])
    return [output] if isinstance(output.get("rows"), list) else []


def every_step(steps: Sequence[Json]) -> Iterator[Json]:
    for step in steps:
        yield step
        yield from every_step(step["steps"])


def is_a_call(workspace: Workspace, step: Json) -> bool:
    action = workspace.actions.get(step["name"])
    return action is not None and action.kind == step["kind"]


def spellings_of(call: Json) -> list[Any]:
    """Its input as it was given, then with the key and with the name of each record looked up."""
    found = {
        (name, text): step["output"]
        for step in call["steps"]
        if step["kind"] == LOOKUP and step["output"]
        for name, text in step["input"].items()
    }
    keys = {asked: each["key"] for asked, each in found.items()}
    names = {asked: name_in(each["label"]) for asked, each in found.items()}
    return [_respelt(call["input"], "", each) for each in ({}, keys, names)]


def name_in(label: str) -> str:
    return label.partition(" (")[0]


def _respelt(value: Any, name: str, spellings: dict[tuple[str, str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _respelt(each, key, spellings) for key, each in value.items()}
    if isinstance(value, list):
        return [_respelt(each, name, spellings) for each in value]
    return spellings.get((name, str(value)), value)
