"""`NAME.analyse` and `NAME.evaluate`, which look at today's rows and store nothing."""

import numpy as np
import polars as pl
from sqlglot import exp

from deskhand.core.context import Context
from deskhand.core.errors import InputError, Refused
from deskhand.core.values import Json
from deskhand.data.scan import Scan
from deskhand.data.sql.names import cell
from deskhand.ml.frames import Field
from deskhand.ml.learning import analysis
from deskhand.ml.predictors.choosing import on_a_thread
from deskhand.ml.predictors.lesson import Lesson
from deskhand.ml.predictors.marks import MARK, marks_of
from deskhand.ml.predictors.predicting import Active, active_model
from deskhand.ml.predictors.predictor import Predictor
from deskhand.ml.reading import Reading, fields_of
from deskhand.ml.store import Store

MOST_ROWS_STUDIED = 100_000


@on_a_thread
def analyse(predictor: Predictor, context: Context, given: Json) -> Json:
    return analysis_for(predictor, Lesson(predictor, context, given.get("without")))


def analysis_for(predictor: Predictor, lesson: Lesson) -> Json:
    reading = lesson.reading(MOST_ROWS_STUDIED)
    rows = reading.frame()
    rows = pl.DataFrame([rows[each.name] for each in lesson.fields])
    found = analysis.analyse(rows, lesson.fields, lesson.target.name, predictor.task)
    return found | reading.report() | {"fields": [*found["fields"], *lesson.left_out()]}


@on_a_thread
def evaluate(predictor: Predictor, context: Context, given: Json) -> Json:
    active = active_model(predictor, context, predictor.scan(context))
    scan = Scan(context, predictor.table, [*predictor.where, *filter(None, [given.get("where")])])
    target = predictor.target_field(scan)
    reading = Reading(scan, _needed(predictor, active, scan), [_has(target)], MOST_ROWS_STUDIED)
    rows = reading.frame()
    rows = rows.filter(rows[target.name].is_not_null())
    if rows.is_empty():
        raise InputError(
            f"No row of {predictor.table} passes the filter and has a value in {target.name}, so "
            "there is nothing to test on.",
            code="too_few_rows",
        )
    with Store(context, predictor.name).reading() as shelf:
        learnt = np.frombuffer(shelf.kept_with(active.training), MARK)
    new = rows.filter(~np.isin(marks_of(rows, active.training.report["marked_by"]), learnt))
    used = {each.name for each in predictor.fields_used(scan)} | {target.name}
    return {
        "model": active.stored.name,
        "stale": active.is_stale,
        "read_all": not reading.is_partial,
        "at_training": active.stored.figures,
        "new_rows": _figures(active, new, used),
        "all_rows": _figures(active, rows, used),
    }


def _needed(predictor: Predictor, active: Active, scan: Scan) -> list[Field]:
    today, report = fields_of(scan.view.shape), active.training.report
    names = [*(each.name for each in active.model.fields), *report["marked_by"]]
    if gone := [name for name in names if name not in today or name not in scan.view.fields]:
        cause = f"{', '.join(gone)}, which the table lacks. Train it again"
        cause = cause if scan.gate.sight.principal.is_admin else "data that your roles do not cover"
        raise Refused(f"The model of {predictor.name} uses {cause}.", code="stale_model")
    fields = [*(today[name] for name in names), *active.model.fields, predictor.target_field(scan)]
    return list({each.name: each for each in fields}.values())


def _has(target: Field) -> exp.Expr:
    return exp.not_(cell(target.name).is_(exp.null()))


def _figures(active: Active, rows: pl.DataFrame, used: set[str]) -> Json | None:
    """A field that the definition has come to exclude is empty, as it is in a prediction."""
    if rows.is_empty():
        return None
    columns = [each if each.name in used else each.clear(len(rows)) for each in rows]
    return active.model.evaluate(pl.DataFrame(columns))
