"""The desk on which one case runs. It shares the real one's definitions, and nothing that changes.

No worker attends it, so no notifier sends and no trigger fires.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from deskhand.accounts.people import principal_named
from deskhand.agents.conversations import Conversations
from deskhand.agents.routing.router import Classifiers
from deskhand.calls.dispatch import dispatch
from deskhand.calls.submitting import Submission
from deskhand.core.clock_shift import ClockShift
from deskhand.core.context import Context, Services, Visitor
from deskhand.core.errors import DeskhandError
from deskhand.core.loader import LiveWorkspace
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.data.changes import Change, Changes
from deskhand.data.commit import commit_once
from deskhand.data.scratch.databases import ScratchDatabases
from deskhand.data.table import Table
from deskhand.evals.expectations import Edit
from deskhand.evals.outside import Outside
from deskhand.evals.reading import Entry
from deskhand.evals.seed import Seed
from deskhand.llm.embedders import Embedders
from deskhand.llm.models import Models
from deskhand.runs.log import RunLog
from deskhand.runs.state import State
from deskhand.runs.unrecorded import UnrecordedRunner

_GIVEN = "(given)"
"""No action can have this name."""


class Scratch:
    def __init__(self, definitions: LiveWorkspace, services: Services, refusals: list[str]) -> None:
        self.services, self.state, self.refusals = services, services[State], refusals
        self.runner = UnrecordedRunner(
            definitions, services, _dispatch, partial(principal_named, services)
        )
        services.add(self.runner)

    def caller(self, user: str = ADMIN) -> Visitor:
        return self.runner.caller(user)

    def submission(self, user: str) -> Submission:
        return Submission(self.caller(user), self.runner)

    def make(self, edit: Edit) -> None:
        """A change to the copy, as admin."""
        result = self.runner.run(self.runner.request(_GIVEN, edit, ADMIN), None)
        if result.error:
            raise DeskhandError(result.error["message"])


class Bench:
    """What the cases of one eval share, since it is slow to make and none can change it."""

    def __init__(self, definitions: LiveWorkspace, folder: Path) -> None:
        self._definitions, self._folder = definitions, folder
        self._workspace = definitions.current().folder
        self._seed = Seed(self._workspace, folder / "seed")
        embedders = Embedders()
        self._shared = embedders, Classifiers(embedders)

    @contextmanager
    def scratch(self, models: Models, entry: Entry | None = None) -> Iterator[Scratch]:
        refusals: list[str] = []
        stubs: Sequence[Any] = entry.stubs if entry else ()
        outside = Outside(stubs, entry.shared.trust if entry else (), refusals)
        shift = ClockShift(entry.now - datetime.now(UTC) if entry and entry.now else timedelta())
        with ExitStack() as closing:
            own = Path(closing.enter_context(tempfile.TemporaryDirectory(dir=self._folder)))
            state = self._seed.planted_in(own)
            databases = ScratchDatabases(self._workspace, own, self._folder, refusals)
            kept = state, RunLog(state), Conversations(state), databases
            services = Services(*kept, *self._shared, models, outside, shift)
            closing.callback(services.close)
            scratch = Scratch(self._definitions, services, refusals)
            closing.callback(scratch.runner.close)
            yield scratch
            if not databases.has_copied:
                self._seed.learn_from(state)


async def _dispatch(
    context: Context, name: str, given: Mapping[str, Any], needs_grant: bool
) -> Json:
    if name != _GIVEN or context.path or not context.principal.is_admin:
        return await dispatch(context, name, given, needs_grant)
    edit = Edit.model_validate(given)
    source = context.workspace.get(Table, edit.table).source
    await commit_once(context, source, _GIVEN, partial(_apply, edit))
    return {}


def _apply(edit: Edit, changes: Changes) -> None:
    """An update or a delete that finds no row has nothing to do."""
    change = Change(edit.table, edit.values, holding=edit.where, expect="many")
    getattr(changes, edit.operation)(change)
