"""Fills the templates of an address, a query and headers. Neither a value of the environment nor
an input is read as a template again."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from deskhand.connectors.http.request import escaped, in_a_header, in_a_path
from deskhand.connectors.selection.exact_json import as_text
from deskhand.connectors.templating import ENV
from deskhand.core.environment import resolve
from deskhand.core.errors import DefinitionError
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.templates import fill, lone_placeholder, placeholders, written_in

Escape = Callable[[Any, str], str]

_PAST_THE_HOST = re.compile(r"https?://[^/?#\\]+[/?]", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(\$\{[^{}]*\})")


def from_the_environment(path: str) -> str:
    value = resolve(f"${{{path}}}").strip()
    if not value.isprintable():
        name = path.removeprefix(ENV).partition(":")[0]
        raise DefinitionError(f"The environment variable {name} must be one line of plain text.")
    return value


def setting(template: str) -> str:
    """For one that reads only the environment."""
    paths = placeholders(template)
    return written_in(template, {path: from_the_environment(path) for path in paths})


def filled_url(template: str, scope: Scope) -> str:
    address, *query = _split(template.strip(), "?")
    url = _address(address, from_the_environment, lambda path: in_a_path(_at(path, scope), path))
    pairs = _split("?".join(query), "&")
    kept = [text for each in pairs if (text := _text(each, scope, _in_a_query, escaped))]
    return f"{url}{'&' if '?' in url else '?'}{'&'.join(kept)}" if kept else url


def _split(template: str, mark: str) -> list[str]:
    """At each mark that is outside a placeholder."""
    found = re.finditer(rf"{_PLACEHOLDER.pattern}|{re.escape(mark)}", template)
    cuts = [-1, *(each.start() for each in found if each[0] == mark), len(template)]
    return [template[start + 1 : end] for start, end in pairwise(cuts)]


def sketched_url(template: str) -> str:
    """The address as it is whatever the environment holds. Raises where an input could change
    its host."""
    text = template.strip()
    if text.startswith(f"${{{ENV}"):
        text = _PLACEHOLDER.sub("https://host", text, count=1)
    return _address(text, lambda path: "1", lambda path: "x")


def filled_headers(templates: Mapping[str, str], scope: Scope) -> dict[str, str]:
    """A header is left out where its input is."""
    headers = {}
    for name, template in templates.items():
        escape = _in_a_query if name.lower() == "cookie" else in_a_header
        if (value := _text(template, scope, escape)) is not None:
            headers[name.lower()] = value
    return headers


def filled_query(template: Any, scope: Scope) -> Any:
    """Not yet escaped. What is absent is null."""
    if isinstance(template, Mapping):
        return {name: filled_query(each, scope) for name, each in template.items()}
    if isinstance(template, list):
        return [filled_query(each, scope) for each in template]
    if not isinstance(template, str):
        return template
    if (path := lone_placeholder(template)) and not path.startswith(ENV):
        return _at(path, scope)
    return _text(template, scope, lambda value, path: as_text(value))


def _address(template: str, env: Callable[[str], str], given: Callable[[str], str]) -> str:
    url, parts = "", [*_PLACEHOLDER.split(template), ""]
    for part, following in pairwise(parts):
        if (path := lone_placeholder(part)) is None:
            url += part
        elif path.startswith(ENV):
            url += env(path).rstrip("/") if following.startswith("/") else env(path)
        elif _PAST_THE_HOST.match(url):
            url += given(path)
        else:
            raise DefinitionError(
                f"${{{path}}} could change the host. An input may stand only after the '/' that "
                "follows the host."
            )
    return url


def _text(
    template: str, scope: Scope, escape: Escape, escape_env: Callable[[str], str] = str
) -> str | None:
    values = {}
    for path in placeholders(template):
        if path.startswith(ENV):
            values[path] = escape_env(from_the_environment(path))
        elif (value := _at(path, scope)) is None:
            return None
        else:
            entries = value if isinstance(value, list) else [value]
            values[path] = ",".join(escape(each, path) for each in entries)
    return written_in(template, values)


def _at(path: str, scope: Scope) -> Any:
    value = fill(f"${{{path}}}", scope)
    return None if value is ABSENT else value


def _in_a_query(value: Any, path: str) -> str:
    return escaped(value)
