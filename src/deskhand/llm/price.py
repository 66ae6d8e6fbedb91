"""What a model's tokens and images cost."""

from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, model_validator

from deskhand.core.settings import Settings
from deskhand.llm.messages import ModelReply

Amount = Annotated[Decimal, Field(ge=0, le=1_000_000_000, decimal_places=6)]


class Price(Settings):
    """What a million tokens or one image cost, with up to six decimals. Use one currency for all
    models."""

    input: Amount = Decimal()
    """For a million tokens of prompt. Only a price with `image` may leave it out."""
    output: Amount = Decimal()
    """For a million tokens of reply. Only a price with `image` may leave it out."""
    cached_input: Amount | None = None
    """For a million tokens of prompt that the provider reads from its cache. As `input` unless
    said."""
    image: Amount | None = None
    """For each image that an image model makes."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for key in ("input", "output") if self.image is None else ():
            if key not in self.model_fields_set:
                raise ValueError(f"'{key}' is missing.")
        return self

    def cost_of(self, reply: ModelReply, images: int = 0) -> Decimal:
        cached = min(reply.cached_tokens, reply.input_tokens)
        fresh = (reply.input_tokens - cached) * self.input + reply.output_tokens * self.output
        reread = cached * (self.input if self.cached_input is None else self.cached_input)
        return (fresh + reread).scaleb(-6) + images * (self.image or 0)
