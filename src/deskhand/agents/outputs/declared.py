"""How an agent declares an output, and how a value is checked against that."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field

from deskhand.core.conversion import convert
from deskhand.core.errors import InputError
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.share import SHARED
from deskhand.core.types import Input
from deskhand.core.values import plain

CHART = ":plotly:"
DEFINITIONS = ("$defs", "definitions")
_LONGEST_FAULT = 300


class Output(Input):
    """A named result of an agent. It is declared like an input, or by a JSON Schema."""

    schema_: dict[str, Any] | None = Field(None, alias="schema")
    """A JSON Schema, in place of `type`."""
    artifact: bool = False
    """Whether it is stored apart from the conversation. The answer then holds its id."""

    def checked(self, value: Any, name: str) -> Any:
        if self.schema_ is None or (value is None and not self.required):
            return plain(convert(self, value, name))
        from jsonschema.exceptions import best_match

        if fault := best_match(_validator(self.schema_).iter_errors(plain(value))):
            place = fault.json_path.replace("$", name, 1)
            raise InputError(f"'{place}' breaks its schema: {fault.message[:_LONGEST_FAULT]}.")
        return plain(value)

    def check(self, name: str, report: Report) -> None:
        if name.startswith(":") and name != CHART:
            report.error(f"The one special output is '{CHART}'.")
        if name == CHART and self.model_fields_set - {"description", "artifact"}:
            report.error(f"The runtime builds '{CHART}', so it takes only a `description`.")
        if self.lookup or self.default_from or self.base_type == FILE:
            report.error("An output cannot be a file, or have `lookup` or `default_from`.")
        if self.from_ and not self.from_.startswith(SHARED):
            report.at("from").error("An output's `from` takes shared.NAME.")
        if self.schema_ is not None:
            if "type" in self.model_fields_set:
                report.at("schema").error("Give `type` or `schema`, and not both.")
            for fault in _faults_of(self.schema_):
                report.at("schema").error(fault)


def check_outputs(outputs: Mapping[str, Output], report: Report) -> None:
    """Their definitions go into one schema for the model."""
    defined: dict[str, Any] = {}
    for name, output in outputs.items():
        output.check(name, report.at(name))
        for place, own in _definitions(output.schema_ or {}).items():
            if defined.setdefault(place, own) != own:
                report.at(name, "schema").error(f"Another output has a different '{place}'.")


def _definitions(schema: dict[str, Any]) -> dict[str, Any]:
    holders = {key: schema[key] for key in DEFINITIONS if isinstance(schema.get(key), dict)}
    return {f"#/{key}/{name}": own for key, each in holders.items() for name, own in each.items()}


def _validator(schema: dict[str, Any]) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for
    from referencing import Registry

    kind = validator_for(schema, default=Draft202012Validator)
    # With a registry of its own it fetches no address that a schema names.
    return kind(plain(schema), registry=Registry(), format_checker=kind.FORMAT_CHECKER)


def _faults_of(schema: dict[str, Any]) -> Iterator[str]:
    from jsonschema.exceptions import SchemaError

    if not isinstance(schema.get("$schema", ""), str):
        yield "`$schema` must be text."
        return
    try:
        _validator(schema).check_schema(plain(schema))
    except SchemaError as error:
        yield f"This is not a JSON Schema. At {error.json_path}: {error.message[:_LONGEST_FAULT]}."
    for reference in set(_references(schema)) - _definitions(schema).keys():
        yield f"The schema refers to '{reference}', which is not among its own `$defs`."


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get("$ref"), str):
        yield node["$ref"]
    if isinstance(node, dict | list):
        for part in node.values() if isinstance(node, dict) else node:
            yield from _references(part)
