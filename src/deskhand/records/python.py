"""The `python` kind."""

import asyncio
import inspect
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import field_validator

from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.results import capped
from deskhand.records import modules
from deskhand.records.authored import naming_nothing_hidden
from deskhand.records.functions import load_function, run_users_code
from deskhand.records.handle import Handle, end
from deskhand.records.signature import Signature, read_signature

_MOST_ROWS = 10_000


class Python(WithInputs):
    """A function in the workspace. Its inputs come from its annotations, and a parameter of
    type `Handle` gives it the data and the other actions, as the caller."""

    function: str
    """`module:name`, where the module is a file in the workspace."""
    inputs: dict[str, Input] = {}
    """What annotations cannot say about a parameter, such as `from`."""
    writes: bool = True
    """Say `false` where the function changes nothing. Its handle then refuses to write, and
    `constrained` decoding may use it to answer a question."""

    @field_validator("function")
    @classmethod
    def _module_and_name(cls, reference: str) -> str:
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*:\w+", reference) or ".py:" in reference:
            raise ValueError(f"Write `function` as module:name, without .py, not '{reference}'.")
        return reference

    @classmethod
    def files_loaded(cls, folder: Path) -> Iterable[Path]:
        return modules.files_loaded(folder)

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        try:
            inputs = self._signature(workspace).inputs
        except DefinitionError as error:
            raise DefinitionError(error.message, code="broken_reference") from None
        return {name: _amended(each, self.inputs.get(name)) for name, each in inputs.items()}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        signature = self._signature(workspace)
        written = (inspect.getdoc(signature.function) or "").partition("\n\n")[0]
        inferred = {} if self.outputs else {"outputs": signature.outputs}
        yield self.build_action(
            workspace,
            partial(self._run, signature),
            writes=self.writes,
            may_answer=not signature.handles and "writes" not in self.model_fields_set,
            description=self.description or " ".join(written.split()),
            **inferred,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        with report.at("function").catching():
            parameters = self._signature(workspace).inputs
            for name in self.inputs:
                if name not in parameters:
                    message = f"The function has no parameter '{name}'."
                    report.at("inputs", name).error(message + suggestion(name, parameters))
        super().check(workspace, report)

    def _signature(self, workspace: Workspace) -> Signature:
        return read_signature(load_function(workspace.folder, self.function))

    async def _run(self, signature: Signature, context: Context, given: Json) -> Json:
        handle = Handle(context, context.workspace.actions[self.name], asyncio.get_running_loop())
        call = partial(signature.call, given, handle)
        try:
            with naming_nothing_hidden(context, self.name):
                return _as_output(await asyncio.to_thread(run_users_code, self.name, call))
        finally:
            await end(handle)


def _amended(annotated: Input, said: Input | None) -> Input:
    changes = {key: getattr(said, key) for key in said.model_fields_set} if said else {}
    if "from_" in changes:
        # A function's own default is for callers in Python. Here the value is filled or refused.
        changes = {"default": None} | changes
    if changes.get("type", annotated.type) != annotated.type:
        changes = {"fields": None} | changes
    return annotated.model_copy(update=changes)


def _as_output(value: Any) -> Json:
    """An object is the output, a list of objects is rows, and anything else is `value`."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        columns = list(dict.fromkeys(name for row in value for name in row))
        return capped(columns, ([row.get(name) for name in columns] for row in value), _MOST_ROWS)
    return {} if value is None else {"value": value}
