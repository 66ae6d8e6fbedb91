"""What an action's `share` says."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from deskhand.core.settings import Settings

SHARED = "shared."


class Share(Settings):
    """One value that an action passes on to later ones."""

    field: str
    """A field of the output, of its single row, or of an agent's `outputs`."""
    lasts: Literal["run", "conversation"] = "run"
    """How long later actions can read it."""


def _field_alone(raw: Any) -> Any:
    return {"field": raw} if isinstance(raw, str) else raw


ShareSetting = Annotated[Share, BeforeValidator(_field_alone, json_schema_input_type=str | Share)]
