"""What a page shows beside a run's result."""

from typing import Any

from deskhand.agents.authorship import Authorship
from deskhand.core.principal import Principal
from deskhand.core.values import Json, to_text
from deskhand.runs.feedback import Feedback
from deskhand.runs.inbox import Inbox
from deskhand.runs.result import Result
from deskhand.runs.state import State
from deskhand.runs.tables import pauses

_LAST_ANSWERS_SHOWN = 50


def recap(state: State, reader: Principal, result: Result) -> Json:
    """An approver, who is no owner of the run, learns nothing from it."""
    run, inbox = str(result.run), Inbox(state, reader)
    if not inbox.owns(inbox.request(run).user_name):
        return {"own": False, "passages": [], "asked_a_model": [], "answers": [], "feedback": None}
    authorship, text = Authorship(state, run), result.output.get("text")
    return {
        "own": True,
        "passages": authorship.passages(text) if isinstance(text, str) else [],
        "asked_a_model": authorship.steps_that_asked(),
        "answers": _answers(state, run),
        "feedback": Feedback(state, reader).own(run),
    }


def _answers(state: State, run: str) -> list[Json]:
    query = pauses.select().where(pauses.c.run == run, pauses.c.answered_by.is_not(None))
    query = query.order_by(pauses.c.answered_at.desc()).limit(_LAST_ANSWERS_SHOWN)
    with state.transaction() as connection:
        rows = connection.execute(query).all()
    return [
        {"id": row.id, "type": row.waiting["type"], "asked": row.waiting["text"]}
        | {"by": row.answered_by, "at": row.answered_at, **said}
        for row in reversed(rows)
        if (said := _said(row.waiting, row.answer or {}))
    ]


def _said(waiting: Json, answer: Json) -> Json | None:
    """None where no person answered, as when the time ran out."""
    key = _ANSWERED_UNDER.get(waiting["type"], "")
    if key not in answer:
        return None
    declined = answer[key] is None or (key == "approve" and not answer[key])
    is_chosen = key == "choose" and not declined
    words = _label(waiting, answer[key]) if is_chosen else answer.get("text")
    return {"declined": declined, "words": words}


_ANSWERED_UNDER = {"approval": "approve", "choice": "choose", "question": "text", "task": "values"}


def _label(waiting: Json, key: Any) -> str:
    labels = (each["label"] for each in waiting["options"] if each["key"] == key)
    return str(next(labels, to_text(key)))
