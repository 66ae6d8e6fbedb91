"""What the routes for forms take and send."""

from typing import Any, Literal

from pydantic import Field

from deskhand.core.values import Json
from deskhand.server.api.shapes import Shape
from deskhand.server.bodies import Body


class ListedForm(Shape):
    name: str
    title: str | None
    description: str
    purpose: Literal["designed", "drafts", "chats", "changes", "reads", "operates"]
    """`designed` is of the kind `form`. `drafts` is an agent with artifacts, `chats` any other.
    `operates` is a further action of a definition, such as `NAME.train`."""
    has_buttons: bool


class FormSection(Shape):
    title: str
    description: str
    across: bool
    input: Json
    """The JSON Schema of its fields."""


class FormButton(Shape):
    name: str
    label: str | None
    action: str
    reads: list[str]
    fills: list[str]
    section: int
    """The position of the section beneath which it stands."""


class FormLayout(ListedForm):
    action: str | None
    writes: bool
    submit: str | None
    sections: list[FormSection]
    buttons: list[FormButton]


class FormValues(Body):
    values: Json = Field(default_factory=dict)
    """By field."""


class FormFilling(Shape):
    values: Json
    """By field. One for which the result has nothing is left out."""


class LookupMatch(Shape):
    key: Any
    label: str
