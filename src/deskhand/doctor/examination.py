"""Takes every look, in the order in which the findings are shown."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from deskhand.calls.checks import check_live
from deskhand.core.context import Caller, Services, Visitor
from deskhand.core.environment import Secrets, state_secrets
from deskhand.core.errors import DeskhandError
from deskhand.core.loader import in_file_order, live_problems, read_workspace
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.problems import Problem
from deskhand.core.workspace import Workspace
from deskhand.data.database import Databases
from deskhand.data.source import Source
from deskhand.doctor import installation, models, sources, state
from deskhand.doctor.finding import Finding, guarded
from deskhand.llm.model import Model
from deskhand.runs.result import expected

WORKSPACE = "workspace"


def examine(folder: Path, *, ask_models: bool = False) -> list[Finding]:
    folder = folder.expanduser().resolve()
    workspace, problems, unread = _read(folder)
    with _visiting(workspace) as admin:
        others = [
            *sources.findings(admin),
            *guarded(models.AREA, "models", models.findings(workspace, ask=ask_models)),
            *guarded(state.AREA, "database", state.findings(workspace)),
            *guarded(installation.AREA, "deskhand", installation.findings(workspace)),
        ]
        secrets = _secrets_of(workspace)
        others = [_masked(each, secrets) for each in others]
        checked = unread or guarded(WORKSPACE, folder.name, _checked(admin, problems, others))
        return [*(_masked(each, secrets) for each in checked), *others]


def _read(folder: Path) -> tuple[Workspace, list[Problem], list[Finding]]:
    try:
        return *read_workspace(folder), []
    except Exception as error:
        unread = Finding(WORKSPACE, "problem", folder.name, expected(error).message)
        return Workspace(folder, []), [], [unread]


def _checked(admin: Caller, problems: list[Problem], others: list[Finding]) -> Iterator[Finding]:
    """What `check` finds, but for what another finding tells."""
    told = [each.message for each in others if each.level == "problem"]
    found = in_file_order([*problems, *live_problems(admin, check_live)])
    for problem in found:
        if not any(problem.message in message for message in told):
            place = f"{problem.file}:{problem.line}"
            yield Finding(
                WORKSPACE, "warning" if problem.advice else "problem", place, problem.message
            )
    if all(problem.advice for problem in found):
        yield Finding(WORKSPACE, "ok", admin.workspace.folder.name, "The definitions are valid.")


@contextmanager
def _visiting(workspace: Workspace) -> Iterator[Caller]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Services(_Untouched(workspace.folder, Path(scratch)))) as services,
    ):
        yield Visitor(workspace, Principal(ADMIN), datetime.now(UTC), services)


class _Untouched(Databases):
    """To read a dataset is to copy it, so the copies go elsewhere than the state's folder."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        super().__init__(folder)
        self._copies = sa.URL.create("sqlite", database=str(scratch / "datasets.db"))

    def stand_in(self, source: Source) -> Source:
        url = self._copies.render_as_string()
        return source.model_copy(update={"url": url}) if source.holds_files else source


def _secrets_of(workspace: Workspace) -> Secrets:
    try:
        return workspace.secrets()
    except DeskhandError:  # A plug-in's kind cannot be loaded.
        return Secrets([*Model.ambient_secrets(), *state_secrets()])


def _masked(finding: Finding, secrets: Secrets) -> Finding:
    subject, message = secrets.mask(finding.subject), secrets.mask_message(finding.message)
    return replace(finding, subject=subject, message=message)
