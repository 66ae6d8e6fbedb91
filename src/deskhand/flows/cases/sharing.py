"""Who has access to a case, and what of it reaches them."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.core.context import Caller, Context
from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.core.files import File
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.data.loose_rows import holds
from deskhand.flows.cases.intent import Access
from deskhand.flows.cases.names import flow_over
from deskhand.flows.cases.stored import CaseEvent, Cases, Instance
from deskhand.flows.steps.calling import AGENTS
from deskhand.runs.runner import Runner
from deskhand.runs.state import State
from deskhand.runs.tables import steps
from deskhand.runs.uploads import Uploads

if TYPE_CHECKING:
    from deskhand.flows.cases.case import Case


def accessible(context: Context, definition: "Case", given: Json) -> Instance:
    """Another's case looks like one that is not there."""
    if not (case_id := (given.get("case") or context.origin.case or "").strip()):
        raise InputError(f"'case' is required. {definition.name}.list gives the ids.")
    case = context.services[Cases].find(case_id)
    has_access = access_test(context, definition, context.origin.case)
    if case and case.definition == definition.name and has_access(case):
        return case
    cause = f"{context.principal.name} has no case {shortened(case_id)} of {definition.name}."
    raise InputError(f"{cause} {definition.name}.list gives the ids.", code="unknown_case")


def access_test(
    caller: Caller, definition: "Case", works_for: str | None = None
) -> Callable[[Instance], bool]:
    """Access is a right, so it goes by today's definition. A case's work has access to it."""
    user, today = caller.principal, caller.services[Runner].caller(ADMIN).workspace
    current: Any = next((e for e in today.all(type(definition)) if e.name == definition.name), None)
    declared = current.declared_variables(today) if current else {}

    def admits(rule: Access, case: Instance) -> bool:
        if rule.roles and set(rule.roles).isdisjoint(user.roles):
            return False
        values = dict.fromkeys(declared) | case.variables
        values |= {"case": case.id, "opened_by": case.user_name}
        # An edited rule may not fit the variables of an older case. It then admits nobody.
        with suppress(DeskhandError):
            scope = flow_over(definition.name, values, declared).scope(caller)
            return rule.when is None or holds(caller, rule.when, scope)
        return False

    def has_access(case: Instance) -> bool:
        is_own = user.is_admin or user.name == case.user_name or works_for == case.id
        return is_own or any(admits(rule, case) for rule in (current.access if current else ()))

    return has_access


def is_read_by_a_model(context: Context) -> bool:
    """Whether an agent has made this call, or a case's work, which may go on to ask one."""
    parts = context.path.split(".")
    above = [".".join(parts[:length]) for length in range(1, len(parts))]
    by_an_agent = steps.c.run == context.run_id, steps.c.path.in_(above), steps.c.kind.in_(AGENTS)
    with context.services[State].transaction() as connection:
        found = connection.execute(sa.select(steps.c.path).where(*by_an_agent)).first()
    return found is not None or context.origin.case is not None


def file_for(caller: Caller, added: CaseEvent) -> Json:
    """An upload was given to the case, so its reader gets a copy. A record's attachment stays
    with its record, and can be read only with the right to that."""
    reference: Json = added.data["file"]
    if "upload" not in reference:
        return reference
    uploads = caller.services[Uploads]
    original: File = uploads.fetch(reference["upload"], ADMIN)
    return dict(uploads.keep_bytes(original.name, original.content, caller.principal.name))
