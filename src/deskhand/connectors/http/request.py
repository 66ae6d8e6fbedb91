"""A request that is ready to be sent, and the escaping of each place in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import quote, unquote, unquote_plus

from deskhand.connectors.selection.exact_json import as_json, as_text
from deskhand.core.errors import InputError, shortened
from deskhand.core.scope import ABSENT

SAFE_METHODS = ("GET", "HEAD")
JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
FRAMING_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "upgrade")


@dataclass(frozen=True, repr=False)
class Request:
    """It holds credentials, so it is never stored or shown."""

    method: str
    url: str
    headers: Mapping[str, str]
    """By their names in lower case."""
    body: Any = ABSENT

    def with_header(self, name: str, value: str) -> Self:
        return replace(self, headers={**self.headers, name.lower(): value})

    def with_pairs(self, pairs: Iterable[str]) -> Self:
        address, _, query = self.url.partition("?")
        query = "&".join(filter(None, [query, *pairs]))
        return replace(self, url=f"{address}?{query}" if query else address)

    def with_parameter(self, name: str, value: Any) -> Self:
        """In place of any that has this name."""
        address, _, query = self.url.partition("?")
        kept = [each for each in query.split("&") if unquote_plus(each.partition("=")[0]) != name]
        return replace(self, url=address).with_pairs([*kept, *pairs_of({name: value})])

    def with_field(self, path: str, value: Any) -> Self:
        """At a dotted path in the body."""
        return replace(self, body=_with_field(self.body, path.split("."), value))

    def encoded(self) -> tuple[dict[str, bytes], bytes | None]:
        headers, content = {"accept": f"{JSON}, */*;q=0.1", **self.headers}, None
        if self.body is not ABSENT:
            is_a_form = media_type(headers.setdefault("content-type", JSON)) == FORM
            content = ("&".join(pairs_of(self.body)) if is_a_form else as_json(self.body)).encode()
        return {name: value.strip().encode() for name, value in headers.items()}, content


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_json(content_type: str) -> bool:
    return media_type(content_type).endswith(("/json", "+json"))


def escaped(value: Any) -> str:
    return quote(as_text(value), safe="")


def in_a_path(value: Any, name: str) -> str:
    """Some servers unescape a path before they resolve it, so `a%2F..` is not safe either."""
    text = "" if value is None or value is ABSENT else as_text(value)
    if not text.strip():
        raise InputError(f"'{name}' is a part of the address, so it cannot be empty.")
    parts = (each.partition(";")[0].strip() for each in re.split(r"[/\\]", unquote(text)))
    if not {".", ".."}.isdisjoint(parts) or not text.strip("/\\"):
        raise InputError(f"'{name}' cannot be {shortened(text)}, which names another path.")
    return escaped(text)


def in_a_header(value: Any, name: str) -> str:
    if not (text := as_text(value)).isprintable():
        raise InputError(f"'{name}' goes in a header, so it must be one line of plain text.")
    return text


def pairs_of(values: Mapping[str, Any]) -> Iterator[str]:
    """A list repeats its name, an object's fields are `name[field]`, and null is left out."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from pairs_of({f"{name}[{key}]": each for key, each in value.items()})
        elif isinstance(value, list | tuple):
            for index, each in enumerate(value):
                yield from pairs_of({f"{name}[{index}]" if isinstance(each, dict) else name: each})
        elif value is not None:
            yield f"{escaped(name)}={escaped(value)}"


def _with_field(holder: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    fields = holder if isinstance(holder, Mapping) else {}
    return {**fields, path[0]: _with_field(fields.get(path[0]), path[1:], value)}
