"""The `trigger` kind."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, tzinfo
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.durations import seconds_in
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many, Settings
from deskhand.core.workspace import Workspace
from deskhand.core.zones import checked_zone
from deskhand.data.clock import local_now
from deskhand.flows.triggers import checks, cron
from deskhand.flows.triggers.folder import Folder
from deskhand.runs.request_keys import digest

RUNS_AN_HOUR = 1_000

_SORTS = ("schedule", "file", "table", "webhook")
_ONLY_FOR = {
    "missed": ("schedule",),
    "settle": ("file",),
    "move": ("file",),
    "when": ("table",),
    "existing": ("table",),
    "every": ("file", "table"),
    "runs_an_hour": ("file", "table", "webhook"),
}
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0", ""), False)


class Webhook(Settings):
    """How deliveries are signed. The secret alone may stand in its place."""

    secret: Many[str] = Field(min_length=1)
    """`${env:NAME}`. With several, any one will do, as while a secret is being changed."""


def _as_webhook(raw: Any) -> Any:
    return raw if isinstance(raw, dict) else {"secret": str(raw) if raw is True else raw}


def _as_seconds(raw: Any, info: ValidationInfo) -> float:
    return seconds_in(raw, str(info.field_name))


Seconds = Annotated[float, BeforeValidator(_as_seconds, json_schema_input_type=str | float)]
WebhookSetting = Annotated[
    Webhook | None, BeforeValidator(_as_webhook, json_schema_input_type=Webhook | str | None)
]


class Trigger(Definition):
    """Starts an action by itself: on a schedule, for a file that arrives, for a row that comes to
    meet a condition, or for a signed webhook."""

    namespace = "trigger"
    read_afresh = True
    name_pattern = ActionDefinition.name_pattern

    run: str
    """The action to start. It may be a workflow or an agent."""
    with_: dict[str, Any] = Field({}, alias="with")
    """Its input. Templates see `date` and `tick`, `file`, `row` or `body`. Without it, inputs are
    filled by name, and an agent is given the `description` and that data."""
    as_: str = Field(alias="as")
    """The user whose rights it has, for the run and for reading the table."""
    enabled: bool | str = True
    """False switches it off. May use `${env:NAME}`."""
    schedule: str | None = None
    """A cron expression, such as `30 6 * * MON-FRI`. The day `L` is a month's last."""
    timezone: str | None = None
    """Of the schedule, `now` and `today`. By default, that of the first source that names one."""
    missed: Literal["latest", "each"] = "latest"
    """Which of the ticks that passed while no worker ran get a run."""
    file: str | None = None
    """A folder, perhaps with a pattern for its files, such as `inbox/*.pdf`."""
    settle: Seconds = 5
    """How long a file must stay unchanged to count as complete."""
    move: bool = True
    """Whether a file goes to the subfolder `done` or `failed` when its run has ended."""
    table: str | None = None
    """The table whose rows are watched."""
    when: str | None = None
    """A SQL condition on a row. Without one, each new row fires."""
    existing: Literal["skip", "run"] = "skip"
    """What becomes of the rows that meet the condition when the trigger is new."""
    every: Seconds = 2
    """How often the folder or the table is looked at."""
    webhook: WebhookSetting = None
    """The secret that signs what is posted to `/hooks/NAME`, as `${env:NAME}`."""
    runs_an_hour: int = Field(RUNS_AN_HOUR, gt=0)
    """With more firings than this in an hour, it is stopped until someone resumes it."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"enabled", "when", *_SORTS}

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        return cron.checked(schedule)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        return checked_zone(name)

    @field_validator("file")
    @classmethod
    def _is_a_path(cls, file: str) -> str:
        if not file.isprintable():
            raise ValueError("A folder's name cannot hold a control character.")
        return file

    @field_validator("enabled")
    @classmethod
    def _is_a_truth(cls, enabled: bool | str) -> bool | str:
        if "${env:" not in str(enabled) and str(enabled).lower() not in _TRUTHS:
            raise ValueError("`enabled` takes true, false or ${env:NAME}.")
        return enabled

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        if len(sorts := [each for each in _SORTS if getattr(self, each)]) != 1:
            found = f", and this has {' and '.join(sorts)}" if sorts else ""
            raise ValueError(f"A trigger needs one of schedule, file, table and webhook{found}.")
        for key, fitting in _ONLY_FOR.items():
            if key in self.model_fields_set and self.sort not in fitting:
                raise ValueError(f"`{key}` goes with {' or '.join(fitting)}, not with {self.sort}.")
        return self

    @property
    def sort(self) -> str:
        return next(each for each in _SORTS if getattr(self, each))

    @property
    def condition(self) -> str:
        return self.when or "TRUE"

    @property
    def is_on(self) -> bool:
        """Off where `enabled` cannot be read. `check` and `triggers` say why."""
        with suppress(DefinitionError):
            return self.read_enabled()
        return False

    def read_enabled(self) -> bool:
        if (truth := _TRUTHS.get(environment.resolve(str(self.enabled)).strip().lower())) is None:
            raise DefinitionError(f"{self.enabled} must be true or false.")
        return truth

    def zone(self, caller: Caller) -> tzinfo:
        return ZoneInfo(self.timezone) if self.timezone else local_now(caller).tzinfo or UTC

    def folder(self, workspace: Workspace) -> Folder:
        return Folder.named(str(self.file), workspace.folder)

    def webhook_secrets(self) -> list[str]:
        written = self.webhook.secret if self.webhook else ()
        secrets = [secret for each in written if (secret := environment.resolve(each).strip())]
        if not secrets:
            raise DefinitionError(f"{self.name} has no secret.", code="missing_environment")
        return secrets

    def watch_id(self, caller: Caller) -> str:
        """An edit that changes it makes the trigger a new one, with no past."""
        watched = {
            "schedule": [self.schedule, str(self.zone(caller))],
            "file": self.file and self.folder(caller.workspace).shown,
            "table": [self.table, self.condition.split(), self.as_],
        }
        return digest([self.name, self.sort, watched.get(self.sort)])[:16]

    def secrets(self) -> Iterable[str]:
        for written in self.webhook.secret if self.webhook else ():
            yield from environment.values_in(written)

    def check(self, workspace: Workspace, report: Report) -> None:
        checks.check(self, workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        checks.check_live(self, caller, report)

    @classmethod
    def attend_all(cls, admin: Caller, *, thorough: bool) -> None:
        from deskhand.flows.triggers.lookouts import Lookouts

        admin.services[Lookouts].attend(admin, thorough=thorough)
