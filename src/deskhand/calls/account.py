"""Words a proposal for the person who is to approve it. No value can break out of its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from deskhand.core.values import Json, to_text

MOST_CHARACTERS_SHOWN = 2_000

_NUMBER_OR_TIME = re.compile(r"-?\d+\.\d+|\d{4}-\d\d-\d\d([T ][\d:.+-]+)?", re.ASCII)
_PLAIN_NAME = re.compile(r'[^()"<>\\]*')
# A long run of spaces would wrap in a terminal, and make what follows look like a line.
_SPACES = re.compile(" {4,}")


def account(details: Json, values: dict[str, Json], unlisted: int, approvers: str) -> str:
    lines = []
    if details["again"]:
        lines.append("What was approved has changed since, so nothing was done. It now reads:")
    lines.append(f"{details['requester']} asks to run {details['action']}.")
    lines += ["Input:"] if values else []
    lines += [f"  {path}: {_cell(cell)}" for path, cell in values.items()]
    if unlisted:
        lines.append(
            f"  Only the first {len(values)} values are listed, and not {unlisted:,} more."
        )
    if "changes" in details:
        lines += _changes(details["changes"], details["totals"])
    if others := ", ".join(details["also_waiting"]):
        lines.append(f"This does not replace the same conversation's waiting request: {others}.")
    lines.append(f"This needs the approval of {approvers}.")
    return "\n".join(map(_on_one_line, lines))


def _changes(changes: list[Json], totals: list[Json]) -> Iterator[str]:
    if not changes:
        yield "No row would change."
    for change in changes:
        key = ", ".join(f"{field}: {_cell(cell)}" for field, cell in change["key"].items())
        what = f"{change['operation']} a row of {change['table']}"
        yield f"Change {change['number']}: {what}{', ' if key else ''}{key}"
        for field in change["new"] | change["old"]:
            cells = [_cell(change[part][field]) for part in ("old", "new") if field in change[part]]
            stays = change["operation"] == "update" and field not in change["new"]
            yield f"  {field}: {' -> '.join(cells)}{', as it is' if stays else ''}"
    for total in (each for each in totals if each["rows"] > each["listed"]):
        yield (
            f"In all it would {total['operation']} {total['rows']:,} rows of {total['table']}. "
            f"Only the first {total['listed']} are listed, and the approval covers them all."
        )


def _cell(cell: Json) -> str:
    if "pending" in cell:
        return _cut(cell["pending"])
    if (name := cell.get("name")) is None:
        return _value(cell["value"])
    return f"{_value(cell['value'])} ({name if _PLAIN_NAME.fullmatch(name) else to_text(name)})"


def _value(value: Any) -> str:
    is_bare = isinstance(value, str) and _NUMBER_OR_TIME.fullmatch(value)
    return _cut(value if is_bare else to_text(value))


def _cut(text: str) -> str:
    more = len(text) - MOST_CHARACTERS_SHOWN
    return text if more <= 0 else f"{text[:MOST_CHARACTERS_SHOWN]}… and {more:,} more characters"


def _on_one_line(line: str) -> str:
    line = _SPACES.sub(lambda found: f"\\[{len(found[0])} spaces]", line)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in line)
