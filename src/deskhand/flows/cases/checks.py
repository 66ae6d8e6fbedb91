"""The mistakes in a case's definition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deskhand.core.conversion import convert, convert_all
from deskhand.core.declaration_checks import check_fields
from deskhand.core.declarations import expanded
from deskhand.core.definition import ACTION
from deskhand.core.errors import suggestion
from deskhand.core.files import FILE
from deskhand.core.problems import Document, Report
from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.templates import placeholders
from deskhand.core.types import Inputs
from deskhand.flows.cases.intent import CHANGE, Effects, Intent
from deskhand.flows.cases.leaks import check_for_leaks, check_patterns
from deskhand.flows.cases.names import FILE_NAME, GIVEN_NAMES, OF_THE_CASE
from deskhand.flows.cases.prompting import NONE
from deskhand.flows.cases.veil import declared_paths
from deskhand.flows.checking import check_steps
from deskhand.flows.foresight import ANYTHING, Foresight
from deskhand.flows.scope import ERROR, ITEM
from deskhand.flows.step import Step
from deskhand.llm.structured.shape import check_outputs

if TYPE_CHECKING:
    from deskhand.flows.cases.case import Case

RESERVED = (*GIVEN_NAMES, FILE_NAME, *CLOCK_NAMES, ITEM, ERROR, "status", "opened_at")


def sight_in(case: "Case", sight: Foresight) -> Foresight:
    declared = {**case.declared_variables(sight.workspace), **GIVEN_NAMES}
    return replace(sight, declared=declared, inside_case=case.name, within=(case.name,))


def check_case(case: "Case", sight: Foresight, report: Report) -> None:
    workspace = sight.workspace
    check_fields(case.variables, workspace, report.at("variables"))
    _check_names(case.inputs, {}, report.at("inputs"))
    _check_names(case.variables, case.inputs, report.at("variables"))
    sight, declared = sight_in(case, sight), case.declared_variables(workspace)
    _check_what_is_held(case, sight, report)
    for position, name in enumerate(case.editable):
        _expect_variable(name, declared, report.at("editable", position))
    _check_people(case, replace(sight, declared={**declared, **OF_THE_CASE}), report)
    check_patterns(case, declared, report)
    for position, intent in enumerate(case.intents):
        at = report.at("intents", position)
        _check_name(intent.name, [each.name for each in case.intents[:position]], at.at("name"))
        _check_intent(case, intent, sight, at)


def check_work(steps: Sequence[Step], sight: Foresight, report: Report) -> Foresight:
    """This gives what is in sight after the steps."""
    inside = sight.plus(FILE_NAME, ANYTHING)
    check_steps(steps, inside, report)
    for step in steps:
        shape = check_steps([step], inside, Report(Document("", None), []))
        inside, sight = inside.after(step.id, shape), sight.after(step.id, shape)
    return sight


def check_effects(case: "Case", effects: Effects, sight: Foresight, report: Report) -> None:
    declared = case.declared_variables(sight.workspace)
    sight.check_template(effects.reply, report.at("reply"))
    for name, template in effects.set_.items():
        at = report.at("set", name)
        sight.check_template(template, at)
        if _expect_variable(name, declared, at) and not placeholders(template):
            with at.catching():
                convert(declared[name], template, name)


def _check_names(own: Mapping[str, Any], others: Mapping[str, Any], report: Report) -> None:
    for name in own:
        if name in RESERVED or name in others:
            report.at(name).error(f"The name '{name}' is taken in a case. Choose another.")
        elif not name.isidentifier() or name.startswith(USER_PREFIX):
            report.at(name).error(f"'{name}' cannot be a name. Use letters, digits and '_'.")


def _check_what_is_held(case: "Case", sight: Foresight, report: Report) -> None:
    for key, own in (("inputs", case.inputs), ("variables", case.variables)):
        for path, each in declared_paths(expanded(own, sight.workspace)):
            if each.base_type == FILE:
                report.at(key, path[0]).error("A case holds files as documents, not in variables.")
            elif each.lookup and key == "variables":
                report.at(key, path[0]).error("`lookup` is for the `inputs` of the opening.")


def _expect_variable(name: str, declared: Inputs, report: Report) -> bool:
    if name not in declared:
        report.error(f"There is no variable '{name}'.{suggestion(name, declared)}")
    return name in declared


def _check_people(case: "Case", sight: Foresight, report: Report) -> None:
    workspace, agent = sight.workspace, case.orchestrator
    for position, rule in enumerate(case.access):
        _check_guards(rule.roles, rule.when, sight, report.at("access", position))
    if case.as_ is not None:
        workspace.expect("user", case.as_, report.at("as"))
    is_there = agent is not None and workspace.expect(ACTION, agent, report.at("orchestrator"))
    if is_there and workspace.named(ACTION, str(agent)).kind != "agent":
        report.at("orchestrator").error(f"{agent} is not of the kind `agent`.")


def _check_guards(roles: Sequence[str], when: str | None, sight: Foresight, report: Report) -> None:
    for position, role in enumerate(roles):
        sight.workspace.expect("role", role, report.at("roles", position))
    if when is not None:
        sight.check_sql(when, (), report.at("when"))


def _check_name(name: str, earlier: Sequence[str], report: Report) -> None:
    if not name.isidentifier():
        report.error(f"'{name}' cannot name an intent. Use letters, digits and '_'.")
    elif name in earlier or name.lower() == NONE:
        report.error(f"The name '{name}' is taken. Choose another.")


def _check_intent(case: "Case", intent: Intent, sight: Foresight, report: Report) -> None:
    for key, mistake in _contradictions(intent):
        report.at(key).error(mistake)
    _check_guards(intent.roles, intent.when, sight, report)
    inputs = _checked_inputs(intent, sight, report)
    sight = replace(sight, declared={**sight.declared, **inputs})
    check_effects(case, intent, sight, report)
    after = check_work(intent.work, sight, report if intent.call else report.at("steps"))
    if intent.when_done:
        check_effects(case, intent.when_done, after, report.at("when_done"))
    check_for_leaks(case, intent, sight.workspace, report)
    if sight.caller and not intent.automatic and not intent.examples and intent.on != ("evaluate",):
        report.advise(f"Give {intent.name} two or three `examples`. A small model needs them.")


def _contradictions(intent: Intent) -> Iterator[tuple[str, str]]:
    if intent.call and intent.steps:
        yield "steps", "Give `call` or `steps`, and not both."
    if intent.with_ and not intent.call:
        yield "with", "`with` goes with `call`."
    if not (intent.work or intent.set_ or intent.reply or intent.close):
        yield "name", f"{intent.name} does nothing. Give it `set`, `reply`, `call` or `steps`."
    if intent.when_done and not intent.work:
        yield "when_done", "`when_done` goes with `call` or `steps`."
    if intent.close and intent.work:
        yield "close", "Closing would cancel the work. Put `close` in `when_done`."
    if intent.automatic and (intent.inputs or intent.examples):
        yield "automatic", "No model is asked, so it has no `inputs` or `examples`."
    if not intent.automatic and CHANGE in intent.on:
        yield "on", "Only an `automatic` intent is considered on a `change`."
    if not intent.automatic and not intent.description.strip():
        yield "name", f"Give {intent.name} a `description`: the orchestrator goes by it."


def _checked_inputs(intent: Intent, sight: Foresight, report: Report) -> Inputs:
    mistakes_before, at = len(report.problems), report.at("inputs")
    check_fields(intent.inputs, sight.workspace, at)
    _check_names(intent.inputs, {}, at)
    if len(report.problems) > mistakes_before:
        return intent.inputs
    inputs = expanded(intent.inputs, sight.workspace)
    check_outputs(inputs, True, at)
    optional = {name: each.model_copy(update={"required": False}) for name, each in inputs.items()}
    for position, example in enumerate(intent.examples):
        with report.at("examples", position, "input").catching():
            convert_all(optional, example.input)
    return inputs
