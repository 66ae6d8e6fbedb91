"""The part of a result that a model gets. The user gets the whole of it, as a table."""

from collections.abc import Sequence
from typing import Any

from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.agents.turn import Outcome
from deskhand.core.action import Action
from deskhand.core.values import Json, to_text
from deskhand.llm.messages import Message, ToolCall

MOST_ROWS = 20
MOST_CHARACTERS = 4000
_LONGEST_CELL = 300
_ALLOWANCE_TO_INFORM = 10
_TABLES_OF_AN_ANSWER = 3


def told_of(outcome: Outcome) -> str:
    if outcome.error:
        return f"Error: {outcome.error.message[:MOST_CHARACTERS]}"
    meant = [f"{said!r} is {label!r}." for said, label in outcome.labels.items() if said != label]
    return "\n".join([*meant, excerpt(outcome.action, outcome.output)])


def told_as_unfinished(call: ToolCall) -> Message:
    text = "Error: This call has not ended. It may have done a part of its work."
    return Message(role="tool", text=text, answers=call)


def is_rows(output: Json) -> bool:
    rows = output.get("rows")
    return isinstance(rows, list) and all(isinstance(row, dict) for row in rows)


def excerpt(tool: Action, output: Json) -> str:
    if tool.kind in (AGENT, AGENT_TOOL):
        return _of_an_answer(output, with_rows=tool.kind == AGENT_TOOL)
    allowance = _ALLOWANCE_TO_INFORM if tool.informs_only else 1
    if not is_rows(output):
        return _cut(to_text(output), MOST_CHARACTERS * allowance)
    return excerpt_of_rows(output, allowance)


def _of_an_answer(answer: Json, *, with_rows: bool) -> str:
    lines = [_cut(answer["text"], MOST_CHARACTERS)]
    lines += [
        excerpt_of_rows(table) for table in answer["tables"][-_TABLES_OF_AN_ANSWER:] if with_rows
    ]
    for key in ("outputs", "artifacts"):
        lines += [_cut(to_text({key: answer[key]}), MOST_CHARACTERS)] if answer[key] else []
    return "\n".join(lines)


def excerpt_of_rows(output: Json, allowance: int = 1) -> str:
    rows = output["rows"]
    kept = _first_rows(rows, allowance)
    notes = [f"{len(rows)} row{'' if len(rows) == 1 else 's'}."]
    if output.get("truncated"):
        notes.append("The result was truncated: there is more than this.")
    if len(kept) < len(rows):
        notes.append(f"Only the first {len(kept)} follow, so do not count or add them up.")
    rest = {key: value for key, value in output.items() if key not in ("rows", "truncated")}
    lines = [to_text(list(rows[0])), *kept] if rows else []
    return "\n".join([" ".join(notes), *lines, *([_cut(to_text(rest), 1000)] if rest else [])])


def _first_rows(rows: Sequence[Json], allowance: int) -> list[str]:
    kept: list[str] = []
    longest = _LONGEST_CELL * allowance
    room = MOST_CHARACTERS * allowance
    for row in rows[: MOST_ROWS * allowance]:
        line = _cut(to_text([_cell(value, longest) for value in row.values()]), MOST_CHARACTERS)
        if (room := room - len(line)) < 0 and kept:
            break
        kept.append(line)
    return kept


def _cell(value: Any, longest: int) -> Any:
    text = value if isinstance(value, str) else to_text(value)
    return value if len(text) <= longest else _cut(text, longest)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… (cut short)"
