"""What the operations that only read would tell a caller, with no run to record it."""

from typing import TypeVar

from deskhand.calls.dispatch import find_action, insist_on_grant
from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, InputError, Refused, shortened
from deskhand.core.values import Json
from deskhand.ml.anomalies.anomaly import Anomaly
from deskhand.ml.anomalies.kept import LABELLED, POOLED
from deskhand.ml.learner import Learner
from deskhand.ml.predictors.choosing import models_of
from deskhand.ml.predictors.predictor import Predictor
from deskhand.ml.store import ACTIVE, CANDIDATE, Store

L = TypeVar("L", bound=Learner)

MOST_MODELS_SHOWN = 100_000


def learners(caller: Caller) -> Json:
    """Those that the caller may administer. A builder is told of all."""
    is_builder = caller.principal.may("edit_definitions")
    listed = [
        _entry(caller, each)
        for each in sorted(caller.workspace.all(Learner), key=lambda each: each.name)
        if is_builder or _administers(caller, each)
    ]
    return {"items": listed, "cannot_train": _why_nothing_trains()}


def predictor_models(caller: Caller, name: str) -> Json:
    predictor = _allowed(caller, Predictor, name, "models")
    return {"items": models_of(predictor, caller), "next": None}


def field_analysis(caller: Caller, name: str) -> Json:
    from deskhand.ml.predictors.lesson import Lesson
    from deskhand.ml.predictors.studying import analysis_for

    predictor = _allowed(caller, Predictor, name, "analyse")
    lesson = Lesson(predictor, caller, None)
    about = {"table": predictor.table, "target": lesson.target.name, "without": lesson.without}
    return analysis_for(predictor, lesson) | about


def group_models(caller: Caller, name: str) -> Json:
    from deskhand.ml.anomalies.listing import page_of_models

    anomaly = _allowed(caller, Anomaly, name, "models")
    rows = page_of_models(anomaly, caller, {"limit": MOST_MODELS_SHOWN, "offset": 0})["rows"]
    shared = {row["model"]: row for row in rows}
    return {
        "group_by": anomaly.group_by,
        "pooled": shared.get(POOLED) or shared.get("all"),
        "labelled": shared.get(LABELLED),
        "groups": [row for row in rows if row["model"] == "group"],
    }


def flagged_rows(caller: Caller, name: str) -> Json:
    from deskhand.ml.anomalies.flagged import flagged

    anomaly = _allowed(caller, Anomaly, name, "record")
    if anomaly.approval or anomaly.before:
        raise Refused(
            f"{name} has an `approval` or a `before`, so it judges records only in a run. "
            f"Use {name}.record."
        )
    return flagged(anomaly, caller)


def _allowed(caller: Caller, kind: type[L], name: str, operation: str) -> L:
    action = find_action(caller, f"{name}.{operation}")
    insist_on_grant(caller, action)
    for each in caller.workspace.all(kind):
        if each.name == name:
            return each
    raise InputError(f"There is no {kind.__name__.lower()} {shortened(name)}.", code="not_found")


def _administers(caller: Caller, learner: Learner) -> bool:
    actions = caller.workspace.actions_by_owner.get(learner.name, ())
    return any(each.administrative and each.granted_to(caller.principal) for each in actions)


def _entry(caller: Caller, learner: Learner) -> Json:
    actions = caller.workspace.actions_by_owner.get(learner.name, ())
    granted = (each.name for each in actions if each.granted_to(caller.principal))
    operations = [name.partition(".")[2] for name in granted if name != learner.name]
    return {
        "name": learner.name,
        "kind": learner.kind,
        "description": learner.description,
        "seconds": learner.seconds,
        "operations": operations,
        "stage": _stage(caller, learner) if "models" in operations else None,
    }


def _stage(caller: Caller, learner: Learner) -> str:
    with Store(caller, learner.name).reading() as shelf:
        if shelf.count(CANDIDATE):
            return "choosing"
        in_use = shelf.count(ACTIVE if isinstance(learner, Predictor) else None)
    return "in_use" if in_use else "untrained"


def _why_nothing_trains() -> str | None:
    from deskhand.ml.process import require_libraries

    try:
        require_libraries()
    except DeskhandError as error:
        return error.message
    return None
