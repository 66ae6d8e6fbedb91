"""A result as one chat message. What comes from records stays text in it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.core.values import Json, to_text
from deskhand.runs.artifacts import is_image
from deskhand.runs.result import Result, receipt_in_words
from deskhand.runs.typed_answers import HOW_TO_ANSWER, is_for_others

MOST_ROWS_IN_A_MESSAGE = 100
_LONGEST_CELL = 1_000
_MARKUP = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LOADS_SOMETHING = re.compile(r"!\[|<(?=[A-Za-z/!?])")


def message_of(result: Result, user: str) -> str:
    parts = [*_answer(result.output), *map(literal, map(receipt_in_words, result.receipts))]
    return "\n\n".join(filter(None, [*parts, *_ending(result, user)]))


def harmless(text: str) -> str:
    """A model's Markdown without images or HTML, through which a record could send data away."""
    return _LOADS_SOMETHING.sub(lambda found: "&lt;" if found[0] == "<" else "!\\[", text)


def literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _answer(output: Json) -> Iterator[str]:
    yield harmless(output.get("text", "").strip())
    for table in output.get("tables", ()):
        yield from _table(table["rows"], table["truncated"])
    for call in output.get("calls", ()):
        if call["status"] == "rejected" and call["error"]["message"] not in output["text"]:
            yield literal(call["error"]["message"])
    for each in output.get("citations", ()):
        place = [each["file"], each["page"] and f"page {each['page']}", each["section"]]
        yield literal(f"Source: {', '.join(filter(None, place))}")
    for name, value in output.get("outputs", {}).items():
        yield literal(f"{name}: {to_text(value)}")
    for each in output.get("artifacts", ()):
        yield literal(f"{each['name']}: /api/artifacts/{each['id']}{'/image' * is_image(each)}")


def _ending(result: Result, user: str) -> Iterator[str]:
    if result.waiting:
        yield from _pause(result.waiting, user)
        yield f"(Run {result.run}, {result.waiting['type']} {result.waiting['id']})"
    elif result.error:
        yield literal(result.error["message"])
    elif result.status != "done":
        yield f"The run {result.run} is {result.status}."


def _pause(waiting: Json, user: str) -> Iterator[str]:
    if waiting["type"] == "approval":
        # The fence ends a list that a model's words left open. No indented line can close it.
        yield "\n".join(["```", *(f"    {line}" for line in waiting["text"].splitlines()), "```"])
        if is_for_others(user, waiting):
            yield "The approvers have been notified. Type no to withdraw it."
            return
    else:
        yield literal(waiting["text"])
    if options := waiting["options"]:
        yield from _table([o | {"key": "none"} if o["key"] is None else o for o in options], False)
    yield HOW_TO_ANSWER[waiting["type"]]


def _table(rows: Sequence[Json], is_truncated: bool) -> Iterator[str]:
    shown = rows[:MOST_ROWS_IN_A_MESSAGE]
    if columns := list(dict.fromkeys(name for row in shown for name in row)):
        rules = ["--:" if _holds_numbers(shown, name) else "---" for name in columns]
        cells = [[_cell(row.get(name)) for name in columns] for row in shown]
        lines = [[*map(literal, columns)], rules, *cells]
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if len(rows) > len(shown):
        yield f"These are the first {len(shown)} of {len(rows):,} rows."
    if is_truncated:
        yield "The result is truncated: there is more than this."


def _holds_numbers(rows: Sequence[Json], column: str) -> bool:
    return {type(row.get(column)) for row in rows} <= {int, float, type(None)}


def _cell(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else to_text(value)
    return literal(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")
