"""Checks a list of steps, and foresees what it gives."""

from collections.abc import Sequence

from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.templates import lone_placeholder
from deskhand.flows.foresight import ANYTHING, NOTHING, Foresight, Shape
from deskhand.flows.outputs import OBJECT, TABLE
from deskhand.flows.scope import ERROR, ITEM
from deskhand.flows.step import Step
from deskhand.flows.steps.rows import checked_rows
from deskhand.flows.steps.types import STEP_TYPES

FAILURE = Shape.of(OBJECT, ("step", "code", "message"))


def check_steps(steps: Sequence[Step], sight: Foresight, report: Report) -> Shape:
    shape = NOTHING
    for position, step in enumerate(steps):
        if shape.never_comes:
            report.at(position).error(f"'{step.id}' is never reached: the step before it fails.")
        shape = _check_step(step, sight, report.at(position))
        sight = sight.after(step.id, shape)
    return shape


def _check_step(step: Step, sight: Foresight, report: Report) -> Shape:
    _check_id(step.id, sight, report.at("id"))
    if step.each is not None:
        sight = sight.plus(ITEM, item_of(step, sight, report.at("each")))
    shape = _check_what_it_does(step, sight, report)
    if step.on_error:
        told = sight.plus(ERROR, FAILURE)
        shape = shape.either(check_steps(step.on_error, told, report.at("on_error")))
    return shape if step.each is None else Shape.of(TABLE, shape.parts)


def _check_what_it_does(step: Step, sight: Foresight, report: Report) -> Shape:
    if step.if_ is not None:
        return _check_branches(step, sight, report)
    if step.steps == () or step.parallel == ():
        report.at(step.type).error(f"`{step.type}` is empty.")
    if step.parallel is not None:
        return _check_parallel(step.parallel, sight, report.at("parallel"))
    if step.steps is not None:
        return check_steps(step.steps, sight, report.at("steps"))
    return STEP_TYPES[step.type].check(step, sight, report)


def _check_branches(step: Step, sight: Foresight, report: Report) -> Shape:
    sight.check_sql(str(step.if_), (), report.at("if"))
    if not step.then and not step.else_:
        report.at("if").error("`if` needs steps to take, in `then` or `else`.")
    taken = check_steps(step.then, sight, report.at("then"))
    return taken.either(check_steps(step.else_, sight, report.at("else")))


def _check_parallel(steps: Sequence[Step], sight: Foresight, report: Report) -> Shape:
    parts: dict[str, Shape] = {}
    for position, step in enumerate(steps):
        if step.id in parts:
            report.at(position, "id").error(f"The id '{step.id}' is taken. Choose another.")
        parts[step.id] = _check_step(step, sight, report.at(position))
    return Shape(frozenset([OBJECT]), parts)


def _check_id(name: str, sight: Foresight, report: Report) -> None:
    if not name.isidentifier() or name.startswith(USER_PREFIX):
        report.error(f"'{name}' cannot be an id. Use letters, digits and '_', and not user_ first.")
    elif name in (*sight.shapes, *sight.declared, *CLOCK_NAMES, ITEM, ERROR):
        report.error(f"The id '{name}' is taken. Choose another.")


def item_of(step: Step, sight: Foresight, report: Report) -> Shape:
    shape = sight.check_template(step.each, report)
    if isinstance(step.each, str) and lone_placeholder(step.each) is None:
        report.error(f"`each` takes a list or one placeholder, such as ${{{step.each}}}.")
    columns = checked_rows(shape, "each", str(step.each), report)
    return ANYTHING if columns is None else Shape.of(OBJECT, columns)
