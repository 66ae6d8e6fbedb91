"""The `python` kind."""

import asyncio
import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import field_validator

from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.data.results import capped
from deskhand.records.functions import load_function, run_users_code
from deskhand.records.handle import Handle
from deskhand.records.signature import read_signature

_MOST_ROWS = 10_000


class Python(WithInputs):
    """A function in the workspace. Its inputs come from its annotations, and a parameter of
    type `Handle` gives it the data and the other actions, as the caller."""

    function: str
    """`module:name`, where the module is a file in the workspace."""
    inputs: dict[str, Input] = {}
    """What annotations cannot say about a parameter, such as `from`."""
    writes: bool = True
    """Say `false` where the function changes nothing. Its handle then refuses to write."""

    @field_validator("function")
    @classmethod
    def _module_and_name(cls, reference: str) -> str:
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*:\w+", reference) or ".py:" in reference:
            raise ValueError(f"Write `function` as module:name, without .py, not '{reference}'.")
        return reference

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        inputs = dict(read_signature(load_function(workspace.folder, self.function)).inputs)
        for name, said in self.inputs.items():
            if name not in inputs:
                nearest = suggestion(name, inputs)
                raise DefinitionError(f"The function has no parameter '{name}'.{nearest}")
            changes = {key: getattr(said, key) for key in said.model_fields_set}
            inputs[name] = inputs[name].model_copy(update=changes)
        return inputs

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        written = inspect.getdoc(load_function(workspace.folder, self.function)) or ""
        description = self.description or written.partition("\n\n")[0]
        yield self.build_action(workspace, self._run, writes=self.writes, description=description)

    def check(self, workspace: Workspace, report: Report) -> None:
        with report.at("function").catching():
            super().check(workspace, report)

    async def _run(self, context: Context, given: Json) -> Json:
        function = load_function(context.workspace.folder, self.function)
        signature = read_signature(function)
        handle = Handle(context, context.workspace.actions[self.name], asyncio.get_running_loop())
        arguments = signature.arguments(given) | (
            {signature.handle: handle} if signature.handle else {}
        )

        def call() -> Json:
            returned = function(**arguments)
            return _as_output(asyncio.run(returned) if inspect.iscoroutine(returned) else returned)

        try:
            return await asyncio.to_thread(run_users_code, self.name, call)
        finally:
            handle.end()


def _as_output(returned: Any) -> Json:
    """An object is the output, a list of objects is rows, and anything else is `value`."""
    value = plain(list(returned) if isinstance(returned, Iterator) else returned)
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        columns = list(dict.fromkeys(name for row in value for name in row))
        return capped(columns, ([row.get(name) for name in columns] for row in value), _MOST_ROWS)
    return {} if value is None else {"value": value}
