"""Where runs stand for one user: what they are asked, and what has been answered."""

from collections.abc import Iterator

from deskhand.core.pause import Approvers
from deskhand.core.principal import Principal
from deskhand.core.types import Input, object_schema
from deskhand.core.values import Json
from deskhand.runs.inbox import Inbox
from deskhand.runs.log import RunLog, RunRequest
from deskhand.runs.notifications import Notifications
from deskhand.runs.paging import Page, Place
from deskhand.runs.pauses import Pause, Pauses
from deskhand.runs.state import State

_FOR_NAMED_PEOPLE = ("approval", "task")


def waiting_page(state: State, user: Principal, page: Page, for_me: bool | None) -> Json:
    """`for_me` keeps only the runs that need the user's answer, or only the others."""

    def after(last: Place) -> Iterator[tuple[Place, Json]]:
        for place, entry in Inbox(state, user).waiting_after(last, for_me):
            if for_me in (None, _is_for(user.name, entry)):
                yield place, entry

    return page.oldest_first(after)


def _is_for(user: str, entry: Json) -> bool:
    """Admin may answer another's question, but is not asked it."""
    is_asked = entry["user"] == user or entry["waiting"]["type"] in _FOR_NAMED_PEOPLE
    return bool(entry["may_answer"] and is_asked)


def standing_of(state: State, user: Principal, run: str) -> Json:
    inbox = Inbox(state, user)
    request, status = inbox.request(run), RunLog(state).status(run)
    asked, requester = Pauses(state, run), request.user_name
    open_now = inbox.readable(asked.open(), requester) if status == "waiting" else []
    answered = [
        _answered(pause, answer, in_full=inbox.owns(requester) or answer["by"] == user.name)
        for pause, answer in asked.answers()
        if pause.is_for_a_person and inbox.readable([pause], requester)
    ]
    shown = [_open(each, inbox.may_answer(each, requester), requester) for each in open_now]
    known = _own(request, user) if inbox.owns(requester) else _as_asked([*shown, *answered])
    told = {"open": shown, "answered": answered}
    told["messages"] = Notifications(state, user).messages_from(run)
    return {"run": run, "status": status, "own": inbox.owns(requester)} | known | told


def _own(request: RunRequest, user: Principal) -> Json:
    """Admin reads any run, but nobody's conversation."""
    conversation = request.conversation if request.user_name == user.name else None
    return {"user": request.user_name, "action": request.action, "conversation": conversation}


def _as_asked(entries: list[Json]) -> Json:
    asked = entries[0]["waiting"] if entries else {}
    return {"user": asked.get("requester"), "action": asked.get("action"), "conversation": None}


def _open(pause: Pause, may_answer: bool, requester: str) -> Json:
    waiting, waits_for = pause.waiting, (pause.approvers or Approvers()).in_words(requester)
    form = {name: Input.model_validate(each) for name, each in waiting.get("form", {}).items()}
    return {
        "waiting": waiting,
        "asked_at": pause.asked_at,
        "may_answer": may_answer,
        "may_decline": may_answer or (waiting["type"] == "approval" and not pause.is_overdue),
        "waits_for": waits_for if pause.is_for_a_person else None,
        "form": object_schema(form) if waiting["type"] == "task" else None,
    }


def _answered(pause: Pause, answer: Json, *, in_full: bool) -> Json:
    verdict = {"approval": "approve", "task": "values", "choice": "choose", "question": "text"}
    given = answer.get(verdict[pause.waiting["type"]])
    is_declined = given is None or (pause.waiting["type"] == "approval" and not given)
    about = {"waiting": pause.waiting, "by": answer["by"], "at": answer["at"]}
    return about | {"declined": is_declined, "answer": answer if in_full else None}
