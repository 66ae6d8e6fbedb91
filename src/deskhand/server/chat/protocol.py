"""Requests and replies as Chat Completions spells them."""

import time
import uuid
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from deskhand.agents.chat_threads import Said
from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json
from deskhand.runs.result import Result
from deskhand.server.bodies import Body

MAX_MESSAGES = 10_000


def _storable(text: str) -> str:
    try:
        return str(SCALARS["string"].read(text))
    except ValueError:
        raise ValueError(f"must be {SCALARS['string'].expected}") from None


Text = Annotated[str, AfterValidator(_storable)]


class _Lenient(Body):
    """Clients send settings that an agent's definition decides, such as `temperature`."""

    model_config = ConfigDict(extra="ignore")


class ContentPart(_Lenient):
    type: str
    text: Text = ""


class ChatMessage(_Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Text | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class StreamOptions(_Lenient):
    include_usage: bool | None = None


class ChatRequest(_Lenient):
    model: str
    """The name of an agent."""
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None

    def history_and_message(self) -> tuple[list[Said], str]:
        """An agent keeps its own persona and tools, so the other roles are left out."""
        said = [each for each in self.messages if each.role in ("user", "assistant")]
        if not said or said[-1].role != "user":
            raise InputError("The last of `messages` must be the user's.")
        for part in said[-1].content if isinstance(said[-1].content, list) else ():
            if part.type != "text":
                raise InputError(
                    f"A message holds only text here, and no {shortened(part.type)}. "
                    "Send files through /api/uploads and /api/ask."
                )
        return [(each.role, each.text) for each in said[:-1]], said[-1].text


class Completion:
    def __init__(self, model: str) -> None:
        self._own = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time())}
        self._own["model"] = model

    def whole(self, text: str, result: Result) -> Json:
        message = {"role": "assistant", "content": text, "refusal": None}
        body = {"object": "chat.completion", "choices": [_choice("stop", message=message)]}
        return self._own | body | {"usage": _usage(result), "deskhand": result.to_json()}

    def chunk(self, **delta: str) -> Json:
        return self._chunk([_choice(None, delta=delta)])

    def last_chunk(self, result: Result) -> Json:
        return self._chunk([_choice("stop", delta={})]) | {"deskhand": result.to_json()}

    def usage_chunk(self, result: Result) -> Json:
        return self._chunk([]) | {"usage": _usage(result)}

    def _chunk(self, choices: list[Json]) -> Json:
        return self._own | {"object": "chat.completion.chunk", "choices": choices}


def model_entry(agent: Json) -> Json:
    shown = {"name": agent["display_name"], "description": agent["description"]}
    return {"id": agent["name"], "object": "model", "created": 0, "owned_by": "deskhand", **shown}


def _choice(finish_reason: str | None, **content: Json) -> Json:
    return {"index": 0, **content, "logprobs": None, "finish_reason": finish_reason}


def _usage(result: Result) -> Json:
    read, written = result.usage["input_tokens"], result.usage["output_tokens"]
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
