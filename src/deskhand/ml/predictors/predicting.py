"""Predictions of the active model, as one caller may have them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.data.scan import Scan
from deskhand.ml.frames import frame_of_records
from deskhand.ml.learner import NOT_ALL_SEEN, STALE
from deskhand.ml.learning.model import Model
from deskhand.ml.loaded import Loaded
from deskhand.ml.predictors.predictor import Predictor
from deskhand.ml.store import ACTIVE, CANDIDATE, Store, Stored, Training

MOST_FACTORS = 5

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_WHAT_IS_PREDICTED = ("kind", "table", "target")


@dataclass(frozen=True)
class Active:
    stored: Stored
    training: Training
    model: Model
    is_stale: bool


def active_model(predictor: Predictor, caller: Caller, scan: Scan) -> Active:
    name, recipe = predictor.name, predictor.recipe(scan)
    with Store(caller, name).reading() as shelf:
        stored = next(iter(shelf.models(ACTIVE)), None)
        training = stored and shelf.training(stored.training)
        if not stored or not training:
            raise _no_model(name, has_candidates=shelf.count(CANDIDATE) > 0)
        if any(training.recipe.get(key) != recipe[key] for key in _WHAT_IS_PREDICTED):
            raise DeskhandError(
                f"The model of {name} was trained for another table or target. "
                f"An administrator can run `deskhand train {name} --activate best`.",
                code="stale_model",
            )
        model = caller.services[Loaded].model(shelf, stored, Model.load)
    return Active(stored, training, model, training.recipe != recipe)


def predictions(
    predictor: Predictor, caller: Caller, scan: Scan, records: Sequence[Json], *, explain: bool
) -> list[Json]:
    active, visible = active_model(predictor, caller, scan), set(scan.view.fields)
    used = {each.name for each in predictor.fields_used(scan)}
    fields, shown = active.model.fields, used & visible
    known = [{name: record[name] for name in shown & record.keys()} for record in records]
    found = active.model.predict(frame_of_records(fields, known), explain=explain) if known else []
    general = [STALE] * active.is_stale
    general += [NOT_ALL_SEEN] * any(each.name in used - visible for each in fields)
    classes = {each: _as_stored(each, active, scan) for each in active.model.target.classes}
    labels = replace(active.model.target, classes=list(classes.values())).labels
    return [_answer(each, classes, labels) | _grounds(each, shown, general) for each in found]


def _answer(found: Json, classes: Mapping[Any, Any], labels: Sequence[str]) -> Json:
    if not classes:
        return {"prediction": found["prediction"], "range": found["range"]}
    chances = dict(zip(labels, found["probabilities"].values(), strict=True))
    return {
        "prediction": classes[found["prediction"]],
        "probability": max(chances.values()),
        "probabilities": chances,
    }


def _grounds(found: Json, shown: set[str], general: list[str]) -> Json:
    factors = [each for each in found.get("factors", ()) if each["field"] in shown]
    notes = [each["text"] for each in found["notes"] if each["field"] in shown]
    return {"factors": factors[:MOST_FACTORS], "notes": [*general, *notes]}


def _as_stored(value: Any, active: Active, scan: Scan) -> Any:
    """A frame holds every decimal as a float, and a field without a type as text."""
    is_sqlite = scan.gate.language.loosely_typed
    column = scan.view.shape.columns[active.model.target.field.name]
    if isinstance(value, str) and active.training.report.get("holds_numbers"):
        return json.loads(value) if _NUMBER.fullmatch(value) else value
    if isinstance(value, float) and value.is_integer() and not column.floating:
        return int(value) if is_sqlite or not column.scale else value
    return int(value) if isinstance(value, bool) and is_sqlite else value


def _no_model(name: str, *, has_candidates: bool) -> DeskhandError:
    command = f"call {name}.activate" if has_candidates else f"train {name} --activate best"
    return DeskhandError(
        f"{name} has no active model. An administrator can run `deskhand {command}`.",
        code="no_model",
    )
