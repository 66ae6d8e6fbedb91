"""The tokens of a call whose provider did not tell them, so that it does not pass as free."""

import math

from deskhand.llm.messages import ModelReply, ModelRequest

BYTES_OF_A_TOKEN = 4
_PIXELS_OF_A_TOKEN = 750
_MOST_CREDIBLE = 10**9


def is_credible(reply: ModelReply) -> bool:
    counts = (reply.input_tokens, reply.cached_tokens, reply.output_tokens)
    return any(counts) and all(0 <= each <= _MOST_CREDIBLE for each in counts)


def with_tokens(request: ModelRequest, reply: ModelReply) -> ModelReply:
    if is_credible(reply):
        return reply
    written = tokens_in(reply.text, *(call.name + call.arguments for call in reply.calls))
    return reply.model_copy(
        update={"input_tokens": tokens_of(request), "cached_tokens": 0, "output_tokens": written}
    )


def tokens_of(request: ModelRequest) -> int:
    said = [each.text + "".join(call.arguments for call in each.calls) for each in request.messages]
    offered = [f"{tool.description}{tool.parameters}" for tool in request.tools]
    pixels = sum(image.width * image.height for image in request.images)
    return tokens_in(*said, *offered) + tokens_of_pixels(pixels)


def tokens_of_pixels(pixels: int) -> int:
    return math.ceil(pixels / _PIXELS_OF_A_TOKEN)


def tokens_in(*texts: str) -> int:
    return math.ceil(len("".join(texts).encode(errors="replace")) / BYTES_OF_A_TOKEN)
