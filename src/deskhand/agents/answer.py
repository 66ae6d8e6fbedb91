"""Builds an agent's answer. Its tables and receipts come from actions, never from the model."""

from deskhand.agents.excerpt import is_rows
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.values import Json
from deskhand.runs.context import status_of

_GATHERED = ("tables", "calls", "citations")


def answer_of(turn: Turn, receipts: list[Json]) -> Json:
    parts = [_part(outcome) for outcome in turn.outcomes]
    gathered = {key: [each for part in parts for each in part.get(key, ())] for key in _GATHERED}
    return {"text": turn.messages[-1].text, "scenario": None, **gathered, "receipts": receipts}


def _part(outcome: Outcome) -> Json:
    if outcome.is_delegated:
        return outcome.output
    part = {"calls": [_call(outcome)]}
    if not outcome.output or outcome.action.informs_only:
        return part
    if outcome.action.answers_in_words:
        return part | {"citations": outcome.output["citations"]}
    return part | {"tables": [_table(outcome)]}


def _call(outcome: Outcome) -> Json:
    call = {"action": outcome.call.name, "input": outcome.given}
    if outcome.error is None:
        return call | {"status": "done"}
    error = {"code": outcome.error.code, "message": outcome.error.message}
    return call | {"status": status_of(outcome.error), "error": error}


def _table(outcome: Outcome) -> Json:
    output = outcome.output if is_rows(outcome.output) else {"rows": [outcome.output]}
    truncated = bool(output.get("truncated"))
    return {"action": outcome.call.name, "rows": output["rows"], "truncated": truncated}
