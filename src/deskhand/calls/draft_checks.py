"""What `deskhand check` would say of a file, before it is saved."""

from dataclasses import replace

from deskhand.calls.checks import check_live
from deskhand.core.context import Services, Visitor
from deskhand.core.editing import DefinitionFiles, refuse_secrets
from deskhand.core.errors import Refused
from deskhand.core.loader import in_file_order, live_problems
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.problems import Problem
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.database import Databases


def check_draft(builder: Visitor, file: str, text: str, lines: range | None = None) -> list[Json]:
    """The file's problems, and the mistakes that it would cause in others. With `lines`, only
    the definitions that begin in those are checked against the live schemas."""
    files = DefinitionFiles(builder.workspace)
    workspace, problems = files.read_unsaved({file: text})
    refusals = [*files.added(problems), *_written_secrets(workspace, file, text)]
    own = [each for each in problems if each.file == file]
    live = (
        [] if _reaches_somewhere_new(workspace, builder) else _live(builder, workspace, file, lines)
    )
    mask = workspace.secrets().mask_message
    return [
        each.to_json()
        | {"message": mask(each.message), "path": each.path, "stops_saving": each in refusals}
        for each in in_file_order([*own, *refusals, *live])
    ]


def _written_secrets(workspace: Workspace, file: str, text: str) -> list[Problem]:
    try:
        refuse_secrets(workspace, file, text)
    except Refused as error:
        masked = workspace.secrets().mask_message(text).split("\n")
        pairs = enumerate(zip(text.split("\n"), masked, strict=False), 1)
        return [Problem(file, next((n for n, (a, b) in pairs if a != b), 1), error.message)]
    return []


def _reaches_somewhere_new(workspace: Workspace, builder: Visitor) -> bool:
    saved = [each for each in builder.workspace if each.reaches_out]
    return any(each.reaches_out and each not in saved for each in workspace)


def _live(builder: Visitor, workspace: Workspace, file: str, lines: range | None) -> list[Problem]:
    chosen = [
        (definition, origin)
        for definition, origin in workspace.written()
        if origin.file == file and (lines is None or origin.lines.get((), 1) in lines)
    ]
    # Connections of its own, so that nothing of a draft stays with those that serve.
    services = Services(Databases(workspace.folder))
    try:
        admin = replace(builder, workspace=workspace, principal=Principal(ADMIN), services=services)
        return live_problems(admin, check_live, chosen)
    finally:
        services.close()
