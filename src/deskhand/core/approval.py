"""What an action's `approval` says."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from deskhand.core.durations import seconds_in
from deskhand.core.errors import shortened
from deskhand.core.settings import Many, Settings


class Approval(Settings):
    """When an action waits for a person's consent, and whose."""

    when: str | None = None
    """A SQL condition over the inputs, the user and the clock. It sees whole tables. Without it,
    every call needs approval."""
    by: Many[str] = ()
    """The roles that may approve. Without them, the user who asked approves."""
    self_: bool = Field(True, alias="self")
    """Say `false` to bar the user who asked from approving, whatever their roles."""
    expires: float | None = None
    """How long it may wait, such as `30m`, `2h` or `3 days`. The run is then cancelled."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"when", "by", "self", "expires"}

    @field_validator("when", mode="before")
    @classmethod
    def _truth_is_sql(cls, raw: Any) -> Any:
        return str(raw).upper() if isinstance(raw, bool) else raw

    @field_validator("by")
    @classmethod
    def _names_a_role(cls, roles: tuple[str, ...]) -> tuple[str, ...]:
        if not roles:
            raise ValueError("'by' is empty. Name a role, or take the key out.")
        return roles

    @field_validator("expires", mode="plain", json_schema_input_type=str | float)
    @classmethod
    def _a_length_of_time(cls, raw: Any) -> float:
        return seconds_in(raw)


def _required_or_keys(raw: Any) -> Any:
    if raw == "required":
        return {}
    if isinstance(raw, Approval) or (isinstance(raw, dict) and raw):
        return raw
    raise ValueError(
        "`approval` is `required`, or has the keys when, by, self and expires. "
        f"It cannot be {shortened(raw)}."
    )


ApprovalSetting = Annotated[
    Approval | None,
    BeforeValidator(_required_or_keys, json_schema_input_type=Literal["required"] | Approval),
]
