"""What the errors in a GraphQL reply mean, which come with status 200."""

from typing import Any

from deskhand.connectors.http.failures import Failure
from deskhand.core.values import Json

_THROTTLED = frozenset({"THROTTLED", "RATE_LIMITED", "TOO_MANY_REQUESTS"})
_MAY_PASS = _THROTTLED | {"INTERNAL_SERVER_ERROR", "SERVICE_UNAVAILABLE", "TIMEOUT"}
_REFUSALS = _THROTTLED | {
    "ACCESS_DENIED",
    "BAD_REQUEST",
    "BAD_USER_INPUT",
    "FORBIDDEN",
    "GRAPHQL_PARSE_FAILED",
    "GRAPHQL_VALIDATION_FAILED",
    "NOT_FOUND",
    "UNAUTHENTICATED",
    "UNAUTHORIZED",
}


def data_of(body: Any) -> Json:
    """A part of a result is no result, since a field that failed looks like one that is null."""
    fields = body if isinstance(body, dict) else {}
    data, errors = fields.get("data"), fields.get("errors")
    if errors:
        raise _failure(fields, errors if isinstance(errors, list) else [errors])
    if not isinstance(data, dict):
        raise Failure("the reply is not one of GraphQL", may_have_acted=True)
    return data


def _failure(body: Json, said: list[Any]) -> Failure:
    errors = [each if isinstance(each, dict) else {} for each in said]
    data = body["data"] if isinstance(body.get("data"), dict) else {}
    given = [each is not None for each in data.values()]
    # Where `data` is null as a whole, a field may have failed after another one's work was done.
    is_refused = (data and not any(given) and all(map(_refuses_a_field, errors))) or (
        not data and all(_is_about_the_request(each, body) for each in errors)
    )
    return Failure(
        "the service reported an error",
        said,
        may_pass=all(_code(each) in _MAY_PASS for each in errors),
        may_have_acted=not is_refused,
        is_done=bool(given) and all(given),
        part=data,
    )


def _refuses_a_field(error: Json) -> bool:
    """An error further down came after the mutation itself."""
    path = error.get("path")
    return _code(error) in _REFUSALS and not (isinstance(path, list) and len(path) > 1)


def _is_about_the_request(error: Json, body: Json) -> bool:
    """The standard leaves `data` out where nothing ran. Some servers give null there too."""
    if error.get("path"):
        return False
    if code := _code(error):
        return code in _REFUSALS or ("data" not in body and code not in _MAY_PASS)
    return "data" not in body or bool(error.get("locations"))


def _code(error: Json) -> str:
    extensions = error.get("extensions")
    code = extensions.get("code") if isinstance(extensions, dict) else None
    return str(code or error.get("type") or "").upper()
