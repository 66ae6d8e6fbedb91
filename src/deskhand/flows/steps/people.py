"""`task` and `notify`."""

from deskhand.core.context import Context
from deskhand.core.declaration_checks import check_fields
from deskhand.core.declarations import expanded
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.files import FILE
from deskhand.core.pause import Approvers
from deskhand.core.principal import ADMIN
from deskhand.core.problems import Report
from deskhand.core.templates import placeholders
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.flows.foresight import NOTHING, Foresight, Shape
from deskhand.flows.outputs import OBJECT
from deskhand.flows.scope import Flow
from deskhand.flows.step import Step
from deskhand.flows.waits import DONE_BY, for_a_person, notify


async def give_a_task(context: Context, step: Step, flow: Flow) -> Json:
    assigned = Approvers(step.roles, users=_users(context, step, flow))
    text, form = flow.words(str(step.task), context), expanded(step.form, context.workspace)
    return await for_a_person(context, flow.owner, text, form, assigned)


async def tell(context: Context, step: Step, flow: Flow) -> Json:
    text = flow.words(str(step.notify), context)
    return await notify(context, text, _users(context, step, flow), step.roles)


def _users(context: Context, step: Step, flow: Flow) -> list[str]:
    filled = flow.fill(step.users, context)
    names = [name for each in filled for name in (each if isinstance(each, list) else [each])]
    if step.users and not step.roles and not any(names):
        raise InputError(f"`users` names nobody: {', '.join(step.users)} is empty.")
    users = list(dict.fromkeys(str(name) for name in names if name))
    if users and not step.roles and _all_are_named(context.workspace):
        known = [ADMIN, *context.workspace.names("user")]
        if set(users).isdisjoint(known):
            hint = suggestion(users[0], known)
            raise InputError(f"There is no user {shortened(users[0])}, so it reaches nobody.{hint}")
    return users


def _all_are_named(workspace: Workspace) -> bool:
    """An identity provider brings users whom no file names."""
    return not any(each.kind == "identity_provider" for each in workspace)


def check_task(step: Step, sight: Foresight, report: Report) -> Shape:
    sight.check_template(step.task, report.at("task"))
    _check_people(step, sight, report)
    check_form(step.form, sight.workspace, report.at("form"))
    return Shape.of(OBJECT, [*step.form, DONE_BY])


def check_notify(step: Step, sight: Foresight, report: Report) -> Shape:
    sight.check_template(step.notify, report.at("notify"))
    _check_people(step, sight, report)
    return NOTHING


def check_form(form: Inputs, workspace: Workspace, report: Report) -> None:
    check_fields(form, workspace, report)
    if DONE_BY in form:
        report.at(DONE_BY).error(f"'{DONE_BY}' is whoever does the task. Choose another name.")
    with report.catching():
        _refuse_what_needs_rights(expanded(form, workspace), report)


def _refuse_what_needs_rights(form: Inputs, report: Report) -> None:
    for name, declared in form.items():
        if declared.lookup or declared.base_type == FILE:
            report.at(name).error(f"A form holds plain values, so '{name}' is no file or lookup.")
        _refuse_what_needs_rights(declared.fields or {}, report.at(name, "fields"))


def _check_people(step: Step, sight: Foresight, report: Report) -> None:
    workspace = sight.workspace
    for position, role in enumerate(step.roles):
        workspace.expect("role", role, report.at("roles", position))
    for position, user in enumerate(step.users):
        sight.check_template(user, report.at("users", position))
        if _all_are_named(workspace) and user != ADMIN and not placeholders(user):
            workspace.expect("user", user, report.at("users", position))
