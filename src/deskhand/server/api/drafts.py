"""Routes for editors: what is defined, each kind's schema, and checks of unsaved text."""

import inspect

from pydantic import Field

from deskhand.app import Deskhand
from deskhand.calls.draft_checks import check_draft
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.kinds import kinds
from deskhand.core.outline import form_schema, outline
from deskhand.data.table import Table
from deskhand.server.api import draft_shapes
from deskhand.server.api.definitions import Edit, Files
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("drafts")


class DraftToCheck(Edit):
    file: str
    lines: list[int] | None = Field(None, min_length=2, max_length=2)
    """A first and a last line. Only definitions that begin there get the checks of a database."""


@router.get("/outline", response_model=draft_shapes.Outline)
def get_outline(files: Files, asker: Asker) -> Reply:
    """Every definition, with a mistake or not, and every kind. Needs `edit_definitions`."""
    workspace, _ = files.read_unsaved({})
    described = [
        {"name": name, "namespace": kind.namespace, "description": inspect.getdoc(kind) or ""}
        for name, kind in kinds().items()
    ]
    return Reply(
        {
            "definitions": asker.workspace.secrets().mask(outline(workspace)),
            "kinds": described,
            "files": files.names(),
            "actions": list(workspace.actions),
        }
    )


@router.get("/outline/fields", response_model=draft_shapes.OutlineFields)
def list_fields(table: str, _: Files, asker: Asker) -> Reply:
    """The names of all fields of a table, whatever your own roles hide."""
    declared = asker.workspace.get(Table, table)
    return Reply({"fields": list(declared.shape(declared.database(asker)).columns)})


@router.get("/kinds/{kind}", response_model=draft_shapes.KindSchema)
def get_kind(kind: str, _: Files) -> Reply:
    """The JSON Schema of one kind of definition."""
    if kind not in kinds():
        cause = f"There is no kind {shortened(kind)}.{suggestion(kind, kinds())}"
        raise InputError(cause, code="not_found")
    return Reply({"json_schema": form_schema(kinds()[kind])})


@router.get("/problems", response_model=draft_shapes.FoundProblems)
def list_problems(_: Files, asker: Asker) -> Reply:
    """What `deskhand check` says: mistakes and advice, also against the live schemas."""
    mask = asker.workspace.secrets().mask_message
    found = Deskhand.check(asker.workspace.folder)
    return Reply({"problems": [each.to_json() | {"message": mask(each.message)} for each in found]})


@router.post("/drafts/check", response_model=draft_shapes.DraftProblems)
def check_a_draft(body: DraftToCheck, _: Files, asker: Asker) -> Reply:
    """What `check` would say if a file had this text. Nothing is saved."""
    lines = range(body.lines[0], body.lines[1] + 1) if body.lines else None
    return Reply({"problems": check_draft(asker, body.file, body.text, lines)})
