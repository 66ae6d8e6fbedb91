"""Reads an OpenAPI document, and finds its operations and what its references name."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import unquote

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from deskhand.core.errors import DefinitionError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.core.yaml_values import Allowance, Builder, Unreadable

YAML_SUFFIXES = (".openapi.yaml", ".openapi.yml")

_METHODS = ("get", "head", "post", "put", "patch", "delete", "options", "trace")
_HOLD_SCHEMAS = ("items", "allOf", "anyOf", "oneOf")


@dataclass(frozen=True)
class Entry:
    """An operation as the spec has it, with the path's own keys in `shared`."""

    method: str
    path: str
    own: Json
    shared: Json

    @property
    def route(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def id(self) -> str:
        return str(self.own.get("operationId") or self.route)


class Spec:
    """A key that holds the wrong type of value counts as absent."""

    def __init__(self, file: str, root: Json) -> None:
        self.file, self.root = file, root

    @cached_property
    def entries(self) -> list[Entry]:
        paths = mapping(self.root.get("paths"))
        items = {path: self._path_item(item) for path, item in paths.items()}
        return [
            Entry(method.upper(), path, item[method], item)
            for path, item in items.items()
            for method in item
            if method in _METHODS and isinstance(item[method], dict)
        ]

    def entry(self, wanted: str) -> Entry:
        found = [each for each in self.entries if wanted in (each.id, each.route)]
        if len(found) > 1:
            routes = " and ".join(each.route for each in found[:2])
            raise DefinitionError(f"'{wanted}' names both {routes}. Give one as `operation`.")
        if not found:
            hint = suggestion(wanted, (each.id for each in self.entries))
            raise DefinitionError(f"{self.file} has no operation {shortened(wanted)}.{hint}")
        return found[0]

    def resolved(self, node: Any) -> Json:
        """The object itself, where `node` only refers to it."""
        node, followed = mapping(node), []
        while isinstance(reference := node.get("$ref"), str):
            if reference in followed:
                raise DefinitionError(f"the reference {reference} leads only to itself")
            followed.append(reference)
            beside = {key: value for key, value in node.items() if key != "$ref"}
            node = mapping(self._target(reference)) | beside
        return dict(node)

    def schemas_within(self, schema: Any) -> Iterator[Json]:
        """Each once, however they refer to each other."""
        waiting, seen = [schema], set()
        while waiting:
            if isinstance(node := waiting.pop(), list):
                waiting += node
            elif isinstance(node, dict) and id(node) not in seen:
                seen.add(id(node))
                yield node
                waiting += [node.get(key) for key in _HOLD_SCHEMAS]
                waiting += mapping(node.get("properties")).values()
                if isinstance(node.get("$ref"), str):
                    waiting.append(self._target(node["$ref"]))

    def _path_item(self, item: Any) -> Json:
        """One in another file has no operations here, and must not hide those of the rest."""
        return self.resolved(item) if str(mapping(item).get("$ref", "#"))[:1] == "#" else {}

    def _target(self, reference: str) -> Any:
        if not reference.startswith("#/"):
            raise DefinitionError(f"it refers to {reference}, which is outside the file")
        node: Any = self.root
        for key in unquote(reference[2:]).split("/"):
            keyed = (
                {str(n): each for n, each in enumerate(node)} if isinstance(node, list) else node
            )
            if (node := mapping(keyed).get(key.replace("~1", "/").replace("~0", "~"))) is None:
                raise DefinitionError(f"it refers to {reference}, which the file does not hold")
        return node


def mapping(node: Any) -> Json:
    return node if isinstance(node, dict) else {}


def listing(node: Any) -> list[Any]:
    return node if isinstance(node, list) else []


@lru_cache(maxsize=16)
def read_spec(file: str, content: str) -> Spec | str:
    """Or why it cannot be read, which takes as long to find out. `content` is in base64."""
    try:
        root = mapping(_parsed(file, base64.b64decode(content).decode("utf-8-sig")))
    except UnicodeDecodeError:
        return f"{file} is not UTF-8 text. Save it as UTF-8."
    except Unreadable as error:
        return f"{file} cannot be read, at line {error.line}. {error.message}"
    except RecursionError:
        return f"{file} is nested too deeply."
    if re.match(r"3\.[01](\.|$)", version := str(root.get("openapi", ""))):
        return Spec(file, root)
    other = f"Swagger {root['swagger']}" if "swagger" in root else version and f"OpenAPI {version}"
    return f"{file} must be OpenAPI 3.0 or 3.1, and is {other or 'without the key `openapi`'}."


def _parsed(file: str, text: str) -> Any:
    """Of YAML, dates and status codes stay as typed, and aliases cannot grow without bound."""
    try:
        # The loader has read any other YAML itself, and hands it on as JSON.
        if not file.lower().endswith(YAML_SUFFIXES):
            return json.loads(text)
        node = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "msg", "its syntax is wrong")
        line = mark.line + 1 if mark else getattr(error, "lineno", 1)
        raise Unreadable(line, f"The cause: {cause}.") from None
    return Builder(file, 0, Allowance(), []).value(node, ()) if node else None
