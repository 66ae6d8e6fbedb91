"""The `file` type: an upload, or a record's attachment."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import CoreSchema, core_schema

from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json

FILE = "file"
ATTACHED_FILE = "AttachedFile"
"""The built-in definition whose actions let an agent read the files of a message."""
MAX_ATTACHMENT_BYTES = 50_000_000

_TEXT = {"type": "string"}
FILE_SCHEMA = {
    "type": "object",
    "format": FILE,
    "properties": {"upload": _TEXT, "table": _TEXT, "key": {}, "attachment": _TEXT},
}


class File(Mapping[str, Any]):
    """A file with its bytes in `content`.

    As a mapping it is only its `name`, its `size` and where it came from. That is what a trace
    keeps, and what another action is given, which then reads it under the caller's rights again.
    """

    def __init__(self, name: str, content: bytes, origin: Json) -> None:
        self.name, self.content = name, content
        self._shown = {**origin, "name": name, "size": len(content)}

    def __getitem__(self, key: str) -> Any:
        return self._shown[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shown)

    def __len__(self) -> int:
        return len(self._shown)

    def __repr__(self) -> str:
        return f"File({self.name!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.is_instance_schema(cls)

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> Json:
        return {"type": "string", "format": FILE}


def checked_reference(value: Any, name: str) -> Any:
    """`value`, where it has the form of an upload or of a record's attachment."""
    if isinstance(value, Mapping):
        keys = value.keys() - {"name", "size"}
        is_upload = keys == {"upload"} and isinstance(value["upload"], str)
        is_record = keys - {"attachment"} == {"table", "key"} and isinstance(value["table"], str)
        if is_upload or is_record:
            return value
    raise InputError(
        f'\'{name}\' must be a file, as {{"upload": ID}} or {{"table": NAME, "key": KEY}}, '
        f"not {shortened(value)}."
    )


def fingerprint(content: bytes) -> Json:
    return {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}


def refuse_large(name: str, size: int) -> None:
    if size > MAX_ATTACHMENT_BYTES:
        raise InputError(
            f"{name} has {size:,} bytes. An attachment may have {MAX_ATTACHMENT_BYTES:,}."
        )
