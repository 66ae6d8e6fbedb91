"""What an action is given when it runs."""

import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from deskhand.core.origin import Origin
from deskhand.core.pause import Waiting
from deskhand.core.principal import Principal
from deskhand.core.tries import ONCE, Tries
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace

if TYPE_CHECKING:
    from sqlalchemy import Connection

S = TypeVar("S")

COMMIT = "commit"
"""The kind of the step that commits a write. Its output holds the `receipts`."""
REHEARSAL = "rehearsal"
"""The kind of the step that works out what an approval is to show. It changes nothing."""
MODEL = "model"
"""The kind of the step that asks a model. Its output holds `input_tokens` and `output_tokens`."""
LOOKUP = "lookup"
"""The kind of the step that turns a name into a record's `key` and `label`."""
PAUSE = "pause"
"""The kind of the step that asks a person. Its output is their answer."""
NOTE = "note"
"""The kind of a step that only keeps a replay on course. A trace shows its steps in its place."""
STAGE = "step"
"""The kind of a step that a workflow or a diagram names."""
QUEUE = "queue"
"""The kind of the step that leaves another run for a worker."""
SEND = "send"
"""The kind of a step that sends something out, such as a notification."""
EFFECTS = (COMMIT, QUEUE, SEND)
"""No retry does a step of these kinds again, once it is done."""


class Services:
    """The long-lived objects of one open workspace, found by their class.

    A class that was not handed in is made at its first use, by its `for_services(services)`. So a
    kind can keep a cache or a store without the assembly knowing of it.
    """

    def __init__(self, *services: object) -> None:
        self._services = list(services)
        self._lent: list[object] = []
        self._lock = threading.RLock()

    def __getitem__(self, wanted: type[S]) -> S:
        with self._lock:
            for service in (*self._services, *self._lent):
                if isinstance(service, wanted):
                    return service
            made: S = cast(Any, wanted).for_services(self)
            self._services.append(made)
            return made

    def add(self, service: object) -> None:
        """For one that needs the others. Whoever adds it closes it."""
        self._lent.append(service)

    def close(self) -> None:
        """Close each that can be, the newest first."""
        for service in reversed(self._services):
            if close := getattr(service, "close", None):
                close()


@dataclass(frozen=True)
class Event:
    """Progress of a run: `started` and `finished` for a step, `text` as a model writes, or
    `progress` of long work, with `what`, `done`, `total` and perhaps a `unit`."""

    type: str
    path: str
    data: Json


class Caller(Protocol):
    """Who asks, when, and against which definitions. Enough to read, but not to write."""

    @property
    def workspace(self) -> Workspace: ...

    @property
    def principal(self) -> Principal: ...

    @property
    def now(self) -> datetime: ...

    @property
    def services(self) -> Services: ...


@dataclass(frozen=True)
class Visitor:
    """A caller outside any run."""

    workspace: Workspace
    principal: Principal
    now: datetime
    services: Services


class Context(Caller, Protocol):
    """One step of a run. Its `principal` is read afresh; `now` is the same on a replay."""

    @property
    def run_id(self) -> str: ...

    @property
    def path(self) -> str:
        """The step's id, which is the same each time that the run is replayed."""

    @property
    def resumed(self) -> bool:
        """Whether a process that has died since had begun this step."""

    @property
    def conversation(self) -> str | None: ...

    @property
    def origin(self) -> Origin: ...

    @property
    def texts(self) -> Mapping[str, str]:
        """The texts that the caller supplied for this run, by the name of their definition."""

    async def call(self, action: str, given: Mapping[str, Any]) -> Json:
        """Call another action, as the same user."""

    async def use(self, action: str, given: Mapping[str, Any]) -> Json:
        """Like `call`, for a part of this action that needs no grant of its own. Its tables do."""

    async def step(
        self, kind: str, name: str, given: Any, work: Callable[["Context"], Awaitable[Json]]
    ) -> Json:
        """Do `work` as the next step in the journal, or return what it gave before."""

    async def stage(
        self,
        name: str,
        work: Callable[["Context"], Awaitable[Json]],
        tries: Tries = ONCE,
        *,
        apart: bool = False,
    ) -> Json:
        """Like `step`, for a part of a process that may last. Inside it, `now` is its own start,
        and with `apart` there is no conversation.

        A retry takes up every stage that failed inside a stage that failed. So a failure which
        the process has dealt with must be returned as a value, and not raised.
        """

    async def pause(self, waiting: Waiting) -> Json:
        """Stop the run until the answer comes. It is then replayed, and this returns the answer."""

    async def withdraw(self, path: str) -> None:
        """Give up a step that waits, for good. A replay meets it as the error `withdrawn`."""

    async def receipts(self) -> list[Json]:
        """What has been committed beneath this step."""

    def require_the_claim(self, within: "Connection | None" = None) -> None:
        """Raise if another process has taken the run over, before what cannot be undone. `within`
        a transaction of the state, none can take it until that ends."""

    def emit(self, event_type: str, data: Json) -> None:
        """Tell whoever is watching. Nothing is stored."""
