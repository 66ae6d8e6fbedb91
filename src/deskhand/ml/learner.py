"""What a predictor and an anomaly detector share: a table, a filter, and a record as the input."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

import pydantic

from deskhand.calls.on_records.definition import OnRecords
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.conversion import convert, convert_all
from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.scope import is_attribute
from deskhand.core.settings import Many
from deskhand.core.types import ANY, FieldInput, ForeignInput, Input, Inputs
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.data.scan import Scan
from deskhand.data.sight import View
from deskhand.data.sql.language import bound_names

if TYPE_CHECKING:
    from deskhand.ml.frames import Field

MOST_SECONDS = 21_600

STALE = "The definition or the table has changed since the model was trained. Train it again."
NOT_ALL_SEEN = "The model also uses data that your roles do not cover, and did without it."

SECONDS = Input(
    type="decimal", required=False, min=1, max=MOST_SECONDS, description="The time budget."
)


class Learner(OnRecords):
    """Every workspace loads these classes, so they import no frame or learning library."""

    has_live_inputs: ClassVar[bool] = True
    rows_at_once: ClassVar[int] = 500
    takes_a_step_each: ClassVar[bool] = False
    package: ClassVar[str]
    """Where the work of its operations is."""

    table: str
    """The table to learn from."""
    where: Many[str] = ()
    """SQL conditions that a row must meet to be learnt from."""
    seconds: float = pydantic.Field(60, ge=1, le=MOST_SECONDS)
    """The time budget of a training that names none."""

    def fields_used(self, scan: Scan) -> Sequence["Field"]:
        """What a model trained now would be given, whether or not the caller sees it."""
        raise NotImplementedError

    def settings(self, scan: Scan) -> Json:
        """What else, where it changes, makes a model stale."""
        raise NotImplementedError

    def judge(
        self, caller: Caller, scan: Scan, records: Sequence[Json], *, explain: bool
    ) -> list[Json]:
        """The output for each record, which holds visible fields only. It may block."""
        raise NotImplementedError

    def scan(self, caller: Caller) -> Scan:
        """Raises where the caller may not use the model. Its rows are those to learn from."""
        return Scan(caller, self.table, self.where)

    def recipe(self, scan: Scan) -> Json:
        """A model is stale where this is not what it was at its training."""
        fields = {each.name: [each.type, each.is_reference] for each in self.fields_used(scan)}
        whole = {"kind": self.kind, "table": self.table, "where": self.where, "fields": fields}
        table = scan.view.table
        place = {"stored_in": [table.source, table.schema_, table.physical]}
        return dict(plain({**whole, **place, **self.settings(scan)}))

    def fields_read(self, caller: Caller, view: View) -> Mapping[str, str]:
        used = self.fields_used(self.scan(caller))
        return {each.name: each.name for each in used if each.name in view.fields}

    def main_action(self, workspace: Workspace, outputs: Inputs) -> Action:
        live = {"describe": self._describe, "tailor": self._tailor}
        outputs = {**outputs, **self.outputs}
        return self.build_action(workspace, self._run, outputs=outputs, **live)

    def operation(self, work: str, does: str, inputs: Inputs, *, writes: bool = False) -> Action:
        """One for administrators. `work` is `module:function`, and is imported when it is run."""

        async def run(context: Context, given: Json) -> Json:
            return dict(await resolve_name(f"{self.package}.{work}")(self, context, given))

        name, description = f"{self.name}.{work.partition(':')[2]}", does.format(self.name)
        return Action(name, self.kind, description, inputs, run, writes, administrative=True)

    async def output_for(self, context: Context, given: Json) -> Json:
        main = context.workspace.actions[self.name]
        inputs = (await asyncio.to_thread(main.described_for, context)).inputs
        return await context.use(self.name, _fitting(inputs, given))

    async def outputs_for(self, context: Context, inputs: Sequence[Json]) -> list[Json]:
        explain = any(path.startswith("factors") for path in self.save.values())
        return await asyncio.to_thread(self._judge, context, inputs, explain)

    def check_live(self, caller: Caller, report: Report) -> None:
        for position, line in enumerate(self.where):
            with report.at("where", position).catching():
                scan = Scan(caller, self.table, [line])
                names = bound_names(scan.gate.language.expression(line))
                if used := next(filter(is_attribute, names), None):
                    raise DefinitionError(f"One model serves every user, so it cannot use :{used}.")
                scan.rehearse()
        super().check_live(caller, report)
        if all(each.advice for each in report.problems):
            self._check_examples(caller, report)

    def _check_examples(self, caller: Caller, report: Report) -> None:
        for position, example in enumerate(self.examples):
            with report.at("examples", position, "input").catching():
                main = caller.workspace.actions[self.name].described_for(caller)
                convert_all(main.inputs, example.input)

    async def _run(self, context: Context, given: Json) -> Json:
        return (await asyncio.to_thread(self._judge, context, [given], True))[0]

    def _judge(self, caller: Caller, records: Sequence[Json], explain: bool) -> list[Json]:
        return self.judge(caller, self.scan(caller), records, explain=explain)

    def _describe(self, caller: Caller, action: Action) -> Action:
        """A whole row may be given, with fields that the model ignores."""
        view = self.scan(caller).view
        return replace(action, inputs={field: _input_for(view, field) for field in view.fields})

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        with suppress(DefinitionError):
            used = {each.name for each in self.fields_used(self.scan(caller))}
            return replace(action, inputs={n: d for n, d in action.inputs.items() if n in used})
        return None


def _input_for(view: View, field: str) -> Input:
    type_name, about = view.shape.columns[field].type, view.description_of(field)
    if type_name in ("json", "binary"):
        return ForeignInput(type=ANY, required=False, description=about)
    return FieldInput(type=type_name if type_name in SCALARS else "string", description=about)


def _fitting(inputs: Inputs, stored: Json) -> Json:
    """SQLite lets any field hold anything. What does not fit is read as in training or a batch."""
    return {
        name: value if _fits(inputs[name], value) else _as_learnt(inputs[name], value)
        for name, value in stored.items()
    }


def _fits(declared: Input, value: Any) -> bool:
    with suppress(InputError):
        convert(declared, value, "")
        return True
    return False


def _as_learnt(declared: Input, value: Any) -> str | None:
    from deskhand.ml.frames import Field, frame_of

    read = frame_of([Field("value", declared.type)], [[value]])["value"]
    text: str | None = (read.dt.date() if declared.type == "date" else read).cast(str).item()
    return text if _fits(declared, text) else None
