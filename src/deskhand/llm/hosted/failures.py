"""What went wrong with a hosted model, as a message that says what to do."""

import re

import httpx2
from pydantic_ai import exceptions as library
from pydantic_ai.messages import ModelResponse

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.hosted.recording import MAX_REPLY_BYTES, RecordingClient
from deskhand.llm.messages import ModelReply, WastedReply

_LONGEST_QUOTE = 240
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|maximum model length",
    re.IGNORECASE,
)
_FILTER_CODES = ("moderation_blocked", "content_policy_violation", "content_filter")
_BLOCKED_AT_BEDROCK = "blocked by our content filters"
_PASSING = (408, 409, 429)


class Transient(ModelError):
    """The same request may succeed a moment later."""

    def __init__(
        self, message: str, *, code: str | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message, code=code)
        self.retry_after = retry_after

    def as_final(self) -> ModelError:
        return ModelError(self.message, code=self.code)


def require_finished(response: ModelResponse, http: RecordingClient) -> None:
    endpoint = http.endpoint
    reason = response.finish_reason
    given = (response.provider_details or {}).get("finish_reason")
    if reason in ("stop", "tool_call"):
        return
    if reason == "length":
        raise _wasted(response, _out_of_tokens(endpoint))
    if reason == "content_filter":
        raise _wasted(response, _filtered(endpoint))
    if reason is None and given is None:
        raise _cut_off(endpoint) if http.received_events else _unreadable(endpoint)
    raise Transient(f"The model {endpoint.name} gave up on its reply ({given}). Try again.")


def _wasted(response: ModelResponse, error: ModelError) -> WastedReply:
    reply = ModelReply(
        input_tokens=response.usage.input_tokens,
        cached_tokens=response.usage.cache_read_tokens,
        output_tokens=response.usage.output_tokens,
    )
    return WastedReply(error.message, code=error.code, reply=reply)


def explain(error: Exception, http: RecordingClient) -> ModelError:
    endpoint = http.endpoint
    if isinstance(error, ModelError):
        return error
    if http.got_too_much:
        return _too_large(endpoint)
    if isinstance(error, library.ContentFilterError) or _says_filtered(error):
        return _filtered(endpoint)
    if isinstance(error, library.ModelConnectionError | httpx2.TransportError) and not _status(
        error
    ):
        return _cut_off(endpoint) if http.reply_began else _unreachable(endpoint)
    if isinstance(error, library.ModelAPIError) and (known := _reported(error, endpoint)):
        is_final = isinstance(error, library.ModelHTTPError) and error.provider_retry_hint is False
        return known.as_final() if is_final and isinstance(known, Transient) else known
    if http.reply_began:
        return _cut_off(endpoint) if http.ended_within_an_event else _unreadable(endpoint)
    return not_sent(error, endpoint)


def not_sent(error: Exception, endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The request to the model {endpoint.name} could not be made{_quote(error, endpoint)}. "
        "Check the model's settings."
    )


def _reported(error: library.ModelAPIError, endpoint: Endpoint) -> ModelError | None:
    """An error that the server sent, as a status or within a stream."""
    if isinstance(error, library.ModelAuthenticationError):
        return endpoint.key_refused()
    if isinstance(error, library.ModelQuotaExceededError):
        return _out_of_quota(endpoint)
    if isinstance(error, library.ModelRateLimitError):
        return _rate_limited(error, endpoint)
    if _says_too_long(error):
        return _too_long(endpoint)
    if isinstance(error, library.ModelNotFoundError):
        return _not_found(endpoint)
    if (
        _status(error) in _PASSING
        or _status(error) >= 500
        or isinstance(error, library.ModelServerError)
    ):
        return _server_failed(error, endpoint)
    if _status(error) >= 300 or isinstance(error, library.ModelRequestRejectedError):
        return _rejected(error, endpoint)
    return _server_failed(error, endpoint) if error.in_stream else None


def _status(error: Exception) -> int:
    return error.status_code if isinstance(error, library.ModelHTTPError) else 0


def _says_too_long(error: library.ModelAPIError) -> bool:
    if isinstance(error, library.ModelContextWindowExceededError) or _status(error) == 413:
        return True
    return bool(_status(error) or error.in_stream) and bool(_TOO_LONG.search(_said(error.body)))


def _says_filtered(error: Exception) -> bool:
    return isinstance(error, library.ModelAPIError) and (
        error.provider_error_code in _FILTER_CODES or _BLOCKED_AT_BEDROCK in _said(error.body)
    )


def _said(body: object) -> str:
    if isinstance(body, dict):
        keys = ("error", "message", "detail", "Error", "Message")
        return _said(next(filter(None, map(body.get, keys)), None))
    return body if isinstance(body, str) else ""


def _quote(error: Exception, endpoint: Endpoint) -> str:
    """The cause in the server's or the library's own words, in brackets, if it is fit to show."""
    said = _said(error.body) if isinstance(error, library.ModelAPIError) else str(error)
    if said.lstrip().startswith("<") or "Traceback" in said:
        said = ""
    words = " ".join(endpoint.without_secrets(said).split()).rstrip(".")
    if len(words) > _LONGEST_QUOTE:
        words = words[:_LONGEST_QUOTE] + "…"
    status = f"HTTP {_status(error)}" if _status(error) >= 300 else ""
    quote = ": ".join(filter(None, [status, words]))
    return f" ({quote})" if quote else ""


def _cut_off(endpoint: Endpoint) -> ModelError:
    return Transient(
        f"The reply of the model {endpoint.name} was cut off midway. Try again.",
        code="reply_cut_off",
    )


def _unreadable(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The server of the model {endpoint.name} sent a reply that could not be read. "
        "Check the model's `provider` and `base_url`."
    )


def _too_large(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The reply of the model {endpoint.name} has more than {MAX_REPLY_BYTES:,} bytes. "
        "Ask for less."
    )


def _out_of_tokens(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The reply of the model {endpoint.name} was cut off at its token limit. "
        "Raise `max_tokens`, or ask for less.",
        code="reply_cut_off",
    )


def _filtered(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The model {endpoint.name} or its content filter refused to answer. "
        "Reword the request, or use another model.",
        code="content_filtered",
    )


def _unreachable(endpoint: Endpoint) -> ModelError:
    check = "its `base_url`, and that the server runs" if endpoint.base_url else "the network"
    return Transient(f"The model {endpoint.name} could not be reached. Check {check}.")


def _out_of_quota(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The quota for the model {endpoint.name} is used up. "
        "Check the account's plan and billing, or use another model.",
        code="rate_limited",
    )


def _rate_limited(error: library.ModelAPIError, endpoint: Endpoint) -> ModelError:
    wait = error.retry_after
    when = f"in {wait:.0f} seconds" if wait and wait >= 2 else "in a moment"
    return Transient(
        f"The model {endpoint.name} has reached its rate limit. Try again {when}.",
        code="rate_limited",
        retry_after=wait,
    )


def _too_long(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The prompt is too long for the model {endpoint.name}. "
        "Shorten it, start a new conversation, or use a model with a larger window.",
        code="prompt_too_long",
    )


def _not_found(endpoint: Endpoint) -> ModelError:
    check = "its `id` and `base_url`" if endpoint.base_url else "its `id`"
    check = "its `id` and `region`" if endpoint.model.provider == "bedrock" else check
    return ModelError(f"The server does not know the model {endpoint.name}. Check {check}.")


def _server_failed(error: library.ModelAPIError, endpoint: Endpoint) -> ModelError:
    return Transient(
        f"The server of the model {endpoint.name} failed{_quote(error, endpoint)}. "
        "Try again later.",
        retry_after=error.retry_after,
    )


def _rejected(error: library.ModelAPIError, endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"The model {endpoint.name} rejected the request{_quote(error, endpoint)}. "
        "Check the model's settings, or use another model."
    )
