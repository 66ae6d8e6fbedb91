"""How results and errors are sent. An error has the form of a result in which no run began."""

import json
import logging
import uuid
from collections.abc import Mapping
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.runs.result import Result, turned_away

_STATUSES = {
    400: "bad_request",
    401: "unauthenticated",
    403: "forbidden cross_site sign_in_again",
    404: "not_found unknown_action unknown_run unknown_conversation unknown_file unknown_artifact"
    " unknown_case unknown_user unknown_token",
    405: "wrong_method",
    409: "not_waiting not_failed closed expired conflict holds_a_secret file_exists",
    412: "edited_meanwhile",
    413: "too_large",
    415: "not_json",
    429: "too_many_requests too_many_runs",
    500: "internal_error",
    503: "state_unavailable source_unavailable state_too_new provider_unavailable tool_unavailable",
}
_STATUS_OF = {code: status for status, codes in _STATUSES.items() for code in codes.split()}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_SIDES_OF_A_UNION = ("str", "int", "float", "bool")

logger = logging.getLogger("deskhand")


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, since a caller's text may hold half a character, which UTF-8 cannot."""
        return json.dumps(content, allow_nan=False).encode()


class Refusal(HTTPException):
    """An error with headers of its own, or one that must pass through FastAPI's body reader."""

    def __init__(self, error: DeskhandError, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(_STATUS_OF.get(error.code, 422), headers=headers)
        self.error = error


def result_reply(request: Request, result: Result) -> Reply:
    """A run that began is a 200 however it ended, or a 202 while it goes on."""
    if result.run is None and result.error:
        raise DeskhandError(result.error["message"], code=result.error["code"])
    request.state.run = result.run
    return Reply(result.to_json(), 202 if result.status == "running" else 200)


def error_reply(request: Request, failure: Exception) -> Reply:
    error = explained(request, failure)
    status = _STATUS_OF.get(error.code, 422)
    headers = {**_HEADERS.get(status, {}), **(getattr(failure, "headers", None) or {})}
    body = turned_away(error).to_json()
    if request.scope["path"].startswith("/v1/"):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        body = {"error": body["error"] | {"type": kind, "param": None}}
    request.state.error = error.code
    return Reply(body, status, headers)


def explained(request: Request, failure: Exception) -> DeskhandError:
    """Any failure as one that the caller may read."""
    error = _as_expected(request, failure)
    if asker := getattr(request.state, "asker", None):
        message = asker.workspace.secrets().mask_message(error.message)
        return DeskhandError(message, code=error.code)
    is_the_servers = _STATUS_OF.get(error.code) == 503
    # Such a message names hosts and folders.
    return (
        DeskhandError("The server cannot do this now.", code=error.code)
        if is_the_servers
        else error
    )


def _as_expected(request: Request, failure: Exception) -> DeskhandError:
    if isinstance(failure, DeskhandError):
        return failure
    if isinstance(failure, Refusal):
        return failure.error
    if isinstance(failure, RequestValidationError):
        return InputError(" ".join(map(_mistake, failure.errors()[:10])))
    if isinstance(failure, HTTPException):
        return _from_the_router(request, failure)
    reference = uuid.uuid4().hex[:8]
    logger.error("Unexpected error %s.", reference, exc_info=failure)
    cause = f"The server met an unexpected error. Its log has the cause, under {reference}."
    return DeskhandError(cause, code="internal_error")


def _from_the_router(request: Request, failure: HTTPException) -> DeskhandError:
    path = shortened(request.scope["path"])
    if failure.status_code == 404:
        return InputError(f"There is no route {path}. /openapi.json lists them.", code="not_found")
    if failure.status_code == 405:
        return InputError(f"{path} does not take {request.method}.", code="wrong_method")
    return InputError(f"The request cannot be read: {failure.detail}", code="bad_request")


def _mistake(found: Mapping[str, Any]) -> str:
    place, *path = found["loc"]
    path = path[:-1] if len(path) > 1 and path[-1] in _SIDES_OF_A_UNION else path
    field = shortened(".".join(map(str, path))) if path else f"The {place}"
    if found["type"] == "missing":
        return f"{field} is required."
    if found["type"] == "extra_forbidden":
        return f"{field} is no field of this request."
    return f"{field} {found['msg'].removeprefix('Value error, ').removeprefix('Input ')}."
