"""The way to an image model: each request is metered, and each failure says what may help."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError, ModelError, Refused, SourceError
from deskhand.llm.alias import price_of
from deskhand.llm.hosted.client import dialect_for, imported
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.images.families import Family
from deskhand.llm.images.request import ImageReply, ImageRequest
from deskhand.llm.messages import ModelReply
from deskhand.llm.model import Model
from deskhand.llm.usage.estimate import is_credible, tokens_in, tokens_of_pixels
from deskhand.llm.usage.meter import Meter

if TYPE_CHECKING:
    from deskhand.llm.images.attempts import Attempts

FILTERED = "content_filtered"


@dataclass(frozen=True)
class Painter:
    model: Model
    family: Family

    async def paint(self, step: Context, request: ImageRequest) -> tuple[list[bytes], ModelReply]:
        """The images, and what they count as. It runs within the call's step."""
        meter = Meter(self.model.label, price_of(step.workspace, self.model), needs_a_price=True)
        call = await asyncio.to_thread(meter.admitted, step)
        attempts = self._attempts(request)
        try:
            reply = await attempts.run()
        except (ModelError, asyncio.CancelledError) as error:
            if attempts.may_be_billed:
                await meter.count(step, call, _estimate(request, request.count), request.count)
            if isinstance(error, ModelError):
                raise self._for_a_caller(error, attempts.may_work_later) from None
            raise
        if not (made := len(reply.images)):
            raise self._refusal()
        await meter.count(step, call, used := _used(request, reply), made)
        return reply.images, used

    def _attempts(self, request: ImageRequest) -> "Attempts":
        try:
            dialect = dialect_for(Endpoint.of(self.model, self.model.label))
        except ModelError as error:
            raise self._for_a_caller(error, may_work_later=False) from None
        format = imported(f"deskhand.llm.images.formats.{self.family.format}")
        from deskhand.llm.images.attempts import Attempts

        return Attempts(dialect, format, request)

    def _for_a_caller(self, error: ModelError, may_work_later: bool) -> DeskhandError:
        """To an agent this model is a tool. A ModelError would end its run, as its own model's."""
        if error.code == FILTERED:
            return self._refusal()
        if not may_work_later:
            return DeskhandError(
                f"{error.message} Trying again will not help.", code="action_failed"
            )
        hint = "" if "Try again" in error.message else " Try again later."
        return SourceError(error.message + hint, code="tool_unavailable")

    def _refusal(self) -> Refused:
        return Refused(
            f"The content filter of {self.model.label} refused the prompt, the image or the "
            "result. Trying again will not help without other words or another image.",
            code=FILTERED,
        )


def _used(request: ImageRequest, reply: ImageReply) -> ModelReply:
    told = ModelReply(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
    return told if is_credible(told) else _estimate(request, len(reply.images))


def _estimate(request: ImageRequest, made: int) -> ModelReply:
    """Bedrock tells no tokens for images, and a budget of tokens must not let them pass."""
    of_one = tokens_of_pixels(request.size.pixels)
    read = tokens_in(request.prompt, request.region) + (0 if request.image is None else of_one)
    return ModelReply(input_tokens=read, output_tokens=of_one * made)
