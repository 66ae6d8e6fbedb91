"""`NAME.train` and `NAME.rebuild`. The old models serve until the new ones are stored."""

import asyncio
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sqlglot import exp

from deskhand.core.context import Context
from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json, plain
from deskhand.data.scan import Scan
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import cell
from deskhand.ml.anomalies.anomaly import Anomaly
from deskhand.ml.anomalies.groups import Group
from deskhand.ml.anomalies.kept import (
    LABELLED,
    OF_A_GROUP,
    POOLED,
    READY,
    SHARED,
    UNTRAINED,
    can_serve,
)
from deskhand.ml.frames import Field, frame_of
from deskhand.ml.outcome import Outcome
from deskhand.ml.process import trained
from deskhand.ml.reading import Reading, fields_of
from deskhand.ml.store import Shelf, Store, step_of

_JOB = "deskhand.ml.anomalies.job:run"
_NAMES_AT_ONCE = 5_000
_FOR_OWN_USE = ("marked_by", "read_as")


async def train(anomaly: Anomaly, context: Context, given: Json, anew: bool = False) -> Json:
    store = Store(context, anomaly.name)
    if context.resumed and (done := await asyncio.to_thread(store.report_from, context)):
        return _shown(done)
    plan = await asyncio.to_thread(_Plan, anomaly, context, given.get("group"), anew)
    seconds = float(given.get("seconds") or anomaly.seconds)
    outcome = await trained(context, anomaly.name, _JOB, plan.reading, plan.settings, seconds)
    outcome = replace(outcome, report=plan.report(outcome))
    keep = partial(plan.keep, context, outcome)
    # A step cannot begin in a run that has been cancelled.
    await context.step("store", anomaly.name, {}, lambda _: asyncio.to_thread(keep))
    return _shown(outcome.report)


rebuild = partial(train, anew=True)


def group_named(anomaly: Anomaly, scan: Scan, given: Any) -> Group:
    if (field := anomaly.group_field(scan)) is None:
        raise InputError(f"{anomaly.name} has no `group_by`, so leave `group` out.")
    value = None if isinstance(given, dict | list) else frame_of([field], [[given]]).item()
    if value is None or (field.type == "integer" and abs(float(given) - value) > 1e-9 * abs(value)):
        raise InputError(f"{field.name} is of type {field.type}, and {shortened(given)} is not.")
    return Group(plain(value), np.arange(0))


class _Plan:
    """One group is trained alone. Where there is no pooled model yet, that is trained with it."""

    def __init__(self, anomaly: Anomaly, context: Context, group: Any, anew: bool) -> None:
        scan = anomaly.whole_scan(context)
        anomaly.insist_on_fitting_fields(scan)
        self._name, self._recipe = anomaly.name, anomaly.recipe(scan)
        self._group = None if group is None else group_named(anomaly, scan, group)
        with Store(context, anomaly.name).reading() as shelf:
            self._is_anew = anew or not self._can_be_added_to(shelf)
        self._with_pooled = self._is_anew or self._group is None
        by, known = anomaly.group_field(scan), fields_of(scan.view.shape)
        label = (
            anomaly.label_field(scan, anomaly.label) if anomaly.label and not self._group else None
        )
        key = [known[name] for name in scan.view.shape.key if name in known and scan.has_key]
        used = anomaly.fields_used(scan)
        tests = _picking(scan, by, self._group) if by and self._group and not self._is_anew else []
        read = {each.name: each for each in (*key, *used, *filter(None, [label]))}
        self.reading = Reading(scan, list(read.values()), tests)
        self.settings = {
            "fields": plain(anomaly.checked_fields(scan)),
            "untyped": [each.name for each in scan.view.shape.columns.values() if each.untyped],
            "group_by": plain(by),
            "label": label and label.name,
            "algorithm": anomaly.algorithm,
            "only": self._group and self._group.name,
            "with_pooled": self._with_pooled,
            "marked_by": [each.name for each in key or used],
        }

    def report(self, outcome: Outcome) -> Json:
        groups = [each for each in outcome.models if each.name not in (POOLED, LABELLED)]
        if self._group and not groups:
            raise InputError(
                f"No row that {self._name} learns from is in the group "
                f"{shortened(self._group.value)}. `{self._name}.models` lists the groups.",
                code="too_few_rows",
            )
        states, report = Counter(each.figures["state"] for each in groups), outcome.report
        warnings = list(report["warnings"])
        if states[UNTRAINED]:
            warnings += [
                f"Time ran out before {states[UNTRAINED]:,} groups were trained. Each keeps its "
                "earlier model, or else is listed as untrained. Allow more `seconds`."
            ]
        if not report["read_all"]:
            warnings += [
                f"Only the {report['rows_read']:,} rows with the highest keys were read, for want "
                "of time or memory. Allow more `seconds`, or narrow `where`."
            ]
        return {
            "rows": groups[0].figures["rows"] if self._group else report["rows_read"],
            "read_all": report["read_all"],
            "groups": {state: states[state] for state in (READY, POOLED, UNTRAINED)},
            **({"labels": report["labels"]} if "labels" in report else {}),
            "warnings": warnings,
            "marked_by": self.settings["marked_by"],
            "read_as": report["read_as"],
        }

    def keep(self, context: Context, outcome: Outcome) -> Json:
        with Store(context, self._name).changing() as shelf:
            if shelf.training(step_of(context)) is None:
                spared = self._make_room(shelf, outcome)
                models = [each for each in outcome.models if each.name not in spared]
                shelf.add(context, self._recipe, replace(outcome, models=models), OF_A_GROUP)
                for each in shelf.models(OF_A_GROUP, (POOLED, LABELLED)):
                    shelf.move(each, SHARED, context)
        return {}

    def _make_room(self, shelf: Shelf, outcome: Outcome) -> set[str]:
        """Returns the groups that keep their models, since this training did not get to them."""
        if self._group and not self._is_anew:
            shelf.drop(OF_A_GROUP, [self._group.name])
            return set()
        states = {each.name: each.figures["state"] for each in outcome.models}
        is_cut_short = not outcome.report["read_all"]
        if self._is_anew or not (is_cut_short or UNTRAINED in states.values()):
            shelf.drop()
            return set()
        unreached = (UNTRAINED, POOLED, None) if is_cut_short else (UNTRAINED,)
        old = shelf.models(OF_A_GROUP)
        spared = {
            m.name for m in old if m.figures["state"] == READY and states.get(m.name) in unreached
        }
        gone = [each.name for each in old if each.name not in spared]
        shelf.drop(SHARED)
        for start in range(0, len(gone), _NAMES_AT_ONCE):
            shelf.drop(OF_A_GROUP, gone[start : start + _NAMES_AT_ONCE])
        return spared

    def _can_be_added_to(self, shelf: Shelf) -> bool:
        trainings = [shelf.training(each.training) for each in shelf.models(SHARED, [POOLED])]
        return any(each and can_serve(each.recipe, self._recipe) for each in trainings)


def _picking(scan: Scan, field: Field, group: Group) -> list[exp.Expr]:
    """It only saves reading. Other types have many spellings, and are left to the training."""
    if field.type == "integer":
        return [exp.EQ(this=cell(field.name), expression=parameter(group.value))]
    if field.type != "string":
        return []
    text = scan.gate.language.expression("trim(CAST(field AS TEXT))")
    next(text.find_all(exp.Column)).replace(cell(field.name))
    return [exp.EQ(this=text, expression=parameter(group.value))]


def _shown(report: Json) -> Json:
    return {key: value for key, value in report.items() if key not in _FOR_OWN_USE}
