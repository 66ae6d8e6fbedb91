"""The names that templates and SQL bindings see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Final

from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.principal import Principal
from deskhand.core.types import Input, Inputs

USER_PREFIX = "user_"
CLOCK_NAMES = ("now", "today")

ABSENT: Final = object()
"""The value of an input that the caller left out, or of an attribute that the user lacks."""


@dataclass(frozen=True)
class Scope:
    values: Mapping[str, Any] = field(default_factory=dict)
    declared: Inputs = field(default_factory=dict)

    @classmethod
    def of(cls, principal: Principal, now: datetime) -> "Scope":
        """What every template sees: the user and the clock."""
        user = {**principal.attributes, "name": principal.name}
        values = {USER_PREFIX + name: value for name, value in user.items() if value is not None}
        return cls(values | {"now": now, "today": now.date()})

    def plus(self, values: Mapping[str, Any], declared: Inputs | None = None) -> "Scope":
        kept = {name: each for name, each in self.declared.items() if name not in values}
        return Scope({**self.values, **values}, {**kept, **(declared or {})})

    def get(self, path: str) -> Any:
        """The value at a dotted path. A name that nothing declares is an error, not absent."""
        if path.startswith("env:"):
            raise DefinitionError("${env:NAME} is read only in connection settings, such as `url`.")
        root, *rest = path.split(".")
        if root not in self.values and root not in self.declared and not is_attribute(root):
            known = [*self.declared, *self.values]
            raise DefinitionError(f"Nothing is named '{root}' here.{suggestion(root, known)}")
        value, declared = self.values.get(root, ABSENT), self.declared.get(root)
        for name in rest:
            value = _field(value, name, declared, path)
            declared = _declared_field(declared, name)
        return value

    def declaration(self, path: str) -> Input | None:
        root, *rest = path.split(".")
        declared = self.declared.get(root)
        for name in rest:
            declared = _declared_field(declared, name)
        return declared

    def lacks_attribute(self, path: str) -> bool:
        return is_attribute(path) and self.get(path) is ABSENT


def is_attribute(path: str) -> bool:
    return path.startswith(USER_PREFIX)


def _declared_field(declared: Input | None, name: str) -> Input | None:
    fields = (declared.fields or {}) if declared else {}
    alike = (each for key, each in fields.items() if key.casefold() == name.casefold())
    return fields.get(name) or next(alike, None)


def _field(value: Any, name: str, declared: Input | None, path: str) -> Any:
    if isinstance(value, list):
        return [_field(entry, name, declared, path) for entry in value]
    fields = value if isinstance(value, Mapping) else {}
    for key in (name, *(key for key in fields if key.casefold() == name.casefold())):
        if key in fields:
            return fields[key]
    if declared and declared.fields and _declared_field(declared, name) is None:
        fields = declared.fields
    elif value is None or value is ABSENT:
        return value
    elif is_attribute(path) or (declared and isinstance(value, Mapping)):
        return ABSENT
    raise DefinitionError(f"In '{path}' there is no field '{name}'.{suggestion(name, fields)}")
