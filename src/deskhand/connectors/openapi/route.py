"""Where each input of an operation goes in its request."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any
from urllib.parse import quote, unquote

from deskhand.connectors.http.request import FORM, Request, media_type
from deskhand.connectors.openapi.styles import Parameter
from deskhand.core.errors import InputError
from deskhand.core.scope import ABSENT
from deskhand.core.types import ForeignInput, Input, Inputs
from deskhand.core.values import Json

IN_BRACES = re.compile(r"\{([^{}]*)\}")

_LEFT_IN_A_PATH = "/%:@!$&'()*+,;=?"


@dataclass(frozen=True)
class Body:
    content_type: str
    is_required: bool
    fields: Mapping[str, str] = field(default_factory=dict)
    """Its fields' names, by input."""
    whole: str | None = None
    """The input that is all of it, where it has no fields."""
    styles: Mapping[str, Parameter] = field(default_factory=dict)
    """For a form: the fields that the spec gives a style."""

    def of(self, values: Json) -> Any:
        if self.whole:
            body = values.get(self.whole, ABSENT)
        else:
            body = {name: values[own] for own, name in self.fields.items() if own in values}
            body = body if body or self.is_required else ABSENT
        if media_type(self.content_type) != FORM or body is ABSENT:
            return body
        if not isinstance(body, Mapping):
            raise InputError(f"'{self.whole}' is sent as a form, so it must be an object.")
        return {name: self._styled(name, value) for name, value in body.items()}

    def _styled(self, name: str, value: Any) -> Any:
        style = self.styles.get(name)
        if value is None or style is None or style.explodes or style.style == "deepObject":
            return value
        return next((unquote(each.partition("=")[2]) for each in style.pairs(value)), None)


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    inputs: Inputs
    parameters: Mapping[str, Parameter]
    """By input."""
    body: Body | None

    def request(self, base: str, cookie: str, given: Json, zone: tzinfo | None) -> Request:
        """`base` and `cookie` are the definition's own, and no input may add to what they set."""
        values = _as_sent(self.inputs, given, zone)
        address, _, query = base.partition("?")
        url = address.rstrip("/") + self._path(values)
        headers = {p.name.lower(): p.in_a_header(value) for p, value in self._in("header", values)}
        if cookies := self._pairs("cookie", values, cookie.split(";")):
            headers["cookie"] = "; ".join(cookies)
        body = self.body.of(values) if self.body else ABSENT
        if self.body and body is not ABSENT:
            headers["content-type"] = self.body.content_type
        pairs = self._pairs("query", values, query.split("&"))
        return Request(self.method, url, headers, body).with_pairs(pairs)

    def _path(self, values: Json) -> str:
        given = {p.name: (p, own) for own, p in self.parameters.items() if p.place == "path"}
        parts = IN_BRACES.split(self.path.partition("#")[0])
        parts[::2] = [quote(each, safe=_LEFT_IN_A_PATH) for each in parts[::2]]
        parts[1::2] = [
            p.in_the_path(values.get(own)) for p, own in map(given.__getitem__, parts[1::2])
        ]
        return "".join(parts)

    def _in(self, place: str, values: Json) -> list[tuple[Parameter, Any]]:
        placed = ((each, values.get(own)) for own, each in self.parameters.items())
        return [
            (each, value) for each, value in placed if each.place == place and value is not None
        ]

    def _pairs(self, place: str, values: Json, fixed: list[str]) -> list[str]:
        pairs = [each.strip() for each in fixed if each.strip()]
        taken = {*map(_name_in, pairs)}
        for parameter, value in self._in(place, values):
            others = {each.name for each in self.parameters.values()} - {parameter.name}
            pairs += _pairs_outside(taken | others, parameter, value)
        return pairs


def _pairs_outside(taken: Collection[str], parameter: Parameter, value: Any) -> list[str]:
    """An object's keys become parameters, and none may pass for one that is set elsewhere."""
    for name in map(_name_in, pairs := parameter.pairs(value)):
        if name in taken:
            raise InputError(f"'{parameter.name}' cannot give '{name}', which is set elsewhere.")
    return pairs


def _name_in(pair: str) -> str:
    return unquote(pair.partition("=")[0])


def _as_sent(inputs: Inputs, given: Mapping[str, Any], zone: tzinfo | None) -> Json:
    """Any optional input accepts null. Where the spec does not, null means left out."""
    kept = {}
    for name, value in given.items():
        declared = inputs.get(name)
        if value is not None or not isinstance(declared, ForeignInput) or declared.takes_null:
            kept[name] = _with_offsets(declared, value, zone)
    return kept


def _with_offsets(declared: Input | None, value: Any, zone: tzinfo | None) -> Any:
    if isinstance(value, list):
        return [_with_offsets(declared, each, zone) for each in value]
    if isinstance(value, Mapping):
        return _as_sent((declared and declared.fields) or {}, value, zone)
    return value.replace(tzinfo=zone) if isinstance(value, datetime) and not value.tzinfo else value
