"""Gathers the rows of page after page, until they end or a limit is met."""

import asyncio
import hashlib
from typing import Any

from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.paging import Page, Pager, Paging
from deskhand.connectors.http.reading import Reading, fitting
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.connectors.http.session import Session
from deskhand.connectors.selection.expression import search
from deskhand.core.scope import Scope


class Pages:
    def __init__(self, reading: Reading, paging: Paging, scope: Scope) -> None:
        self._reading, self._paging, self._scope = reading, paging, scope
        self._pager = Pager(paging, reading.select, scope)
        self._asked: list[Request] = []
        self._seen: set[bytes] = set()
        self.rows: list[Any] = []

    async def gather(self, session: Session, request: Request) -> bool:
        """Whether `rows` are all that there are."""
        following: Request | None = self._pager.first(request)
        while following is not None:
            if following in self._asked or self._is_full():
                return False
            try:
                reply = await session.fetch(following)
            except Failure as failure:
                if self._asked and (failure.is_a_limit or self._is_past_the_end(failure)):
                    return not failure.is_a_limit
                raise
            if self._is_a_repeat(reply):
                return False
            self._asked.append(following)
            following = await asyncio.to_thread(self._take, following, reply)
        return True

    def _is_full(self) -> bool:
        return len(self._asked) == self._paging.max_pages or len(self.rows) > self._reading.limit

    def _is_past_the_end(self, failure: Failure) -> bool:
        return failure.status == 404 and self._paging.type == "page" and not self._paging.more

    def _is_a_repeat(self, reply: Reply) -> bool:
        """A service that does not know the parameter gives the first page every time."""
        mark = hashlib.sha256(reply.content + repr(reply.next_link).encode()).digest()
        is_seen = mark in self._seen
        self._seen.add(mark)
        return is_seen

    def _take(self, request: Request, reply: Reply) -> Request | None:
        data = self._reading.data_in(reply, self._scope)
        with fitting("select"):
            rows = search(self._reading.select, data, self._scope)
        if not isinstance(rows, list | None):
            raise Failure("with `paging`, `select` must give a list of each page's rows")
        self.rows += rows or []
        with fitting("paging"):
            return self._pager.after(Page(request, reply, data, rows or []))
