"""Works out an operation's inputs, and raises what cannot be expressed."""

import re
from collections.abc import Collection

from deskhand.connectors.http.request import (
    FORM,
    FRAMING_HEADERS,
    HEADER_NAME,
    JSON,
    SAFE_METHODS,
    is_json,
    media_type,
)
from deskhand.connectors.openapi.route import IN_BRACES, Body, Route
from deskhand.connectors.openapi.schemas import fields_to_send, value_to_send
from deskhand.connectors.openapi.spec import Entry, Spec, listing, mapping
from deskhand.connectors.openapi.styles import STYLES, Parameter
from deskhand.core.errors import DefinitionError
from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.types import Input
from deskhand.core.values import Json

Place = tuple[str, str]
"""Where a parameter goes, and its name. A header's is in lower case."""

_NO_PARAMETERS = ("accept", "content-type", "authorization", *FRAMING_HEADERS)
_WHOLE = "body"


class Routing:
    def __init__(self, spec: Spec, entry: Entry, taken: Collection[Place]) -> None:
        """`taken` are the places that the definition fills itself."""
        self._spec, self._entry = spec, entry
        self._taken = {*taken, *(("header", name) for name in _NO_PARAMETERS)}
        self._inputs: dict[str, Input] = {}

    def route(self) -> Route:
        entry = self._entry
        if not entry.path.startswith("/") or entry.method in ("OPTIONS", "TRACE"):
            raise DefinitionError(f"it is {entry.route}")
        parameters = dict(map(self._parameter, self._declared_parameters()))
        in_the_path = {each.name for each in parameters.values() if each.place == "path"}
        if undeclared := set(IN_BRACES.findall(entry.path)) - in_the_path:
            raise DefinitionError(f"its path has {{{min(undeclared)}}}, which is no parameter")
        body = self._body(self._spec.resolved(entry.own.get("requestBody")))
        return Route(entry.method, entry.path, self._inputs, parameters, body)

    def _declared_parameters(self) -> list[Json]:
        """The operation's own take the place of its path's."""
        written = [
            listing(each.get("parameters")) for each in (self._entry.shared, self._entry.own)
        ]
        by_place = {}
        for each in map(self._spec.resolved, written[0] + written[1]):
            place, name = str(each.get("in")), str(each.get("name", ""))
            by_place[place, name.lower() if place == "header" else name] = each
        return [each for place, each in by_place.items() if place not in self._taken]

    def _parameter(self, declared: Json) -> tuple[str, Parameter]:
        place, name = str(declared.get("in")), str(declared.get("name", ""))
        if not name or (place == "header" and not HEADER_NAME.fullmatch(name)):
            raise DefinitionError(f"a parameter has the name '{name}'")
        content_type, holder = next(iter(mapping(declared.get("content")).items()), ("", declared))
        schema = mapping(mapping(holder).get("schema"))
        if declared.get("description"):
            schema = schema | {"description": declared["description"]}
        is_required = place == "path" or declared.get("required") is True
        own = self._add(name, place, value_to_send(self._spec, schema, is_required=is_required))
        return own, _styled(name, place, declared, as_json=is_json(content_type))

    def _body(self, declared: Json) -> Body | None:
        content, is_required = mapping(declared.get("content")), declared.get("required") is True
        if not content or (self._entry.method in SAFE_METHODS and not is_required):
            return None
        content_type = _type_to_send(content)
        media = mapping(content[content_type])
        content_type = JSON if "*" in content_type else content_type
        encoding = mapping(media.get("encoding"))
        styles = {name: _styled(name, "query", mapping(each)) for name, each in encoding.items()}
        schema = mapping(media.get("schema"))
        if not (found := fields_to_send(self._spec, schema)):
            whole = self._add(
                _WHOLE, "request", value_to_send(self._spec, schema, is_required=is_required)
            )
            return Body(content_type, is_required, whole=whole, styles=styles)
        optional = {} if is_required else {"required": False, "is_null_unless_given": False}
        fields = {
            self._add(name, _WHOLE, each.model_copy(update=optional)): name
            for name, each in found.items()
            if (_WHOLE, name) not in self._taken
        }
        return Body(content_type, is_required, fields, styles=styles)

    def _add(self, name: str, place: str, declared: Input) -> str:
        """The input's name: one that templates and conditions can spell, and that is free."""
        own = re.sub(r"\W+", "_", name).strip("_")
        if own.startswith(USER_PREFIX):
            rest = own.removeprefix(USER_PREFIX).lstrip("_")
            own = f"user{rest[:1].upper()}{rest[1:]}"
        while own in self._inputs or own in CLOCK_NAMES or not own[:1].isalpha():
            own = f"{place}_{own}"
        self._inputs[own] = declared
        return own


def _styled(name: str, place: str, declared: Json, *, as_json: bool = False) -> Parameter:
    if place not in STYLES:
        raise DefinitionError(f"its parameter '{name}' is `in: {place}`")
    if (style := declared.get("style", STYLES[place][0])) not in STYLES[place]:
        raise DefinitionError(f"its parameter '{name}' has the style {style} in the {place}")
    return Parameter(name, place, style, declared.get("explode", style == "form") is True, as_json)


def _type_to_send(content: Json) -> str:
    usable = [each for each in content if each.isascii() and each.isprintable()]
    for fits in (is_json, lambda each: media_type(each) in (FORM, "*/*")):
        if found := next(filter(fits, sorted(usable, key=lambda each: each != JSON)), None):
            return found
    raise DefinitionError(f"its body is {' or '.join(content)}, and neither JSON nor a form")
