"""Checks a person's answer against what they were asked."""

from typing import Any

from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json, plain

MAX_ANSWER = 10_000
_NO_CHOICE = ("none", "null")


def checked_answer(waiting: Json, choose: Any, approve: bool | None, text: str | None) -> Json:
    """The answer as the run gets it."""
    read = {"approval": _verdict, "choice": _choice, "question": _reply}[waiting["type"]]
    return read(waiting, choose, approve, text)


def _verdict(waiting: Json, choose: Any, approve: bool | None, text: str | None) -> Json:
    if choose is not None or not isinstance(approve, bool):
        raise InputError(
            f"The run waits for an approval of {waiting['action']}. Approve or reject."
        )
    return {"approve": approve, "text": None if text is None else _words(text) or None}


def _reply(waiting: Json, choose: Any, approve: bool | None, text: str | None) -> Json:
    if choose is None and approve is False:
        return {"text": None}
    if choose is not None or approve is not None or text is None:
        raise InputError(f"The run waits for an answer in words. {waiting['text']}")
    if not (words := _words(text)):
        raise InputError(f"The answer is empty. {waiting['text']}")
    return {"text": words}


def _words(text: Any) -> str:
    if len(str(text)) > MAX_ANSWER:
        raise InputError(f"The text is over {MAX_ANSWER:,} characters. Shorten it.")
    try:
        return str(SCALARS["string"].read(text)).strip()
    except ValueError:
        raise InputError(f"The answer must be plain text, not {shortened(text)}.") from None


def _choice(waiting: Json, choose: Any, approve: bool | None, text: str | None) -> Json:
    options = waiting["options"]
    if choose is None and approve is False:
        return {"choose": None}
    if choose is None or approve is not None or text is not None:
        raise _not_offered(f"The run waits for a choice. {waiting['text']}", options)
    for option in options:
        if option["key"] is not None and _spelling(option["key"]) == _spelling(choose):
            return {"choose": option["key"]}
    if _spelling(choose).lower() in _NO_CHOICE:
        return {"choose": None}
    raise _not_offered(f"{shortened(choose)} was not offered.", options)


def _spelling(key: Any) -> str:
    """A key from a command line is text, whatever its type."""
    return str(plain(key))


def _not_offered(cause: str, options: list[Json]) -> InputError:
    labelled = [f"{each['key']} for {each['label']}" for each in options if each["key"] is not None]
    return InputError(f"{cause} Choose {'; '.join(labelled)}; or none.")
