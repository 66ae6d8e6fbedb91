"""The kind registry. Built-in kinds and other people's come through the same entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from pydantic.json_schema import models_json_schema

from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.values import Json

ENTRY_POINTS = "deskhand.kinds"


@cache
def kinds() -> Mapping[str, type[Definition]]:
    found: dict[str, type[Definition]] = {}
    for entry in entry_points(group=ENTRY_POINTS):
        kind = _loaded(entry)
        if found.setdefault(entry.name, kind) is not kind:
            raise _unusable(entry, f"{found[entry.name].__module__} has a kind of that name too")
    return found


def _loaded(entry: EntryPoint) -> type[Definition]:
    try:
        kind = entry.load()
    except Exception as error:
        raise _unusable(entry, f"{type(error).__name__}: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Definition) and hasattr(kind, "namespace")):
        raise _unusable(entry, "it is not a subclass of Definition with a `namespace`")
    return kind


def _unusable(entry: EntryPoint, cause: str) -> DefinitionError:
    return DefinitionError(
        f"The kind '{entry.name}' cannot be loaded from {entry.value}: {cause}. "
        "Reinstall or remove the package that adds it."
    )


def editor_schema() -> Json:
    """The JSON Schema of one YAML document, of any kind."""
    references, shared = models_json_schema([(model, "validation") for model in kinds().values()])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Deskhand definition",
        "type": "object",
        "required": ["kind", "name"],
        "properties": {"kind": {"enum": list(kinds())}},
        "allOf": [
            {
                "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
                "then": references[model, "validation"],
            }
            for name, model in kinds().items()
        ],
        **shared,
    }
