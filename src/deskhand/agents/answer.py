"""Builds an agent's answer. Its tables and receipts come from actions, never from the model."""

from deskhand.agents.excerpt import is_rows
from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.action import Actions
from deskhand.core.values import Json


def answer_of(turn: Turn, tools: Actions, receipts: list[Json]) -> Json:
    tables: list[Json] = []
    calls: list[Json] = []
    for outcome in turn.outcomes:
        tool = tools.get(outcome.call.name)
        if tool and tool.kind == AGENT and not outcome.error:
            tables += outcome.output["tables"]
            calls += outcome.output["calls"]
            continue
        calls.append(_call(outcome))
        if tool and not tool.informs_only and outcome.output:
            tables.append(_table(outcome))
    text = turn.messages[-1].text
    return {"text": text, "scenario": None, "tables": tables, "calls": calls, "receipts": receipts}


def _call(outcome: Outcome) -> Json:
    call = {"action": outcome.call.name, "input": outcome.given}
    if outcome.error is None:
        return call | {"status": "done"}
    error = {"code": outcome.error.code, "message": outcome.error.message}
    return call | {"status": "failed", "error": error}


def _table(outcome: Outcome) -> Json:
    output = outcome.output if is_rows(outcome.output) else {"rows": [outcome.output]}
    truncated = bool(output.get("truncated"))
    return {"action": outcome.call.name, "rows": output["rows"], "truncated": truncated}
