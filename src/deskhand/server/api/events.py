"""The route that follows a run."""

import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import Depends, Header, Request

from deskhand.core.context import Visitor
from deskhand.runs.following import Follower, Told
from deskhand.runs.glances import Glance
from deskhand.runs.inbox import Inbox
from deskhand.runs.result import turned_away
from deskhand.runs.state import State
from deskhand.server.bodies import new_router
from deskhand.server.replies import explained
from deskhand.server.site import Asker, Site, TheSite
from deskhand.server.streams import SECONDS_BETWEEN_SIGNS_OF_LIFE, SIGN_OF_LIFE, EventStream, event

router = new_router("runs")


async def _a_seat(site: TheSite, asker: Asker) -> AsyncIterator[None]:
    with site.streams.taken_by(asker):
        yield


@router.get("/runs/{id}/events", response_class=EventStream, dependencies=[Depends(_a_seat)])
def follow_run(
    id: str,
    request: Request,
    site: TheSite,
    asker: Asker,
    last_id: Annotated[str | None, Header(alias="Last-Event-ID")] = None,
) -> EventStream:
    """Server-sent events: `started`, `finished`, `text` and `progress`, and a last one, `result`,
    once the run has ended or waits. With Last-Event-ID, only those that came after that one."""
    return EventStream(_Following(site, asker, id, last_id).events(request))


class _Following:
    def __init__(self, site: Site, asker: Visitor, run: str, last_id: str | None) -> None:
        inbox = Inbox(site.services[State], asker.principal)
        self._sees_steps = inbox.owns(inbox.request(run).user_name)
        self._site, self._user, self._run = site, asker.principal.name, run
        self._follower = Follower(site.services, run, last_id)
        self._glance, self._has_ended = Glance(), False

    async def events(self, request: Request) -> AsyncIterator[str]:
        """A server that stops ends the stream without a `result`, and the client resumes."""
        spoke_at = time.monotonic()
        try:
            while not (self._has_ended or self._site.stopping.is_set()):
                news = await self._news()
                if news or time.monotonic() - spoke_at > SECONDS_BETWEEN_SIGNS_OF_LIFE:
                    spoke_at = time.monotonic()
                    yield news or SIGN_OF_LIFE
        except Exception as failure:
            yield event(turned_away(explained(request, failure)).to_json(), event="failure")

    async def _news(self) -> str:
        before, self._glance = self._glance, await self._site.glances.next(self._run)
        is_running = self._glance.status == "running"
        if is_running and not self._sees_steps:
            return ""
        if is_running and self._glance == before:
            return _as_events(self._follower.passing_news())
        return await self._site.in_a_thread(partial(self._stored_news, is_running=is_running))

    def _stored_news(self, *, is_running: bool) -> str:
        """The result is read first, so that no step is left out before it."""
        result = None if is_running else self._site.desk.result(self._run, user=self._user)
        news = _as_events(self._follower.news() if self._sees_steps else [])
        if result is None or result.status == "running":
            return news
        self._has_ended = True
        return news + event(result.to_json(), id=self._follower.last_id, event="result")


def _as_events(told: list[Told]) -> str:
    return "".join(event(each.data, id=each.id, event=each.type) for each in told)
