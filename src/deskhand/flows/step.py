"""One step of a workflow, as it is written."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from deskhand.core.approval import ApprovalSetting
from deskhand.core.durations import seconds_in
from deskhand.core.settings import Many, Settings
from deskhand.core.tries import Tries
from deskhand.core.types import Input

MAX_RETRIES = 100
MAX_TOGETHER = 100

KEYS_BY_TYPE = {
    "call": ("with",),
    "ask": ("instruction", "data", "fields", "files"),
    "queue": ("instruction", "files", "with"),
    "evaluate": ("case", "instruction"),
    "filter": ("rows",),
    "map": ("rows",),
    "save": ("rows", "operation", "match", "approval"),
    "if": ("then", "else"),
    "steps": (),
    "parallel": (),
    "wait": (),
    "wait_until": (),
    "wait_for": ("key",),
    "task": ("form", "users", "roles"),
    "notify": ("users", "roles"),
    "fail": (),
}


class AskedField(Input):
    """A column of an ask step's records. It is declared like an input, but optional."""

    required: bool = False
    """Whether the step fails where the answer does not state it."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"options"}


class Step(Settings):
    """A step. It has one of `call`, `ask`, `queue`, `evaluate`, `filter`, `map`, `save`, `if`,
    `steps`, `parallel`, `wait`, `wait_until`, `wait_for`, `task`, `notify` and `fail`."""

    id: str
    """The name by which later steps read its output, as in `${id.total}`."""
    description: str = ""
    """What it is for."""
    call: str | None = None
    """An action to call. The user needs the right to it."""
    with_: dict[str, Any] = Field({}, alias="with")
    """The action's input, as templates."""
    ask: str | None = None
    """An agent to ask."""
    instruction: str | None = None
    """What the agent is to do, as a template."""
    data: bool = False
    """Whether the agent is also given the earlier steps' output."""
    fields: dict[str, AskedField] | None = None
    """The columns into which the agent's answer is read, one record for each item."""
    files: Many[Any] = ()
    """Files for the agent to read, such as `${file}`."""
    queue: str | None = None
    """An agent, or any action, to leave for a worker. The workflow goes on at once."""
    evaluate: str | None = None
    """A `case` definition whose intents are to be evaluated."""
    case: str | None = None
    """The id of the case, as a template. Inside a case, that case by default."""
    filter: str | None = None
    """A SQL condition over the rows' columns. The rows that meet it are kept."""
    map: dict[str, str] | None = None
    """New columns for the rows, each a SQL expression over the old."""
    save: str | None = None
    """A table to write the rows to, all or none. Columns meet fields by name."""
    rows: str | list[Any] | None = None
    """The rows to take, such as `${earlier}`, where they are not the previous step's."""
    operation: Literal["insert", "create", "upsert"] | None = None
    """`insert`, or its other name `create`, unless `match` is given. `upsert` updates the rows that
    are there already."""
    match: Many[str] = ()
    """The fields by which an upsert finds its row; the table's key by default."""
    approval: ApprovalSetting = None
    """`required`, or the conditions under which the saving waits for a person's consent."""
    if_: str | None = Field(None, alias="if")
    """A SQL condition over inputs and earlier steps, as in `:order.total > 100`."""
    then: Many["Step"] = ()
    """The steps to take where it holds."""
    else_: Many["Step"] = Field((), alias="else")
    """The steps to take where it does not."""
    steps: Many["Step"] | None = None
    """Steps to take in order, as one."""
    parallel: Many["Step"] | None = None
    """Steps to take side by side. The output holds each one's under its id."""
    wait: str | None = None
    """A length of time, such as `30m` or `3 days`."""
    wait_until: str | None = None
    """A date or a time, as a template."""
    wait_for: str | None = None
    """An `event`. The output is what was sent with it."""
    key: str | None = None
    """The value that the event's key must have, as a template."""
    task: str | None = None
    """What a person is asked to do, as a template."""
    form: dict[str, Input] = {}
    """The fields that they fill in, declared like inputs."""
    notify: str | None = None
    """A message to send, as a template."""
    users: Many[str] = ()
    """Whom it is for, as names or templates. With no `users` and no `roles`, the run's user."""
    roles: Many[str] = ()
    """The roles whose holders it is for."""
    fail: str | None = None
    """Fails with this message, which is a template."""
    each: str | list[Any] | None = None
    """Rows or a list, such as `${earlier}`. The step is taken for each, named `item`."""
    together: int = Field(1, ge=1, le=MAX_TOGETHER)
    """How many of those may be at work at once. Above 1, one that waits holds up no other."""
    retries: int = Field(0, ge=0, le=MAX_RETRIES)
    """How often it is tried again after a failure. No write is repeated."""
    retry_after: float = 1
    """The time between two tries, such as `30s`. One second by default."""
    timeout: float | None = None
    """The longest that a try may take, waits included, such as `2m` or `3 days`."""
    on_error: Many["Step"] = ()
    """The steps to take in its place once it has failed. They see `${error.message}`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {*KEYS_BY_TYPE, *"approval each fields key match roles timeout users".split()}

    @field_validator("retry_after", "timeout", mode="plain", json_schema_input_type=str | float)
    @classmethod
    def _a_length_of_time(cls, raw: Any, info: ValidationInfo) -> float:
        is_at_once = info.field_name == "retry_after" and str(raw) in ("0", "0s")
        return 0 if is_at_once else seconds_in(raw, str(info.field_name))

    @field_validator("if_", "filter", "map", mode="before")
    @classmethod
    def _constants_are_sql(cls, raw: Any) -> Any:
        if isinstance(raw, dict):
            return {name: cls._constants_are_sql(each) for name, each in raw.items()}
        return "NULL" if raw is None else str(raw).upper() if isinstance(raw, bool) else raw

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        types = [key for key in KEYS_BY_TYPE if key in self._keys]
        if not types:
            raise ValueError(f"The step '{self.id}' needs one of: {', '.join(KEYS_BY_TYPE)}.")
        if len(types) > 1:
            raise ValueError(f"The step '{self.id}' has {' and '.join(types)}. Give each a step.")
        for key in sorted(self._keys - {*KEYS_BY_TYPE[types[0]]}):
            if takers := [name for name, keys in KEYS_BY_TYPE.items() if key in keys]:
                raise ValueError(f"`{key}` goes with {' or '.join(takers)}, not with {types[0]}.")
        if "together" in self._keys and self.each is None:
            raise ValueError("`together` goes with `each`.")
        return self

    @property
    def _keys(self) -> set[str]:
        return {name.rstrip("_") for name in self.model_fields_set}

    @property
    def type(self) -> str:
        return next(key for key in KEYS_BY_TYPE if key in self._keys)

    @property
    def tries(self) -> Tries:
        return Tries(self.retries, self.retry_after, self.timeout)

    @property
    def action(self) -> str | None:
        """The action that it sets off."""
        return (
            self.call or self.ask or self.queue or (self.evaluate and f"{self.evaluate}.evaluate")
        )


def every_step(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        inner = [*step.then, *step.else_, *(step.steps or ()), *(step.parallel or ())]
        yield from every_step([*inner, *step.on_error])
