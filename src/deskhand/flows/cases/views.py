"""`NAME.show`, `NAME.list` and `NAME.document`. These block."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from deskhand.core.context import Caller, Context
from deskhand.core.conversion import convert
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json, plain
from deskhand.flows.cases.kept import as_it_was_opened
from deskhand.flows.cases.sharing import access_test, accessible, file_for, is_read_by_a_model
from deskhand.flows.cases.stored import DOCUMENT, HANDLED, CaseEvent, Cases, Instance
from deskhand.flows.cases.veil import scrubbed
from deskhand.flows.outputs import table
from deskhand.runs.inbox import Inbox
from deskhand.runs.state import State

if TYPE_CHECKING:
    from deskhand.flows.cases.case import Case


def show(definition: "Case", context: Context, given: Json) -> Json:
    case = accessible(context, definition, given)
    events = context.services[Cases].events(case.id)
    return shown(context, case, events, veiled=is_read_by_a_model(context))


def shown(caller: Caller, case: Instance, events: list[CaseEvent], *, veiled: bool) -> Json:
    work = caller.services[Cases].work_of(case.id)
    added = [each for each in events if each.type == DOCUMENT]
    told = {
        "variables": _variables(caller, case, veiled=veiled),
        "documents": [each.document | {"by": each.user_name} for each in added],
        "chat": [line for each in events for line in _chat_lines(each, veiled=veiled)],
        "tasks": list(_tasks(caller, work)),
    }
    told = scrubbed(told, case.progress.get("telltales", ())) if veiled else told
    kept, _ = as_it_was_opened(caller, case)
    return summary(case) | told | {"work": work} | kept.standing(case)


def listing(definition: "Case", context: Context, given: Json) -> Json:
    wanted, veiled = _wanted(definition, context, given), is_read_by_a_model(context)
    every = context.services[Cases].newest_first(definition.name, given.get("status"))
    rows = (
        summary(case) | _variables(context, case, veiled=veiled)
        for case in filter(access_test(context, definition, context.origin.case), every)
    )
    matching = (row for row in rows if all(row.get(name) == wanted[name] for name in wanted))
    found = list(islice(matching, given["limit"] + 1))
    return table(found[: given["limit"]], truncated=len(found) > given["limit"])


def document(definition: "Case", context: Context, given: Json) -> Json:
    case = accessible(context, definition, given)
    for added in context.services[Cases].events(case.id, DOCUMENT):
        if added.number == given["number"]:
            shown = added.document | {"file": file_for(context, added)}
            telltales = case.progress.get("telltales", ()) if is_read_by_a_model(context) else ()
            return dict(scrubbed(shown, telltales))
    cause = f"The case {case.id} has no document {given['number']}."
    raise InputError(cause, code="unknown_file")


def summary(case: Instance) -> Json:
    opening = {"opened_by": case.user_name, "opened_at": case.opened_at}
    return {"case": case.id, "status": case.status} | opening


def _wanted(definition: "Case", context: Context, given: Json) -> Json:
    declared, wanted = (
        definition.declared_variables(context.workspace),
        given.get("variables") or {},
    )
    for name in wanted.keys() - declared.keys():
        raise InputError(f"There is no variable {shortened(name)}.{suggestion(name, declared)}")
    return {name: plain(convert(declared[name], value, name)) for name, value in wanted.items()}


def _variables(caller: Caller, case: Instance, *, veiled: bool) -> Json:
    if not veiled:
        return case.variables
    kept, _ = as_it_was_opened(caller, case)
    return dict(scrubbed(kept.veil.visible(case.variables), case.progress.get("telltales", ())))


def _chat_lines(event: CaseEvent, *, veiled: bool) -> Iterator[Json]:
    """An instruction may quote its sender's data, so the chat does not show it."""
    outcome, about = event.outcome or {}, {"number": event.number, "at": event.sent_at}
    if text := event.data.get("message"):
        fate = {} if event.status == HANDLED else {"status": event.status}
        yield about | {"by": event.user_name, "text": text} | fate
    for reply in outcome.get("replies_for_a_model" if veiled else "replies", ()):
        yield about | {"by": None, "text": reply}


def _tasks(caller: Caller, work: list[Json]) -> Iterator[Json]:
    """What the work waits for, as far as this user's inbox shows it."""
    inbox = Inbox(caller.services[State], caller.principal)
    for each in work:
        with suppress(InputError):
            waiting = inbox.result(each["run"]).waiting if each["status"] == "waiting" else None
            if waiting and waiting["type"] not in ("time", "event"):
                yield {"run": each["run"], "name": each["name"], "waiting": waiting}
