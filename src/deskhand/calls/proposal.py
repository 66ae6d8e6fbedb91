"""What an approval shows, as data: the inputs and the changes, with names beside their keys."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from deskhand.calls.account import account
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.pause import Approvers
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json, plain, to_text
from deskhand.data.draft import Draft, Entry
from deskhand.data.record_names import RecordNames

MOST_ROWS_LISTED = 50
"""For each table and operation, so that no long step can push a later one out of sight."""
MOST_VALUES_LISTED = 200


class Proposal:
    def __init__(
        self, caller: Caller, action: Action, given: Json, names: RecordNames, draft: Draft | None
    ) -> None:
        self._caller, self._action, self._given, self._names = caller, action, given, names
        self._draft = draft
        self._values = self._listed_values()
        self._changes = list(self._listed_changes(draft)) if draft else []

    @property
    def digest(self) -> str:
        """The same for two proposals that do the same, down to the rows that are not listed."""
        entries = [each.compared() for each in self._draft.entries] if self._draft else []
        parts = [change[part] for change in self._changes for part in ("key", "old", "new")]
        names = [cell.get("name") for part in (self._values, *parts) for cell in part.values()]
        return digest_of([self._given, entries, names])

    def to_json(self, approvers: Approvers, *, again: bool, alike: list[str]) -> Json:
        requester = self._caller.principal.owner
        details = {
            "action": self._action.name,
            "requester": requester,
            "by": list(approvers.roles),
            "self": approvers.requester_may,
            "again": again,
            "also_waiting": alike,
            "input": plain(self._given),
            "names": {path: cell["name"] for path, cell in self._values.items() if "name" in cell},
        }
        if self._draft:
            details |= {"changes": self._changes, "totals": _totals(self._draft)}
        unlisted = sum(1 for _ in _leaves(self._action.inputs, self._given)) - len(self._values)
        text = account(details, self._values, unlisted, approvers.in_words(requester))
        return {"text": text, "details": details, "digest": self.digest}

    def _listed_values(self) -> dict[str, Json]:
        values = {}
        leaves = _leaves(self._action.inputs, self._given)
        for path, declared, value in islice(leaves, MOST_VALUES_LISTED):
            is_key = declared.lookup and not isinstance(value, Mapping | list)
            name = self._names.found_by(str(declared.lookup), value) if is_key else None
            values[path] = _named({"value": plain(value)}, name)
        return values

    def _listed_changes(self, draft: Draft) -> Iterator[Json]:
        seen: Counter[tuple[str, str]] = Counter()
        for number, entry in enumerate(draft.entries, 1):
            seen[entry.view.name, entry.operation] += 1
            if seen[entry.view.name, entry.operation] <= MOST_ROWS_LISTED:
                yield {"number": number} | self._change(entry)

    def _change(self, entry: Entry) -> Json:
        key, old, new = (self._cells(entry, part) for part in (entry.key, entry.old, entry.new))
        if len(key) == 1:
            own_name = self._names.of_row(entry.view, entry.before)
            key = {field: _named(cell, own_name) for field, cell in key.items()}
        where = {"table": entry.view.name, "operation": entry.operation}
        return where | {"key": key, "old": old, "new": new}

    def _cells(self, entry: Entry, cells: dict[str, Json]) -> dict[str, Json]:
        return {
            f: _named(cell, self._name(entry, f, cell.get("value"))) for f, cell in cells.items()
        }

    def _name(self, entry: Entry, field: str, value: Any) -> str | None:
        name = self._names.referred_to(entry.view, field, value)
        if name is None and field in entry.searches:
            return self._names.found_by(entry.searches[field], value)
        return name


def digest_of(value: Any) -> str:
    return hashlib.sha256(to_text(value).encode(errors="backslashreplace")).hexdigest()


def _named(cell: Json, name: str | None) -> Json:
    return cell | {"name": name} if name else cell


def _totals(draft: Draft) -> list[Json]:
    counts = Counter((entry.view.name, entry.operation) for entry in draft.entries)
    return [
        {"table": table, "operation": operation, "rows": n, "listed": min(n, MOST_ROWS_LISTED)}
        for (table, operation), n in counts.items()
    ]


def _leaves(inputs: Inputs, given: Mapping[str, Any], within: str = "") -> Iterator[Any]:
    """Each single value of an input, with its path and its declaration."""
    for name, declared in inputs.items():
        if name in given:
            yield from _leaves_of(within + name, declared, given[name])


def _leaves_of(path: str, declared: Input, value: Any) -> Iterator[tuple[str, Input, Any]]:
    if declared.is_list and isinstance(value, list) and value:
        entry = declared.entry
        for position, each in enumerate(value):
            yield from _leaves_of(f"{path}[{position}]", entry, each)
    elif declared.fields and isinstance(value, Mapping) and value:
        yield from _leaves(declared.fields, value, f"{path}.")
    else:
        yield path, declared, value
