"""`${path}` templates. A value that was filled in is never read as a template again."""

import re
from collections.abc import Mapping
from typing import Any

from deskhand.core.errors import Refused
from deskhand.core.scope import ABSENT, USER_PREFIX, Scope
from deskhand.core.values import plain, to_text

_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")


def placeholders(template: Any) -> list[str]:
    """The paths that a template names, at any depth of lists and objects."""
    if isinstance(template, str):
        return [path.strip() for path in _PLACEHOLDER.findall(template)]
    if isinstance(template, Mapping):
        return placeholders(list(template.values()))
    if isinstance(template, list | tuple):
        return [path for part in template for path in placeholders(part)]
    return []


def lone_placeholder(template: Any) -> str | None:
    """The path, where the template is one placeholder and nothing else."""
    whole = _PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
    return whole[1].strip() if whole else None


def written_in(text: str, values: Mapping[str, Any]) -> str:
    """The text, with each of these paths' values as text. Any other placeholder stays."""
    return _PLACEHOLDER.sub(lambda found: _as_text(values.get(found[1].strip(), found[0])), text)


def fill(template: Any, scope: Scope) -> Any:
    """Fill a template. One placeholder alone keeps its type; an absent input gives ABSENT."""
    if isinstance(template, Mapping):
        filled = {key: fill(part, scope) for key, part in template.items()}
        return {key: value for key, value in filled.items() if value is not ABSENT}
    if isinstance(template, list | tuple):
        return [value for part in template if (value := fill(part, scope)) is not ABSENT]
    return _fill_text(template, scope) if isinstance(template, str) else template


def _fill_text(template: str, scope: Scope) -> Any:
    values = {path: _value(path, scope) for path in placeholders(template)}
    if (path := lone_placeholder(template)) is not None:
        return values[path]
    if any(value is ABSENT for value in values.values()):
        return ABSENT
    return written_in(template, values)


def _value(path: str, scope: Scope) -> Any:
    if scope.lacks_attribute(path):
        attribute = path.removeprefix(USER_PREFIX)
        raise Refused(f"This needs the attribute '{attribute}', which your user does not have.")
    return scope.get(path)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | Mapping | list):
        return to_text(value)
    return plain(value) if isinstance(plain(value), str) else str(value)
