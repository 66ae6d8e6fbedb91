"""The kind registry. Built-in kinds and other people's come through the same entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from pydantic.json_schema import models_json_schema

from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.values import Json

ENTRY_POINTS = "deskhand.kinds"


@cache
def kinds() -> Mapping[str, type[Definition]]:
    found = {}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            found[entry.name] = entry.load()
        except ImportError as error:
            raise DefinitionError(
                f"The kind '{entry.name}' cannot be loaded from {entry.value}: {error}. "
                "Reinstall or remove the package that adds it."
            ) from error
    return found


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
