"""The base of every model that is filled from YAML."""

from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetJsonSchemaHandler, model_validator
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

T = TypeVar("T")


class Settings(BaseModel):
    """Immutable, and strict about keys. A field's docstring is its line in the reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_keys_are_unset(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        for key in sorted(cls.limiting_keys() & {*raw}):
            if raw[key] in (None, ""):
                raise ValueError(f"'{key}' is empty. Give it a value, or take the key out.")
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in raw.items() if value is not None or key not in known}

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        """Keys that limit something: left empty by mistake, they must not lift the limit."""
        return set()

    @classmethod
    def limiting_keys(cls) -> set[str]:
        """The keys that need a value, with those of its bases."""
        bases = [base for base in cls.__mro__ if issubclass(base, Settings)]
        return {key for base in bases for key in base.keys_that_need_a_value()}


class WithShortForm(Settings):
    """Settings of which one key's value may be written alone."""

    key_alone: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _from_the_short_form(cls, raw: Any) -> Any:
        return raw if isinstance(raw, dict) else {cls.key_alone: raw}

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {"anyOf": [{"type": "string"}, handler(schema)]}


class _AlsoAlone:
    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        listed = handler(schema)
        return {"anyOf": [listed, listed["items"]]}


def as_list(raw: Any) -> Any:
    return raw if isinstance(raw, list | tuple) else [raw]


# A list in which a single entry may be written without brackets.
Many = Annotated[tuple[T, ...], BeforeValidator(as_list), _AlsoAlone()]
