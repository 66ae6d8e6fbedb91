"""A spec's schemas, as inputs and outputs."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from deskhand.connectors.http.request import is_json
from deskhand.connectors.mcp.schemas import inputs_in
from deskhand.connectors.openapi.spec import Entry, Spec, listing, mapping
from deskhand.core.errors import DefinitionError
from deskhand.core.types import ANY, OBJECT, Input, Inputs
from deskhand.core.values import Json

_ONLY_FIELDS = re.compile(r"\w+(\.\w+)*")


def fields_to_send(spec: Spec, schema: Json) -> dict[str, Input]:
    """Empty unless it is an object with properties."""
    return inputs_in(_for_requests(spec) | _to_send(spec, schema))


def value_to_send(spec: Spec, schema: Json, *, is_required: bool) -> Input:
    return _as_one(_for_requests(spec), _to_send(spec, schema), is_required=is_required)


def outputs_of(spec: Spec, entry: Entry, select: str | None) -> Inputs:
    """Empty where the spec does not tell, or `select` does more than name a field."""
    found: Input | None = None
    if select is None or _ONLY_FIELDS.fullmatch(select):
        with suppress(DefinitionError):
            found = _reply_of(spec, entry)
    for name in select.split(".") if select else ():
        found = (found.fields or {}).get(name) if found and not found.is_list else None
    if found is None:
        return {}
    if not found.is_list:
        return {"value": found}
    rows = Input(type=f"{OBJECT}[]", fields={"value": found.entry})
    is_of_objects = found.entry.type in (OBJECT, ANY)
    return {"rows": found if is_of_objects else rows, "truncated": Input(type="boolean")}


def _reply_of(spec: Spec, entry: Entry) -> Input | None:
    replies = mapping(entry.own.get("responses"))
    success = next((replies[status] for status in sorted(replies) if status[:1] == "2"), None)
    content = mapping(spec.resolved(success).get("content"))
    schema = next((mapping(content[each]).get("schema") for each in content if is_json(each)), None)
    found = _as_one(_referable(spec.root), schema, is_required=False)
    return None if found.type == ANY else found


def _as_one(root: Json, schema: Any, *, is_required: bool) -> Input:
    holder = {"type": OBJECT, "properties": {"it": schema}, "required": ["it"] * is_required}
    return inputs_in(root | holder)["it"]


def _to_send(spec: Spec, schema: Json) -> Json:
    """Without the properties that only the service sets."""
    if any(each.get("format") == "binary" for each in spec.schemas_within(schema)):
        raise DefinitionError("it sends a file")
    return dict(_without_read_only(spec, schema))


@lru_cache(maxsize=16)
def _for_requests(spec: Spec) -> Json:
    return dict(_without_read_only(spec, _referable(spec.root)))


def _referable(root: Json) -> Json:
    return {key: root[key] for key in ("components", "paths", "definitions") if key in root}


def _without_read_only(spec: Spec, node: Any) -> Any:
    if isinstance(node, list):
        return [_without_read_only(spec, each) for each in node]
    if not isinstance(node, dict):
        return node
    copy = {key: _without_read_only(spec, each) for key, each in node.items()}
    if unsent := _read_only_in(spec, node):
        kept = {
            name: v for name, v in mapping(copy.get("properties")).items() if name not in unsent
        }
        copy["properties"] = kept
        copy["required"] = [each for each in listing(node.get("required")) if each not in unsent]
    return copy


def _read_only_in(spec: Spec, schema: Json) -> list[str]:
    """Its own properties, and those of the schemas that it extends."""
    found = []
    with suppress(DefinitionError):
        for part in (schema, *map(spec.resolved, listing(schema.get("allOf")))):
            for name, each in mapping(part.get("properties")).items():
                found += [name] * (spec.resolved(each).get("readOnly") is True)
    return found
