"""Routes for notifications, and the inbox's counts."""

from typing import Annotated

from pydantic import Field

from deskhand.flows.cases.reading import with_their_cases
from deskhand.runs.notifications import Notifications
from deskhand.runs.state import State
from deskhand.runs.waiting_list import WaitingList
from deskhand.server.api import shapes
from deskhand.server.api.inbox_shapes import InboxCounts
from deskhand.server.api.moments import Moment, as_stored
from deskhand.server.api.parameters import APage
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("notifications")


class Seen(Body):
    run: str | None = None
    """Only those of this run."""
    up_to: Annotated[Moment | None, Field(strict=False)] = None
    """The `made_at` of the newest that you were shown, so that a later one stays unread."""


@router.get("/inbox", response_model=InboxCounts)
def count_inbox(asker: Asker) -> Reply:
    """How much awaits you."""
    state, user = asker.services[State], asker.principal
    unread = Notifications(state, user).unread_news()
    return Reply({"to_answer": WaitingList(state, user).count_to_answer(), "unread": unread})


@router.get("/notifications", response_model=shapes.Listing[shapes.ListedNotification])
def list_notifications(asker: Asker, page: APage, unread: bool = False) -> Reply:
    """The newest first: what is asked of you, messages, and how your runs went on."""
    listed = Notifications(asker.services[State], asker.principal).page(page, unread=unread)
    return Reply(listed | {"items": with_their_cases(asker, listed["items"])})


@router.post("/notifications/read", response_model=InboxCounts)
def mark_all_read(body: Seen, asker: Asker) -> Reply:
    theirs = Notifications(asker.services[State], asker.principal)
    theirs.mark_all_read(body.run, as_stored(body.up_to))
    return count_inbox(asker)


@router.post("/notifications/{id}/read", response_model=shapes.Notification)
def mark_read(id: str, asker: Asker) -> Reply:
    return Reply(Notifications(asker.services[State], asker.principal).mark_read(id))
