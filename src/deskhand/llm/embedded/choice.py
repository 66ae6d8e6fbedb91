"""Chooses the embedded model at first use, and remembers the choice."""

import json

from filelock import FileLock

from deskhand.core.errors import ModelError
from deskhand.llm.embedded.cache import cache_folder
from deskhand.llm.embedded.download import progress_console
from deskhand.llm.embedded.engine import Engine, engine_for
from deskhand.llm.embedded.weights import CHOSEN, DEFAULTS, Published, remembered_default
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.schemas import object_of

_SELF_CHECK = ModelRequest(
    messages=(
        Message(role="system", text="Choose the action for the request, and reply in JSON."),
        Message(role="user", text="Is it raining?"),
        Message(role="assistant", text='{"action": "Weather"}'),
        Message(role="user", text="Wake me at six."),
        Message(role="assistant", text='{"action": "Alarm"}'),
        Message(role="user", text="Will it be sunny tomorrow?"),
    ),
    reply_schema=object_of({"action": {"enum": ["Alarm", "Music", "Weather"]}}),
)


def default_model(window: int) -> Published:
    """The first of the list that downloads, and makes one simple decision rightly."""
    remembered = cache_folder("models") / CHOSEN
    with FileLock(f"{remembered}.lock"):
        if chosen := remembered_default():
            return chosen
        chosen = _first_that_works(window)
        remembered.write_text(chosen.repository)
        return chosen


def _first_that_works(window: int) -> Published:
    failures = []
    for candidate in DEFAULTS:
        try:
            _self_check(engine_for(candidate.fetch(), window))
        except ModelError as error:
            if candidate.is_half_fetched:
                # Passing it over now would leave a lesser model chosen for good.
                raise ModelError(
                    f"Fetching {candidate.repository} failed: {error.message}. Try again, and the "
                    "download carries on."
                ) from None
            failures.append(f"{candidate.repository}: {error.message.rstrip('.')}")
            progress_console.print(f"Passing over {failures[-1]}.", markup=False)
        else:
            return candidate
    raise ModelError(
        f"No embedded model could be set up ({'; '.join(failures)}). The first start needs "
        "huggingface.co: connect and try again, and the download carries on. Or set "
        "DESKHAND_MODEL=embedded:PATH to use a GGUF file that you have."
    )


def _self_check(engine: Engine) -> None:
    if json.loads(engine.complete(_SELF_CHECK).text) != {"action": "Weather"}:
        raise ModelError("it failed its self-check")
