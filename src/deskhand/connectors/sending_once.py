"""A call that changes another system. Where its outcome is unknown, a person is asked."""

from collections.abc import Awaitable, Callable

from deskhand.core.context import SEND, Context
from deskhand.core.errors import DeskhandError, SourceError
from deskhand.core.pause import Waiting
from deskhand.core.values import Json

OUTCOME_UNKNOWN = "outcome_unknown"

_FINDINGS = (
    {"key": "done", "label": "It was done"},
    {"key": "not_done", "label": "It was not done"},
    {"key": None, "label": "I cannot tell"},
)


async def send_once(
    context: Context, action: str, about: Json, send: Callable[[Context], Awaitable[Json]]
) -> Json:
    """`send` raises `outcome_unknown` where it may have been done. `about` helps to find out."""

    async def unless_begun(step: Context) -> Json:
        if step.resumed:
            raise SourceError("The run was interrupted in the call.", code=OUTCOME_UNKNOWN)
        try:
            return await send(step)
        except DeskhandError:
            raise
        except Exception as error:
            cause = f"Deskhand met an unexpected {type(error).__name__} in the call."
            raise SourceError(cause, code=OUTCOME_UNKNOWN) from None

    try:
        return await context.step(SEND, action, {}, unless_begun)
    except SourceError as error:
        if error.code != OUTCOME_UNKNOWN:
            raise
        return await _as_a_person_finds_it(context, action, about, error.message)


async def _as_a_person_finds_it(context: Context, action: str, about: Json, cause: str) -> Json:
    """No answer sends the call again. That takes a new request, with its own approval."""
    doubt = f"{action} may or may not have been done. {cause}"
    text = f"{doubt} It will not be sent again. Look in that system: was it done?"
    details = {"code": OUTCOME_UNKNOWN, "action": action, **about}
    answer = await context.pause(Waiting("choice", text, _FINDINGS, details=details))
    if answer["choose"] == "done":
        return {"text": f"The reply was lost, and {answer['by']} found that it was done."}
    if answer["choose"] == "not_done":
        found = f"{cause} {answer['by']} found that it was not done."
        raise DeskhandError(f"{action} failed. {found}", code="action_failed")
    raise SourceError(f"{doubt} It was not sent again.", code=OUTCOME_UNKNOWN)
