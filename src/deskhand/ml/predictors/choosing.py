"""Lists a predictor's models, and changes which one is in use."""

import asyncio
from collections.abc import Awaitable, Callable

from deskhand.core.context import Caller, Context
from deskhand.core.errors import DeskhandError, InputError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.ml.predictors.predictor import Predictor
from deskhand.ml.store import ACTIVE, CANDIDATE, PREVIOUS, Shelf, Store, Stored, Training, step_of

BEST = "best"

Work = Callable[[Predictor, Context, Json], Json]


def on_a_thread(work: Work) -> Callable[[Predictor, Context, Json], Awaitable[Json]]:
    return lambda *arguments: asyncio.to_thread(work, *arguments)


@on_a_thread
def models(predictor: Predictor, context: Context, given: Json) -> Json:
    return {"models": models_of(predictor, context)}


def models_of(predictor: Predictor, caller: Caller) -> list[Json]:
    scan = predictor.scan(caller)
    recipe, visible = predictor.recipe(scan), set(scan.view.fields)
    with Store(caller, predictor.name).reading() as shelf:
        found = [(each, shelf.training(each.training)) for each in shelf.models()]
    return [_listed(m, training, recipe, visible) for m, training in found if training]


@on_a_thread
def activate(predictor: Predictor, context: Context, given: Json) -> Json:
    with Store(context, predictor.name).changing() as shelf:
        if not _is_done_already(shelf, context):
            put_in_use(shelf, context, predictor.name, given["candidate"])
        return _in_use(shelf)


@on_a_thread
def rollback(predictor: Predictor, context: Context, given: Json) -> Json:
    with Store(context, predictor.name).changing() as shelf:
        active, previous = shelf.models(ACTIVE), shelf.models(PREVIOUS)
        if not previous:
            message = f"{predictor.name} has no previous model to go back to."
            raise DeskhandError(message, code="no_model")
        if not _is_done_already(shelf, context):
            shelf.move(active[0], PREVIOUS, context)
            shelf.move(previous[0], ACTIVE, context)
        return _in_use(shelf)


@on_a_thread
def discard(predictor: Predictor, context: Context, given: Json) -> Json:
    with Store(context, predictor.name).changing() as shelf:
        return {"discarded": shelf.drop(CANDIDATE)}


def put_in_use(shelf: Shelf, context: Context, predictor: str, wanted: str) -> None:
    candidates = {each.name: each for each in shelf.models(CANDIDATE)}
    training = next((shelf.training(each.training) for each in candidates.values()), None)
    if training is None:
        message = f"{predictor} has no candidates. Run `deskhand train {predictor}` first."
        raise DeskhandError(message, code="no_model")
    name = training.report[BEST] if wanted == BEST else wanted
    if name not in candidates:
        hint = suggestion(name, [BEST, *candidates])
        raise InputError(f"{predictor} has no candidate {shortened(name)}.{hint}")
    shelf.drop(PREVIOUS)
    for each in shelf.models(ACTIVE):
        shelf.move(each, PREVIOUS, context)
    shelf.move(candidates[name], ACTIVE, context)
    shelf.drop(CANDIDATE)


def of_visible_fields(figures: Json, visible: set[str]) -> Json:
    if "importance" not in figures:
        return figures
    return figures | {"importance": [e for e in figures["importance"] if e["field"] in visible]}


def _is_done_already(shelf: Shelf, context: Context) -> bool:
    return any(each.changed_in == step_of(context) for each in shelf.models(ACTIVE))


def _in_use(shelf: Shelf) -> Json:
    return {
        state: next((m.name for m in shelf.models(state)), None) for state in (ACTIVE, PREVIOUS)
    }


def _listed(model: Stored, training: Training, recipe: Json, visible: set[str]) -> Json:
    report = training.report
    sees_all = all(each["field"] in visible for each in report["fields"])
    # These are sentences, which may name any field.
    quality = report["quality"] if sees_all else report["quality"] | {"reasons": []}
    return {
        "name": model.name,
        "state": model.state,
        "best": model.name == report[BEST],
        "stale": training.recipe != recipe,
        "trained_at": training.trained_at,
        "trained_by": training.trained_by,
        "run": training.run,
        "task": report["task"],
        "rows": report["rows"],
        "quality": quality,
        "warnings": report["warnings"] if sees_all else [],
        **of_visible_fields(model.figures, visible),
    }
