"""The prompts, predictors and detectors that run on a table's records."""

from collections.abc import Sequence

from deskhand.calls.on_records.definition import OnRecords
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in

_OPERATIONS = ("record", "save")


class TableModels:
    """It names only the fields in `shown`, and only the definitions that the caller may use."""

    def __init__(self, caller: Caller, table: str, shown: Sequence[str]) -> None:
        self._caller, self._shown = caller, shown
        self._all = [each for each in caller.workspace.all(OnRecords) if each.table == table]

    def filled(self) -> set[str]:
        """Whoever sees such a field is told, also where the model is not theirs to use."""
        return {field for each in self._all for field in self._filled_by(each)}

    def on_offer(self) -> list[Json]:
        entries = map(self._entry, sorted(self._all, key=lambda each: each.name))
        return [each for each in entries if each["operations"]]

    def _entry(self, definition: OnRecords) -> Json:
        offered = {name: it for name in _OPERATIONS if (it := self._offered(definition, name))}
        inputs = (each for action in offered.values() for each in action.inputs.items())
        return {
            "name": definition.name,
            "kind": definition.kind,
            "description": definition.description,
            "operations": list(offered),
            "fills": self._filled_by(definition),
            "needs_more": any(name != "key" and each.must_be_given for name, each in inputs),
        }

    def _offered(self, definition: OnRecords, operation: str) -> Action | None:
        action = self._caller.workspace.actions.get(f"{definition.name}.{operation}")
        return action.offered_to(self._caller) if action else None

    def _filled_by(self, definition: OnRecords) -> list[str]:
        return [field for name in definition.save if (field := as_spelt_in(self._shown, name))]
