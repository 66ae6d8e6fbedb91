"""Writes definitions as YAML that is pleasant to read and edit."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import Node
from ruamel.yaml.representer import SafeRepresenter

from deskhand.core.values import Json

_LONGEST_INLINE_LIST = 90
_NEVER_WRAPPED = 1_000_000


class Inline(dict[str, Any]):
    """A mapping that is written on one line."""


class _Representer(SafeRepresenter):
    """A tuple has a line for each entry. A list stays on one line while it is short."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> Node:
        is_plain = text.isprintable() and not text.endswith("?")
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')

    def entries(self, entries: list[Any] | tuple[Any, ...]) -> Node:
        is_short = len(", ".join(map(str, entries))) <= _LONGEST_INLINE_LIST
        inline = isinstance(entries, list) and is_short
        return self.represent_sequence("tag:yaml.org,2002:seq", entries, inline)

    def mapping(self, mapping: Json) -> Node:
        inline = isinstance(mapping, Inline)
        return self.represent_mapping("tag:yaml.org,2002:map", mapping, inline)


_Representer.add_representer(str, _Representer.text)
_Representer.add_representer(list, _Representer.entries)
_Representer.add_representer(tuple, _Representer.entries)
_Representer.add_representer(dict, _Representer.mapping)
_Representer.add_representer(Inline, _Representer.mapping)


def documents(definitions: list[Json]) -> str:
    """Keys with nothing to say are left out."""
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.Representer = _Representer
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = _NEVER_WRAPPED
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump_all([{k: value for k, value in each.items() if value} for each in definitions], text)
    return text.getvalue()


def commented(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines())
