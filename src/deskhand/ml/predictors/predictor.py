"""The `predictor` kind."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import OBJECT, Input
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.scan import Scan
from deskhand.ml.learner import SECONDS, Learner

if TYPE_CHECKING:
    from deskhand.ml.frames import Field

_OUTPUTS = {
    "prediction": Input(description="The likeliest class, or the expected number."),
    "probability": Input(type="decimal", required=False, description="That of the prediction."),
    "probabilities": Input(type=OBJECT, required=False, description="By class."),
    "range": Input(type=OBJECT, required=False, description="Where a number is likely to lie."),
    "factors": Input(type="object[]", description="The fields that weighed most."),
    "notes": Input(type="string[]", description="What makes the prediction less sure."),
}
_WITHOUT = Input(
    type="string[]",
    required=False,
    description="Fields to leave out. By default, those that the last training left out.",
)
_TRAIN = {
    "seconds": SECONDS,
    "without": _WITHOUT,
    "activate": Input(required=False, description="`best`, or the name of a candidate."),
}
_ACTIVATE = {"candidate": Input(default="best", description="Its name, or `best`.")}
_EVALUATE = {"where": Input(required=False, description="A further SQL condition on the rows.")}


class Predictor(Learner):
    """Predicts one field of a record from its others. It offers the administrator `NAME.analyse`,
    `NAME.train`, `NAME.models`, `NAME.activate`, `NAME.discard`, `NAME.rollback` and
    `NAME.evaluate`."""

    package = "deskhand.ml.predictors"

    target: str
    """The field to predict. Rows where it is empty are not learnt from."""
    exclude: Many[str] = ()
    """Fields not to learn from, such as those that are not yet known when a prediction is needed.
    The key and the fields in `save` are always left out."""
    task: Literal["classification", "regression"] | None = None
    """By default, it follows from the target's values."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.main_action(workspace, _OUTPUTS)
        yield from self.record_actions(workspace)
        read, write = self.operation, partial(self.operation, writes=True)
        without = {"without": _WITHOUT}
        yield read("studying:analyse", "Describes the fields that {} learns from.", without)
        yield write("training:train", "Trains candidate models for {}.", _TRAIN)
        yield read("choosing:models", "Lists the models of {}, with their figures.", {})
        yield write("choosing:activate", "Has {} use a candidate.", _ACTIVATE)
        yield write("choosing:discard", "Discards the candidates of {}.", {})
        yield write("choosing:rollback", "Has {} use its previous model.", {})
        yield read("studying:evaluate", "Tests {} on today's rows.", _EVALUATE)

    def scan(self, caller: Caller) -> Scan:
        scan = super().scan(caller)
        target = scan.field(self.target)
        if target not in scan.view.fields or scan.view.is_masked(target):
            who = caller.principal.name
            raise Refused(f"{self.name} predicts data that the roles of {who} do not cover.")
        return scan

    def target_field(self, scan: Scan) -> "Field":
        from deskhand.ml.reading import fields_of

        name = scan.field(self.target)
        target = fields_of(scan.view.shape).get(name)
        if target is None or target.type in ("date", "datetime"):
            raise DefinitionError(
                f"{name} is of type {scan.view.shape.columns[name].type}, and a target is a class "
                "or a number. For a date, predict a number of days, in a view."
            )
        if (name,) == scan.view.shape.key:
            raise DefinitionError(f"{name} is the key of {self.table}. Predict another field.")
        return target

    def fields_used(self, scan: Scan) -> Sequence["Field"]:
        from deskhand.ml.reading import fields_of

        left_out = {*map(scan.field, (self.target, *self.exclude, *self.save))}
        left_out.update(scan.view.shape.key)
        return [each for each in fields_of(scan.view.shape).values() if each.name not in left_out]

    def settings(self, scan: Scan) -> Json:
        target = self.target_field(scan)
        return {"target": [target.name, target.type], "task": self.task}

    def output_types(self, caller: Caller) -> Mapping[str, str]:
        numbers = ("probability", "probabilities.*", "range.low", "range.high")
        types = {name: each.type for name, each in _OUTPUTS.items()}
        prediction = {"prediction": self.target_field(self.scan(caller)).type}
        return types | dict.fromkeys(numbers, "decimal") | prediction

    def judge(
        self, caller: Caller, scan: Scan, records: Sequence[Json], *, explain: bool
    ) -> list[Json]:
        from deskhand.ml.predictors.predicting import predictions

        return predictions(self, caller, scan, records, explain=explain)

    def check_live(self, caller: Caller, report: Report) -> None:
        scan = Scan(caller, self.table)
        scan.gate.database.require_usable()
        with report.at("target").catching():
            target = self.target_field(scan).name
            if target.casefold() in map(str.casefold, self.save):
                report.at("save").advise(
                    f"Predictions saved to {target} are learnt from as facts at the next training. "
                    "Save them to a field of their own, or leave their rows out with `where`."
                )
        for position, name in enumerate(self.exclude):
            with report.at("exclude", position).catching():
                scan.field(name)
        super().check_live(caller, report)
