"""Turns what a caller says into what an action needs: names into keys, references into files."""

from collections.abc import Mapping
from typing import Any

from deskhand.calls.attaching import open_file
from deskhand.calls.lookup import Lookup
from deskhand.core.context import NOTE, Context
from deskhand.core.conversion import convert
from deskhand.core.files import FILE
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json


def has_lookups(inputs: Inputs) -> bool:
    return any(each.lookup or has_lookups(each.fields or {}) for each in inputs.values())


class Resolver:
    """For one call. It goes in the order of the declarations, so that a replay does too."""

    def __init__(self, context: Context, inputs: Inputs, *, opens_files: bool = True) -> None:
        self._context, self._inputs, self._opens_files = context, inputs, opens_files
        self._done: set[str] = set()
        self._found: list[tuple[Lookup, Json]] = []

    @property
    def labels(self) -> dict[str, str]:
        """For each name that was looked up, the record that it turned out to mean."""
        return {lookup.text: record["label"] for lookup, record in self._found}

    async def resolve(self, given: Mapping[str, Any]) -> Json:
        """It leaves alone the inputs that it has had before."""
        values, found_before = dict(given), len(self._found)
        for name, declared in self._inputs.items():
            if name in values and name not in self._done:
                values[name] = await self._value(declared, values[name], name, not declared.from_)
        self._done.update(values)
        if any(record.get("chosen") for _, record in self._found[found_before:]):
            await self._context.step(NOTE, "confirmation", {}, self._confirm)
        return values

    async def _value(self, declared: Input, value: Any, name: str, may_ask: bool) -> Any:
        if declared.is_list and isinstance(value, list | tuple):
            return [await self._value(declared.entry, entry, name, may_ask) for entry in value]
        if declared.fields and isinstance(value, Mapping):
            fields = [(key, each) for key, each in declared.fields.items() if key in value]
            parts = {key: await self._value(each, value[key], key, may_ask) for key, each in fields}
            return {**value, **parts}
        if declared.lookup and isinstance(value, str):
            lookup = Lookup(declared.lookup, value, name, may_ask)
            self._found.append((lookup, record := await lookup.settle(self._context)))
            value = convert(declared.model_copy(update={"lookup": None}), record["key"], name)
        if declared.type == FILE and value is not None and self._opens_files:
            return await open_file(self._context, declared, value, name)
        return value

    async def _confirm(self, step: Context) -> Json:
        for lookup, record in self._found:
            await lookup.confirm(step, record)
        return {}
