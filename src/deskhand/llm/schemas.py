"""Pieces of the JSON Schemas under which a model replies."""

from deskhand.core.values import Json


def object_of(properties: Json) -> Json:
    """With all of these properties, and no other."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}
