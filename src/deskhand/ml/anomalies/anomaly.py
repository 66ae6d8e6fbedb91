"""The `anomaly` kind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import ANY, ForeignInput, Input
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.data.scan import Scan
from deskhand.ml.learner import SECONDS, Learner

if TYPE_CHECKING:
    from deskhand.ml.frames import Field

MOST_MODELS_LISTED = 1_000
MOST_FIELDS = 200

_FORMAT = 1
_OUTPUTS = {
    "anomaly": Input(type="boolean", description="Whether the record is odd."),
    "score": Input(type="decimal", description="Higher is odder. From 4 on it is plainly odd."),
    "reason": Input(description="What is odd about it."),
    "pooled": Input(type="boolean", description="Whether its group has no model of its own."),
    "notes": Input(type="string[]", description="What makes the verdict less sure."),
}
_GROUP = ForeignInput(type=ANY, required=False, description="Only this value of `group_by`.")
_TRAIN = {"seconds": SECONDS, "group": _GROUP}
_REBUILD = {"seconds": SECONDS}
_MODELS = {
    "group": _GROUP,
    "limit": Input(type="integer", default=100, min=1, max=MOST_MODELS_LISTED),
    "offset": Input(type="integer", default=0, min=0, max=10**9, description="Rows to skip."),
}
_EVALUATE = {
    "label": Input(required=False, description="The field that says which rows are odd."),
    "where": Input(required=False, description="A SQL condition, in place of the definition's."),
}


class Anomaly(Learner):
    """Tells whether a record is unlike the table's others, and why. It offers the administrator
    `NAME.train`, `NAME.models`, `NAME.evaluate` and `NAME.rebuild`."""

    package = "deskhand.ml.anomalies"

    fields: Many[str] = ()
    """The fields to check. By default, all but the key and those in `group_by`, `label` and
    `save`."""
    group_by: str | None = None
    """Each value of this field gets its own model. New and tiny groups share a pooled one."""
    algorithm: Literal["auto", "statistics", "one_class_svm", "isolation_forest"] = "auto"
    """How fields are judged together. `statistics` takes one numeric field."""
    sensitivity: Literal["low", "normal", "high"] = "normal"
    """A record is odd from a score of 6, 4 or 3. A change needs no training."""
    label: str | None = None
    """A field that is true for rows known to be odd, false for usual ones, and else empty. The
    detector then also learns from it."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.main_action(workspace, _OUTPUTS)
        yield from self.record_actions(workspace)
        read, write = self.operation, partial(self.operation, writes=True)
        yield write("training:train", "Trains the models of {}.", _TRAIN)
        yield write("training:rebuild", "Replaces all models of {}.", _REBUILD)
        yield read("listing:models", "Lists the models of {}, with their states.", _MODELS)
        yield read("evaluating:evaluate", "Tests {} on rows with a label.", _EVALUATE)

    def checked_fields(self, scan: Scan) -> list["Field"]:
        from deskhand.ml.reading import fields_of

        others = {*map(scan.field, filter(None, (self.group_by, self.label, *self.save)))}
        if self.fields:
            return list(dict.fromkeys(self._field(scan, name) for name in self.fields))
        others.update(scan.view.shape.key)
        return [each for each in fields_of(scan.view.shape).values() if each.name not in others]

    def group_field(self, scan: Scan) -> "Field | None":
        return self._field(scan, self.group_by) if self.group_by else None

    def label_field(self, scan: Scan, name: str) -> "Field":
        """However it is stored, it is read as a truth."""
        return replace(self._field(scan, name), type="boolean")

    def fields_used(self, scan: Scan) -> Sequence["Field"]:
        return [*self.checked_fields(scan), *filter(None, [self.group_field(scan)])]

    def settings(self, scan: Scan) -> Json:
        label = self.label and scan.field(self.label)
        grouping = {"group_by": plain(self.group_field(scan)), "format": _FORMAT}
        return grouping | {"algorithm": self.algorithm, "label": label}

    def whole_scan(self, caller: Caller) -> Scan:
        """For work that changes the models of all users, or tells of every group."""
        scan = self.scan(caller)
        label = [scan.field(self.label)] if self.label else []
        if not sees_every_row(scan, [*(each.name for each in self.fields_used(scan)), *label]):
            who = caller.principal.name
            raise Refused(f"{self.name} learns from data that the roles of {who} do not cover.")
        return scan

    def output_types(self, caller: Caller) -> Mapping[str, str]:
        return {name: each.type for name, each in _OUTPUTS.items()}

    def judge(
        self, caller: Caller, scan: Scan, records: Sequence[Json], *, explain: bool
    ) -> list[Json]:
        from deskhand.ml.anomalies.judging import verdicts

        return verdicts(self, caller, scan, records)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        if "fields" in self.model_fields_set and not self.fields:
            report.at("fields").error("`fields` is empty. List the fields to check.")
        roles: dict[str, Sequence[str | None]] = {
            "`group_by`": [self.group_by],
            "`label`": [self.label],
            "`save`": list(self.save),
        }
        for position, name in enumerate(self.fields):
            for role in (role for role, names in roles.items() if _is_among(name, names)):
                report.at("fields", position).error(
                    f"{name} is in {role}. Take it out of `fields`."
                )
        for role in ("`label`", "`save`"):
            if _is_among(self.group_by, roles[role]):
                report.at("group_by").error(
                    f"{self.group_by} is in {role}. Group by another field."
                )
        if _is_among(self.label, list(self.save)):
            report.at("label").advise(
                f"Verdicts saved to {self.label} are learnt from as facts at the next training. "
                "Save them to a field of their own."
            )

    def check_live(self, caller: Caller, report: Report) -> None:
        scan = Scan(caller, self.table)
        scan.gate.database.require_usable()
        named = {("fields", at): name for at, name in enumerate(self.fields)}
        for place, name in (named | {("group_by",): self.group_by, ("label",): self.label}).items():
            with report.at(*place).catching():
                if name:
                    self._field(scan, name)
        if all(each.advice for each in report.problems):
            with report.at("fields").catching():
                self.insist_on_fitting_fields(scan)
            super().check_live(caller, report)

    def insist_on_fitting_fields(self, scan: Scan) -> None:
        from deskhand.ml.anomalies.measures import is_number

        fields = self.checked_fields(scan)
        if not 0 < len(fields) <= MOST_FIELDS:
            raise DefinitionError(
                f"{self.name} has {len(fields)} fields to check. "
                f"List from 1 to {MOST_FIELDS} in `fields`."
            )
        columns = scan.view.shape.columns
        numeric = [is_number(each) or columns[each.name].untyped for each in fields]
        if self.algorithm == "statistics" and numeric != [True]:
            raise DefinitionError(
                "`statistics` checks one numeric field, which is no foreign key. List one in "
                "`fields`, or use `algorithm: auto`."
            )

    def _field(self, scan: Scan, name: str) -> "Field":
        from deskhand.ml.reading import fields_of

        if field := fields_of(scan.view.shape).get(spelt := scan.field(name)):
            return field
        what = spelt if spelt in scan.view.fields else f"A field of {self.name}"
        raise DefinitionError(f"{what} holds files or JSON, which a model cannot read.")


def sees_every_row(scan: Scan, fields: Iterable[str]) -> bool:
    showing = scan.view.shown_by
    return all(any(each.rows is None for each in showing.get(name, ())) for name in fields)


def _is_among(name: str | None, names: Sequence[str | None]) -> bool:
    return bool(name) and str(name).casefold() in (each.casefold() for each in names if each)
