"""One chosen operation of a spec, as the workspace declares it."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, field_validator

from deskhand.connectors.http.paging import Paging
from deskhand.connectors.http.reading import Reading
from deskhand.core.action import Example
from deskhand.core.approval import ApprovalSetting
from deskhand.core.settings import Many
from deskhand.core.types import Input

_NAME = re.compile(r"[\w.-]{1,128}")


class Operation(Reading):
    """An operation of an OpenAPI spec. A name alone is short for `{name: NAME}`."""

    name: str
    """Its name here, which is its `operationId` unless `operation` is given."""
    operation: str | None = None
    """Its `operationId`, or its method and path, such as `GET /parcels/{id}`."""
    description: str | None = None
    """What people and models are told of it, in place of the spec's summary."""
    inputs: dict[str, Input] = {}
    """Changes to the inputs that the spec gives it, such as a `default`, a `lookup` or `from`."""
    read_only: bool | None = None
    """Whether it changes nothing, and so may be repeated. By default, true for GET and HEAD."""
    paging: Paging | None = None
    """How to get the pages after the first. Its parameter is then no input."""
    approval: ApprovalSetting = None
    """Its own rule, in place of the definition's."""
    examples: Many[Example] = ()
    """Requests with their inputs. Two or three make a small model far more reliable."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"approval"}

    @field_validator("name")
    @classmethod
    def _can_name_an_action(cls, name: str) -> str:
        if not _NAME.fullmatch(name):
            raise ValueError(
                f"'{name}' cannot name an action. Write {{name: NAME, operation: \"{name}\"}}."
            )
        return name


def _from_a_name(raw: Any) -> Any:
    return raw if isinstance(raw, dict | Operation) else {"name": raw}


OperationSetting = Annotated[
    Operation, BeforeValidator(_from_a_name, json_schema_input_type=str | Operation)
]
