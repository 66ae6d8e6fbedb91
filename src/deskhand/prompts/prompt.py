"""The `prompt` kind."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import Field

from deskhand.calls.on_records.definition import OnRecords
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.errors import DefinitionError, DeskhandError, Refused
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.scope import is_attribute
from deskhand.core.settings import Many
from deskhand.core.templates import placeholders
from deskhand.core.types import SINGLE_TYPES, Input, Inputs, open_to_callers
from deskhand.core.values import Json, from_text, to_text
from deskhand.core.words import as_spelt_in
from deskhand.core.workspace import Workspace
from deskhand.data.sight import View
from deskhand.data.table import Table
from deskhand.llm.alias import models_for
from deskhand.llm.sending import Sending
from deskhand.llm.structured.replies import TEXT
from deskhand.prompts import checks
from deskhand.prompts.asking import Exchange
from deskhand.prompts.attachments import PdfAs
from deskhand.prompts.placeholders import Meaning, Related, meanings_in
from deskhand.prompts.related import Relations
from deskhand.prompts.trying import Trial
from deskhand.prompts.worked_example import WorkedExample


class Prompt(OnRecords):
    """Text with placeholders that goes to a model, whose reply becomes typed outputs."""

    model: str = "standard"
    """A model or an alias."""
    system: str = ""
    """The model's standing instructions. A template."""
    user: str
    """The task. A template."""
    inputs: dict[str, Input] = {}
    """The inputs, by name. On a record, a field of the same name fills each."""
    fields: dict[str, str] = {}
    """By input, the field that fills it, where their names differ."""
    outputs: dict[str, Input] = {}
    """What the reply holds, each declared like an input. Without them the output is `text`."""
    structured: bool = True
    """Whether the outputs' shape is described to the model and enforced. Without it the text goes
    as written, and the reply is still checked."""
    retries: int = Field(2, ge=0, le=5)
    """How often the model is told what was wrong with its reply, and asked again."""
    worked_examples: Many[WorkedExample] = ()
    """Inputs with their right replies. A few make a small model more reliable."""
    temperature: float | None = Field(None, ge=0, le=2)
    """How much replies vary, for a model that allows it. By default, 0 for an embedded one."""
    max_tokens: int | None = Field(None, gt=0)
    """The longest reply, within the model's own `max_tokens`. One that is cut off is an error."""
    pdf: PdfAs = "pages"
    """What a vision model gets of a PDF: its `pages` as images, its `text`, or `both`. It gets a
    scan as images in any case."""

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return self.inputs

    def outputs_given(self, workspace: Workspace) -> Inputs:
        return expanded(self.outputs, workspace) or {TEXT: Input(description="The reply.")}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        outputs = self.outputs_given(workspace)
        yield self.build_action(workspace, self._run, outputs=outputs, tailor=self._if_readable)
        yield Trial(self).action(workspace)
        yield from self.record_actions(workspace)

    def meanings(self, workspace: Workspace) -> dict[str, Meaning]:
        inputs = expanded(self.inputs, workspace)
        return meanings_in([self.system, self.user], inputs, has_table=self.table is not None)

    def relations(self, caller: Caller) -> Relations:
        meanings = self.meanings(caller.workspace).items()
        wanted = {written: each for written, each in meanings if isinstance(each, Related)}
        return Relations(caller, self, wanted)

    def fields_read(self, caller: Caller, view: View) -> Mapping[str, str]:
        self.relations(caller)
        read = dict(self._fields_for_inputs(view))
        if not set(read.values()) <= set(view.fields):
            raise Refused(
                f"{self.name} needs a field of {view.name} that {caller.principal.name} may not "
                "read. An administrator can change their role."
            )
        return read

    def field_for(self, name: str, view: View) -> str:
        """The field that would fill an input, if the table has it."""
        written = self.fields.get(name, name)
        return as_spelt_in(view.shape.columns, written) or written

    def output_types(self, caller: Caller) -> Mapping[str, str]:
        return dict(_types_by_path(self.outputs_given(caller.workspace)))

    async def output_for(self, context: Context, given: Json) -> Json:
        return await super().output_for(context, self.as_inputs(given))

    def as_inputs(self, stored: Json) -> Json:
        return {name: _as_input(self.inputs[name], each, name) for name, each in stored.items()}

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        names = ", ".join(self.inputs)
        data = [f"The instructions of {self.name}", *[f"These values: {names}"] * bool(names)]
        related = [n for n, each in self.meanings(workspace).items() if isinstance(each, Related)]
        tables = []
        if related:
            data.append(f"From related records: {', '.join(related)}")
            tables = [each.name for each in workspace.all(Table)]
        if any(map(is_attribute, placeholders([self.system, self.user]))):
            data.append("Your name and profile, where its instructions use them")
        yield Sending("language", models_for(workspace, self.model), data, tables)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        checks.check(self, workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        super().check_live(caller, report)
        checks.check_live(self, caller, report)

    async def _run(self, context: Context, given: Json) -> Json:
        return await Exchange(self).run(context, given)

    def _if_readable(self, caller: Caller, action: Action) -> Action | None:
        try:
            self.relations(caller)
        except DeskhandError:
            return None
        return action

    def _fields_for_inputs(self, view: View) -> Iterator[tuple[str, str]]:
        for name, declared in open_to_callers(self.inputs).items():
            field = self.field_for(name, view)
            if declared.type == FILE and declared.table == self.table:
                if len(view.shape.key) != 1:
                    raise DefinitionError(f"For its files, {view.name} needs a `key` of one field.")
                yield name, view.shape.key[0]
            elif name in self.fields or (
                declared.base_type != FILE and field in view.shape.columns
            ):
                yield name, field


def _as_input(declared: Input, stored: object, name: str) -> object:
    """One database keeps as text or a number what another keeps as JSON, an array or a truth."""
    if declared.type not in SINGLE_TYPES and isinstance(stored, str):
        return from_text(stored, f"'{name}'")
    is_no_text = isinstance(stored, bool | list | dict)
    return to_text(stored) if declared.type == "string" and is_no_text else stored


def _types_by_path(outputs: Inputs, within: str = "") -> Iterator[tuple[str, str]]:
    for name, each in outputs.items():
        yield within + name, each.type
        if not each.is_list:
            yield from _types_by_path(each.fields or {}, f"{within}{name}.")
