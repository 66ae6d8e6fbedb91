"""What a model's reply to a question about passages comes to."""

from dataclasses import dataclass

from deskhand.core.errors import InputError, ModelError
from deskhand.core.values import Json, from_text


@dataclass(frozen=True)
class Finding:
    text: str
    cited: list[Json]
    """Rows of the search, and never anything that a model wrote."""


def fields_in(reply: str, **types: type) -> Json:
    """A server that ignores the schema may put the JSON in a fence, or after some prose."""
    try:
        found = from_text(reply[reply.find("{") : reply.rfind("}") + 1], "The reply")
    except InputError:
        found = {}
    if not all(isinstance(found.get(name), wanted) for name, wanted in types.items()):
        raise ModelError(
            "The model's reply is not the JSON that was asked for. "
            "Use a model whose server supports JSON schemas."
        )
    return dict(found)
