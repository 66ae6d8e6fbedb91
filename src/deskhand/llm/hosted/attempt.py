"""One try at one reply."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any

from pydantic_ai import direct
from pydantic_ai import messages as library
from pydantic_ai.models import Model as LibraryModel

from deskhand.core.errors import DefinitionError
from deskhand.llm.hosted import failures
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.hosted.translation import Translation
from deskhand.llm.hosted.wire import wire, without_images
from deskhand.llm.messages import ModelReply, ModelRequest


class Attempt:
    def __init__(
        self, dialect: Dialect, request: ModelRequest, on_text: Callable[[str], None]
    ) -> None:
        self._dialect = dialect
        self._request = request
        self._on_text = on_text
        self.has_shown_text = False

    async def run(self) -> ModelReply:
        # `on_text` is called out here, so that its errors are never taken for the model's.
        async with aclosing(self._text_then_reply()) as pieces:
            while isinstance(piece := await anext(pieces), str):
                self._show(piece)
        if not self.has_shown_text:
            self._show(piece.text)
        return piece

    def _show(self, text: str) -> None:
        if text:
            self.has_shown_text = True
            self._on_text(text)

    async def _text_then_reply(self) -> AsyncGenerator[str | ModelReply]:
        http = http_client_of(self._dialect, chat=True)
        try:
            async with http:
                model = self._dialect.connect(http)
                translation = Translation(self._request, self._dialect, model)
                async with aclosing(self._text_then_response(model, translation)) as pieces:
                    while isinstance(piece := await anext(pieces), str):
                        yield piece
            reply = _reply(translation, piece, http, self._request)
        except Exception as error:
            raise failures.explain(error, http) from None
        yield reply

    async def _text_then_response(
        self, model: LibraryModel, translation: Translation
    ) -> AsyncGenerator[str | library.ModelResponse]:
        history = translation.history()
        options: dict[str, Any] = {
            "model_settings": self._dialect.settings(model, self._request),
            "model_request_parameters": translation.parameters(),
            "instrument": False,
        }
        if not self._dialect.endpoint.model.stream:
            yield await direct.model_request(model, history, **options)
            return
        async with direct.model_request_stream(model, history, **options) as stream:
            async for event in stream:
                if not translation.format.is_wrapped:
                    yield _text_of(event)
            response = stream.get()
        yield response


def http_client_of(dialect: Dialect, *, chat: bool) -> RecordingClient:
    try:
        return dialect.http_client(chat=chat)
    except (ImportError, OSError, ValueError, DefinitionError) as error:
        # The environment names a proxy or certificates that cannot be used.
        raise failures.not_sent(error, dialect.endpoint) from None


def _reply(
    translation: Translation,
    response: library.ModelResponse,
    http: RecordingClient,
    request: ModelRequest,
) -> ModelReply:
    failures.require_finished(response, http)
    sent = without_images(http.sent, request.images)
    return translation.reply(response, wire(sent, bytes(http.received)))


def _text_of(event: library.ModelResponseStreamEvent) -> str:
    match event:
        case library.PartStartEvent(part=library.TextPart(content=text)):
            return text
        case library.PartDeltaEvent(delta=library.TextPartDelta(content_delta=text)):
            return text
    return ""
