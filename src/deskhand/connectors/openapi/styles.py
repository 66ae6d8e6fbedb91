"""A parameter of an operation, and how its style spells a value."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from deskhand.connectors.http.request import escaped, in_a_header, in_a_path, pairs_of
from deskhand.connectors.selection.exact_json import as_json

STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject"),
    "header": ("simple",),
    "cookie": ("form",),
}
"""By place, with the usual one first."""

_BETWEEN = {"spaceDelimited": "%20", "pipeDelimited": "%7C"}


@dataclass(frozen=True)
class Parameter:
    name: str
    place: str
    style: str
    explodes: bool
    is_json: bool = False

    def in_the_path(self, value: Any) -> str:
        def escape(each: Any) -> str:
            return in_a_path(each, self.name)

        if self.style == "matrix":
            return "".join(f";{pair}" for pair in self._pairs(value, escape)) or escape("")
        between = "." if self.style == "label" and self.explodes else ","
        text = between.join(self._parts(value, escape)) or escape("")
        return f".{text}" if self.style == "label" else text

    def in_a_header(self, value: Any) -> str:
        return ",".join(self._parts(value, lambda each: in_a_header(each, self.name)))

    def pairs(self, value: Any) -> list[str]:
        """For a query, a cookie or a form."""
        if self.style == "deepObject":
            return list(pairs_of({self.name: value}))
        return list(self._pairs(value, escaped))

    def _pairs(self, value: Any, escape: Callable[[Any], str]) -> Iterator[str]:
        name, parts = escaped(self.name), self._parts(value, escape)
        if not self.explodes:
            yield from [f"{name}={_BETWEEN.get(self.style, ',').join(parts)}"] if parts else []
        elif isinstance(value, Mapping) and not self.is_json:
            yield from parts
        else:
            yield from (f"{name}={each}" for each in parts)

    def _parts(self, value: Any, escape: Callable[[Any], str]) -> list[str]:
        if self.is_json:
            return [escape(as_json(value))]
        if isinstance(value, Mapping):
            sign = "=" if self.explodes else ","
            return [f"{escape(k)}{sign}{escape(v)}" for k, v in value.items() if v is not None]
        return [escape(each) for each in (value if isinstance(value, list) else [value])]
