"""`NAME.train`: makes candidates, in place of any earlier ones."""

import asyncio
from dataclasses import replace
from functools import partial

from deskhand.core.context import Context
from deskhand.core.conversion import convert
from deskhand.core.types import Input
from deskhand.core.values import Json, plain
from deskhand.ml.outcome import Outcome
from deskhand.ml.predictors.choosing import BEST, put_in_use
from deskhand.ml.predictors.lesson import Lesson
from deskhand.ml.predictors.predictor import Predictor
from deskhand.ml.process import trained
from deskhand.ml.store import CANDIDATE, Store, step_of

CANDIDATES = ("baseline", "linear", "forest", "boosted", "ensemble")

_JOB = "deskhand.ml.predictors.job:run"
_FOR_OWN_USE = ("marked_by", "holds_numbers")
_PARTIAL = "Only the {:,} rows with the highest keys were read, for want of time or memory."


async def train(predictor: Predictor, context: Context, given: Json) -> Json:
    choice = Input(required=False, options=(BEST, *CANDIDATES))
    chosen = convert(choice, given.get("activate"), "activate")
    store = Store(context, predictor.name)
    if context.resumed and (done := await asyncio.to_thread(store.report_from, context)):
        return _shown(done)
    lesson = await asyncio.to_thread(Lesson, predictor, context, given.get("without"))
    marked_by = [each.name for each in lesson.key or lesson.fields]
    settings = {"fields": plain(lesson.fields), "target": lesson.target.name}
    settings |= {"task": predictor.task, "marked_by": marked_by}
    seconds = float(given.get("seconds") or predictor.seconds)
    reading = await asyncio.to_thread(lesson.reading)
    notes = {"marked_by": marked_by, "holds_numbers": await asyncio.to_thread(lesson.holds_numbers)}
    outcome = await trained(context, predictor.name, _JOB, reading, settings, seconds)
    report = _report(outcome, lesson, chosen) | notes
    recipe = predictor.recipe(lesson.scan)
    keep = partial(_keep, predictor, context, recipe, replace(outcome, report=report))
    # A step cannot begin in a run that has been cancelled.
    await context.step("store", predictor.name, {}, lambda _: asyncio.to_thread(keep))
    return _shown(report)


def _report(outcome: Outcome, lesson: Lesson, chosen: str | None) -> Json:
    report = outcome.report
    cut_short = [] if report["read_all"] else [_PARTIAL.format(report["rows_read"])]
    return report | {
        "fields": [*report["fields"], *lesson.left_out()],
        "warnings": [*report["warnings"], *cut_short],
        "without": lesson.without,
        "candidates": [{"name": each.name, **each.figures} for each in outcome.models],
        "activated": report[BEST] if chosen == BEST else chosen,
    }


def _keep(predictor: Predictor, context: Context, recipe: Json, outcome: Outcome) -> Json:
    with Store(context, predictor.name).changing() as shelf:
        if shelf.training(step_of(context)) is None:
            shelf.drop(CANDIDATE)
            shelf.add(context, recipe, outcome, CANDIDATE)
            if chosen := outcome.report["activated"]:
                put_in_use(shelf, context, predictor.name, chosen)
    return {}


def _shown(report: Json) -> Json:
    return {key: value for key, value in report.items() if key not in _FOR_OWN_USE}
