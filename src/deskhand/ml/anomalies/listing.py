"""`NAME.models`."""

import asyncio

from deskhand.core.context import Caller, Context
from deskhand.core.values import Json
from deskhand.ml.anomalies.anomaly import Anomaly
from deskhand.ml.anomalies.kept import OF_A_GROUP, POOLED, STALE
from deskhand.ml.anomalies.training import group_named
from deskhand.ml.store import Store, Stored, Training


async def models(anomaly: Anomaly, context: Context, given: Json) -> Json:
    return await asyncio.to_thread(page_of_models, anomaly, context, given)


def page_of_models(anomaly: Anomaly, caller: Caller, given: Json) -> Json:
    scan, limit = anomaly.whole_scan(caller), given["limit"]
    recipe, group = anomaly.recipe(scan), given.get("group")
    names = None if group is None else [group_named(anomaly, scan, group).name]
    with Store(caller, anomaly.name).reading() as shelf:
        found = shelf.models(None, names, limit=limit + 1, offset=given["offset"])
        trainings = {id: shelf.training(id) for id in {each.training for each in found}}
    rows = [_row(m, training, recipe) for m in found[:limit] if (training := trainings[m.training])]
    return {"rows": rows, "truncated": len(found) > limit}


def _row(model: Stored, training: Training, recipe: Json) -> Json:
    shared = model.name if training.recipe.get("group_by") or model.name != POOLED else "all"
    figures = dict.fromkeys(("accuracy", "quality") * bool(recipe["label"])) | model.figures
    return {
        "model": "group" if model.state == OF_A_GROUP else shared,
        **{key: figures.pop(key, None) for key in ("group", "rows", "state")},
        **({"state": STALE} if training.recipe != recipe else {}),
        "trained_at": training.trained_at,
        "trained_by": training.trained_by,
        **(figures if recipe["label"] else {}),
    }
