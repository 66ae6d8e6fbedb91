"""Takes every look, in the order in which the findings are shown."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deskhand.calls.checks import check_live
from deskhand.core.context import Caller
from deskhand.core.environment import Secrets, state_secrets
from deskhand.core.errors import DeskhandError
from deskhand.core.loader import in_file_order, live_problems, read_workspace
from deskhand.core.problems import Problem
from deskhand.core.workspace import Workspace
from deskhand.doctor import installation, models, sources, state
from deskhand.doctor.finding import Finding, guarded
from deskhand.doctor.visiting import visiting
from deskhand.llm.model import Model
from deskhand.runs.result import expected

WORKSPACE = "workspace"


def examine(folder: Path, *, ask_models: bool = False) -> list[Finding]:
    folder = folder.expanduser().resolve()
    workspace, problems, unread = _read(folder)
    with visiting(workspace) as admin:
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


def _secrets_of(workspace: Workspace) -> Secrets:
    try:
        return workspace.secrets()
    except DeskhandError:  # A plug-in's kind cannot be loaded.
        return Secrets([*Model.ambient_secrets(), *state_secrets()])


def _masked(finding: Finding, secrets: Secrets) -> Finding:
    subject, message = secrets.mask(finding.subject), secrets.mask_message(finding.message)
    return replace(finding, subject=subject, message=message)
