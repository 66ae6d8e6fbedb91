"""The `json` kind."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import Field

from deskhand.connectors.selection.exact_json import exact
from deskhand.connectors.selection.expression import Misfit, check_expression, names_in, search
from deskhand.connectors.selection.output import Selecting
from deskhand.connectors.templating import check_template, scope_of, scope_to_check
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, DeskhandError, InputError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.templates import fill
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json, from_text
from deskhand.core.workspace import Workspace

MAX_FILE_BYTES = 50_000_000

_A_VALUE_A_LINE = (".jsonl", ".ndjson")


class JsonQuery(Selecting, WithInputs):
    """Queries JSON: fixed data, a file, another action's output, or its own inputs."""

    data: Any = None
    """Fixed data. It is no template."""
    file: str | None = None
    """A JSON file, by its path from the workspace, which is read at each call. One that ends in
    `.jsonl` or `.ndjson` is a list, with an entry on each line."""
    call: str | None = None
    """An action that only reads. Its output is queried, and the caller needs its grant too."""
    with_: dict[str, Any] = Field({}, alias="with")
    """The input of that action, as templates."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        uses = (self.call,) if self.call else ()
        yield self.build_action(workspace, self._run, uses=uses, tailor=self._tailor)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        scope = scope_to_check(expanded(self.inputs, workspace))
        check_expression(self.select, scope, report.at("select"))
        check_template(self.with_, scope, report.at("with"))
        given = [key for key in ("data", "file", "call") if getattr(self, key) is not None]
        if len(given) > 1 or not (given or names_in(self.select or "")):
            report.error("Say what to query, with one of `data`, `file` and `call`.")
        if self.call is None and self.with_:
            report.at("with").error("`with` goes only with `call`.")
        if self.call is not None and workspace.expect_action(self.call, report.at("call")):
            self._check_the_call(self.call, workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        if self.file is not None:
            with report.at("file").catching():
                _read(caller.workspace.folder, self.file)

    def _check_the_call(self, name: str, workspace: Workspace, report: Report) -> None:
        called = workspace.actions.get(name)
        if called is None or called.writes:
            report.at("call").error(f"`call` takes one action that only reads, unlike {name}.")
        elif self._leads_to_itself(workspace):
            report.at("call").error(f"`call` goes round in a circle, back to {self.name}.")
        elif called.describe is None:
            inputs = open_to_callers(called.inputs)
            for key in self.with_.keys() - inputs.keys():
                hint = suggestion(key, inputs)
                report.at("with", key).error(f"{name} has no input '{key}'.{hint}")
            for key in inputs.keys() - self.with_.keys():
                if inputs[key].must_be_given:
                    report.at("call").error(f"{name} needs '{key}'. Give it in `with`.")

    def _leads_to_itself(self, workspace: Workspace) -> bool:
        calls = {each.name: each.call for each in workspace.all(JsonQuery)}
        name = calls.pop(self.name)
        while name in calls:
            name = calls.pop(name)
        return name == self.name

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        is_usable = not self.call or caller.workspace.actions[self.call].offered_to(caller)
        return action if is_usable else None

    async def _run(self, context: Context, given: Json) -> Json:
        scope = scope_of(context, given, context.workspace.actions[self.name].inputs)
        output = await context.call(self.call, fill(self.with_, scope)) if self.call else None
        return await asyncio.to_thread(self._query, context.workspace.folder, output, scope)

    def _query(self, folder: Path, output: Json | None, scope: Scope) -> Json:
        data = _read(folder, self.file) if self.file else exact(output if self.call else self.data)
        try:
            selected = search(self.select, data, scope)
        except Misfit as misfit:
            cause = f"The `select` of {self.name} does not fit its data: {misfit}."
            raise DeskhandError(cause, code="action_failed") from None
        return self.output_of(selected, is_cut=bool(output and output.get("truncated")))


def _read(folder: Path, file: str) -> Any:
    text = _text_of(folder, file)
    try:
        if not file.lower().endswith(_A_VALUE_A_LINE):
            return from_text(text, file)
        lines = enumerate(text.split("\n"), 1)
        return [from_text(line, f"Line {n} of {file}") for n, line in lines if line.strip()]
    except InputError as error:
        raise DefinitionError(error.message) from None


def _text_of(folder: Path, file: str) -> str:
    path = folder / file.replace("\\", "/")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise DefinitionError(f"{file} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DefinitionError(f"{file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DefinitionError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
