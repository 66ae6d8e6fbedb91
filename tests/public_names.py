"""The names that programs, scripts and workspaces are written against.

`python -m tests.public_names` adds today's to public_names.txt, and takes none out.
"""

import dataclasses
import inspect
from collections import defaultdict
from pathlib import Path
from typing import get_args

from fastapi.routing import iter_route_contexts
from pydantic import BaseModel

import deskhand
from deskhand import testing
from deskhand.server.application import routes_alone
from docs.make_reference import built_in_kinds, commands, fields_of
from tests.docs.reader import names_under

PINNED = Path(__file__).with_suffix(".txt")


def present():
    """Pairs of a place and a name in it."""
    return {*_python(), *_attributes(), *_commands(), *_routes(), *_keys(), *_listed()}


def pinned():
    lines = (line.partition(": ") for line in PINNED.read_text().splitlines())
    return {(place, name) for place, _, names in lines for name in names.split()}


def _python():
    for module in (deskhand, testing):
        for name in module.__all__:
            yield f"python {module.__name__}", name
            yield from _parts_of(f"python {name}", getattr(module, name))


def _attributes():
    """Those that only an instance has."""
    for each in (deskhand.File("", b"", {}), deskhand.DeskhandError(""), testing.ScriptedModel()):
        own = (name for name in vars(each) if not name.startswith("_"))
        yield from ((f"python {type(each).__name__}", name) for name in own)
    yield from _parameters("python ScriptedModel()", testing.ScriptedModel)


def _listed():
    """Other tests hold these lists to the source."""
    yield from (("errors", code) for code in names_under("Error codes"))
    variables = names_under("Environment variables")
    yield from (("variables", name) for name in variables if name.startswith("DESKHAND_"))


def _parts_of(place, exported):
    if not inspect.isclass(exported):
        yield from _parameters(place, exported)
        return
    if dataclasses.is_dataclass(exported):
        yield from ((place, each.name) for each in dataclasses.fields(exported))
    for name in (each for each in vars(exported) if not each.startswith("_")):
        yield place, name
        if inspect.isroutine(method := getattr(exported, name)):
            yield from _parameters(f"{place}.{name}", method)


def _parameters(place, function):
    """One that may be given by position is pinned with that too."""
    given = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    for position, each in enumerate(given, 1):
        yield place, each.name
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield place, f"{position}={each.name}"


def _commands():
    for typed, command in commands().items():
        yield "commands", typed.split()[-1]
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from ((typed, f"{n}={each.name}") for n, each in enumerate(arguments, 1))
        for option in (each for each in command.params if each not in arguments):
            yield from ((typed, flag) for flag in (*option.opts, *option.secondary_opts))


def _routes():
    for route in iter_route_contexts(routes_alone().routes):
        yield from ((f"http {route.path_format}", method) for method in route.methods or ["ANY"])


def _keys():
    for name, kind in built_in_kinds().items():
        yield from _keys_at(f"yaml {name}", {kind}, set())


def _keys_at(place, models, above):
    """By their path in a definition, so that the classes behind them may be renamed."""
    inner = defaultdict(set)
    for model in models:
        for key, field in fields_of(model).items():
            inner[key].update(_models_in(field.annotation))
    for key, held in inner.items():
        yield place, key
        yield from _keys_at(f"{place}.{key}", held - models - above, above | models)


def _models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


if __name__ == "__main__":
    by_place = defaultdict(list)
    for place, name in sorted(present() | pinned()):
        by_place[place].append(name)
    PINNED.write_text("".join(f"{at}: {' '.join(names)}\n" for at, names in by_place.items()))
