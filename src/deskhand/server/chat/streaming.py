"""A reply in chunks: a model's words as they come, and then the rest of the result."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import Request

from deskhand.core.context import Event
from deskhand.runs.result import Result, turned_away
from deskhand.server.chat.markdown import harmless
from deskhand.server.chat.protocol import Completion
from deskhand.server.chat.turns import ChatTurn
from deskhand.server.replies import explained
from deskhand.server.site import Site
from deskhand.server.streams import SECONDS_BETWEEN_SIGNS_OF_LIFE, SIGN_OF_LIFE, event

_under_way: set[asyncio.Task[Result]] = set()
"""A turn goes on where its client has gone, and the loop holds a task only weakly."""


class Speech:
    """Turns what several model calls say, and the final message, into pieces of one text."""

    def __init__(self) -> None:
        self.sent = ""
        self._step = self._heard = self._sent_of_it = ""

    def hear(self, step: str, text: str) -> str:
        if step != self._step:
            self._step, self._heard, self._sent_of_it = step, "", ""
        self._heard += text
        # What follows a ! or a < decides how it is written.
        return self.up_to(harmless(self._heard.lstrip().rstrip("!< \t\r\n")))

    def up_to(self, text: str) -> str:
        if not text.startswith(self._sent_of_it):
            self._sent_of_it = ""
        gap = "\n\n" if text and self.sent and not self._sent_of_it else ""
        piece, self._sent_of_it = gap + text.removeprefix(self._sent_of_it), text
        self.sent += piece
        return piece


class StreamedTurn:
    def __init__(self, site: Site, turn: ChatTurn) -> None:
        self._turn, self._speech = turn, Speech()
        self._loop, self._pieces = asyncio.get_running_loop(), asyncio.Queue[str | None]()
        self._task = asyncio.create_task(site.running(turn.asker, self._take))
        _under_way.add(self._task)
        self._task.add_done_callback(_under_way.discard)
        self._task.add_done_callback(lambda _: self._receive(None))
        self._has_begun = asyncio.Event()

    async def begun(self) -> None:
        """Raises where the turn is turned away, while that can still be an HTTP error."""
        # A repeat hears of no step while it waits for the first request's run.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_begun.wait(), SECONDS_BETWEEN_SIGNS_OF_LIFE)
        if self._task.done():
            self._task.result()

    async def chunks(self, request: Request, *, with_usage: bool) -> AsyncIterator[str]:
        completion = Completion(self._turn.agent)
        yield event(completion.chunk(role="assistant", content=""))
        while (piece := await self._next_piece()) is not None:
            yield event(completion.chunk(content=piece)) if piece else SIGN_OF_LIFE
        try:
            result = self._task.result()
        except Exception as failure:
            yield event({"error": turned_away(explained(request, failure)).error})
            return
        request.state.run = result.run
        yield event(completion.last_chunk(result))
        if with_usage:
            yield event(completion.usage_chunk(result))
        yield "data: [DONE]\n\n"

    async def _next_piece(self) -> str | None:
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._pieces.get(), SECONDS_BETWEEN_SIGNS_OF_LIFE)
        return ""

    def _take(self) -> Result:
        taken = self._turn.take(self._on_event)
        rest = self._speech.up_to(taken.text)
        self._turn.said(self._speech.sent, taken.result)
        self._hand_over(rest)
        return taken.result

    def _on_event(self, happened: Event) -> None:
        is_text = happened.type == "text"
        self._hand_over(self._speech.hear(happened.path, happened.data["text"]) if is_text else "")

    def _hand_over(self, piece: str) -> None:
        # A run can outlive the server's loop, when that stops.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._receive, piece)

    def _receive(self, piece: str | None) -> None:
        """None is the end."""
        self._has_begun.set()
        if piece != "":
            self._pieces.put_nowait(piece)
