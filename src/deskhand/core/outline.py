"""What editors show: each kind's form, and what a folder defines, with a mistake or not."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from deskhand.core.claimed_files import claimant, definition_files
from deskhand.core.definition import Definition
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document
from deskhand.core.settings import Settings
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.core.yaml_files import read_documents
from deskhand.core.yaml_values import Unreadable


class _ForForms(GenerateJsonSchema):
    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        """A form takes out a key that is emptied, unless that would lift a limit."""
        described, model = super().model_schema(schema), schema["cls"]
        limits = model.limiting_keys() if issubclass(model, Settings) else set()
        for key in limits & described.get("properties", {}).keys():
            described["properties"][key]["x-needs-a-value"] = True
        return described


def form_schema(kind: type[Definition]) -> Json:
    return kind.model_json_schema(schema_generator=_ForForms)


def outline(workspace: Workspace) -> list[Json]:
    """Built-in definitions come last, and have no `file`."""
    alone = [origin for _, origin in workspace.written() if claimant(origin.file)]
    written = [_entry(each) for each in (*_documents(workspace.folder), *alone) if _is_named(each)]
    taken = {(each["kind"], each["name"]) for each in written}
    built_in = [
        {"kind": each.kind, "name": each.name, "description": each.description, "file": None}
        for kind in kinds().values()
        for each in kind.built_in()
        if (each.kind, each.name) not in taken
    ]
    return written + built_in


def _documents(folder: Path) -> Iterator[Document]:
    for path in definition_files(folder):
        if not claimant(file := path.relative_to(folder).as_posix()):
            with suppress(Unreadable):
                yield from (document for document, _ in read_documents(path, file, []))


def _is_named(document: Document) -> bool:
    data = document.data if isinstance(document.data, dict) else {}
    return str(data.get("kind")) in kinds() and isinstance(data.get("name"), str | int)


def _entry(document: Document) -> Json:
    data = document.data
    description = data.get("description")
    return {
        "kind": data["kind"],
        "name": str(data["name"]),
        "description": description if isinstance(description, str) else "",
        "file": document.file,
    }
