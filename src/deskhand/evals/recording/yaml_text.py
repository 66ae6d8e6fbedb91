"""Values as YAML that reads back the same."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from deskhand.core.values import plain

_NEVER_FOLDED = 10**9


def as_blocks(value: Any) -> str:
    """A list or an object that holds no other is on one line."""
    return _dumped(value, None)


def on_one_line(value: Any) -> str:
    return _dumped(value, True).strip()


def _dumped(value: Any, flow: bool | None) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width = flow, _NEVER_FOLDED
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.Representer = _Representer
    yaml.dump(plain(value), text := io.StringIO())
    return text.getvalue()


class _Representer(SafeRepresenter):
    def represent_data(self, data: Any) -> Any:
        self.sort_base_mapping_type_on_output = False
        if isinstance(data, str) and not data.isprintable():
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        return super().represent_data(data)
