"""One call of a web service, as a step of a run. Kinds import this when they first need it."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from deskhand.connectors.http.addresses import checked_url
from deskhand.connectors.http.connection import Connection, without_schemes
from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.pages import Pages
from deskhand.connectors.http.paging import Paging
from deskhand.connectors.http.reading import Reading, fitting
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.connectors.http.session import Session
from deskhand.connectors.http.tokens import Tokens
from deskhand.connectors.http.wire import opened
from deskhand.connectors.selection.expression import Misfit, bound_values, search
from deskhand.connectors.sending_once import send_once
from deskhand.core.context import Context
from deskhand.core.environment import Secrets
from deskhand.core.errors import InputError
from deskhand.core.scope import Scope
from deskhand.core.values import Json


@dataclass(frozen=True)
class Call:
    context: Context
    action: str
    scope: Scope
    connection: Connection
    reading: Reading
    paging: Paging | None
    build: Callable[[], Request]
    """It reads the environment, so a replay that sends nothing does not call it."""

    async def make(self, given: Json) -> Json:
        if not self._writes:
            return await self._read()
        key = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.context.run_id} {self.context.path}"))
        about = {"input": given, "idempotency_key": key}
        output = await send_once(self.context, self.action, about, partial(self._write, key))
        return output if "rows" in output else {"value": None} | output

    @property
    def _writes(self) -> bool:
        return self.context.workspace.actions[self.action].writes

    async def _read(self) -> Json:
        request = self._request()
        async with self._session() as session:
            if self.paging is None:
                reply = await session.fetch(request)
                return await asyncio.to_thread(self._output_of, reply, self._secrets())
            pages = Pages(self.reading, self.paging, self.scope)
            is_whole = await pages.gather(session, request)
        return await asyncio.to_thread(self._output, pages.rows, self._secrets(), not is_whole)

    async def _write(self, key: str, step: Context) -> Json:
        """A write that was done must not fail over its reply, or it might be made again."""
        request, header = self._request(), self.connection.idempotency_header.lower()
        request = request.with_header(header, request.headers.get(header, key))
        async with self._session() as session:
            try:
                reply = await session.fetch(request)
                return await asyncio.to_thread(self._output_of, reply, self._secrets())
            except Failure as failure:
                is_accepted = failure.status is not None and 200 <= failure.status < 300
                if not (failure.is_done or (is_accepted and self.reading.trusts_the_status)):
                    raise
                return self._despite(failure, self._secrets())

    def _despite(self, failure: Failure, secrets: Secrets) -> Json:
        selected = None
        with suppress(Misfit):
            selected = failure.part and search(self.reading.select, failure.part, self.scope)
        text = f"It was done, but {failure.in_words(secrets)}"
        return self._output(selected, secrets, is_cut=True) | {"text": text}

    def _request(self) -> Request:
        """Whatever can be refused is refused here, before anything is sent."""
        for expression in filter(None, [self.reading.select, self.reading.error]):
            bound_values(expression, self.scope)
        try:
            request = self.build()
            request.encoded()
        except UnicodeEncodeError:
            raise InputError("The input holds half of a character, which cannot be sent.") from None
        checked_url(request.url, f"The `url` of {self.action}")
        return request

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[Session]:
        try:
            async with opened(self.connection.timeout) as wire:
                tokens = self.context.services[Tokens]
                yield Session(wire, self.connection, tokens, writes=self._writes)
        except Failure as failure:
            raise failure.as_error(self.action, self._secrets(), writes=self._writes) from None

    def _output_of(self, reply: Reply, secrets: Secrets) -> Json:
        data = self.reading.data_in(reply, self.scope)
        with fitting("select", is_done=True):
            selected = search(self.reading.select, data, self.scope)
        has_more = isinstance(selected, list) and reply.next_link is not None
        return self._output(selected, secrets, has_more)

    def _output(self, selected: Any, secrets: Secrets, is_cut: bool) -> Json:
        return self.reading.output_of(secrets.mask(selected), is_cut=is_cut)

    def _secrets(self) -> Secrets:
        """The run masks only what today's definitions read, and this one may be gone."""
        tokens = self.context.services[Tokens].known()
        return Secrets([*self.connection.secrets(), *without_schemes(tokens)])
