"""Writes reference.md from the kinds' models and the command line: make reference"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from deskhand.cli.main import app
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.kinds import kinds
from deskhand.core.values import to_text
from deskhand.data.backends.products import PRODUCTS, backend_of
from deskhand.llm.hosted.presets import PRESETS

PAGE = Path(__file__).with_name("reference.md")
SHARED_KEYS = {"Every definition": Definition, "Every action": ActionDefinition}

_TYPE_NAMES = {
    str: "text",
    int: "integer",
    float: "number",
    Decimal: "decimal",
    bool: "boolean",
    Any: "any",
}
_BOUNDS = {"gt": ">", "ge": "≥", "le": "≤"}
_OPENING = """\
# Reference

`make reference` generates this page from the source. A key that takes a list also takes one entry
without brackets, except for `options` and `each`."""

Model = type[BaseModel]


def reference() -> str:
    parts = [_OPENING, _contents(), *_settings(), *_commands(), *_functions(), *_presets()]
    return "\n\n".join(parts) + "\n"


def built_in_kinds() -> dict[str, Model]:
    """In the order of their source files, which keeps related kinds together."""
    by_module = sorted(kinds().items(), key=lambda entry: entry[1].__module__)
    return {name: kind for name, kind in by_module if kind.__module__.startswith("deskhand.")}


def nested_models() -> list[Model]:
    models = list(built_in_kinds().values())
    for model in models:
        for field in fields_of(model).values():
            models += [each for each in _models_in(field.annotation) if each not in models]
    return sorted(models[len(built_in_kinds()) :], key=lambda model: model.__name__)


def fields_of(model: Model) -> dict[str, FieldInfo]:
    """By the key that YAML uses."""
    model.model_rebuild()
    return {field.alias or name: field for name, field in model.model_fields.items()}


def commands() -> dict[str, Any]:
    """By what is typed, the bare command first."""
    group: Any = typer.main.get_command(app)
    return {"deskhand": group} | {f"deskhand {name}": each for name, each in group.commands.items()}


def _models_in(annotation: Any) -> Iterator[Model]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _contents() -> str:
    sections = ["Nested settings", "Commands", "SQL functions", "Model presets"]
    lines = {"Kinds": built_in_kinds(), "Also": sections}
    return "\n\n".join(f"{title}: {', '.join(map(_link, each))}." for title, each in lines.items())


def _settings() -> Iterator[str]:
    yield "## Shared keys"
    for title, base in SHARED_KEYS.items():
        yield from (f"### {title}", _keys(base))
    yield "## Kinds"
    for name, kind in built_in_kinds().items():
        yield from (f"### {name}", _one_line(kind.__doc__))
        if issubclass(kind, ActionDefinition):
            yield "It also takes the keys of [every action](#every-action)."
        yield _keys(kind)
    yield "## Nested settings"
    for model in nested_models():
        yield from (f"### {model.__name__}", _one_line(model.__doc__), _keys(model))


def _keys(model: Model) -> str:
    bases = [each for each in SHARED_KEYS.values() if each in model.__mro__[1:]]
    shared = {key for base in bases for key in fields_of(base)}
    rows = [
        (f"`{key}`", _type(field.annotation) + _bounds(field), _default(field), field.description)
        for key, field in fields_of(model).items()
        if key not in shared
    ]
    return _table(("Key", "Type", "Default", "Meaning"), rows)


def _type(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type(arguments[0])
    if origin in (Union, UnionType):
        return " or ".join(_type(each) for each in arguments if each is not NoneType)
    if origin is Literal:
        return " / ".join(f"`{each}`" for each in arguments)
    if origin in (tuple, list):
        return f"list of {_type(arguments[0])}"
    if origin is dict:
        return f"map of {_type(arguments[1])}"
    return _TYPE_NAMES.get(annotation) or _link(annotation.__name__)


def _bounds(field: FieldInfo) -> str:
    return "".join(
        f", {sign} {getattr(rule, name)}"
        for rule in field.metadata
        for name, sign in _BOUNDS.items()
        if hasattr(rule, name)
    )


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default in (None, "", (), {}):
        return ""
    return f"`{field.default if isinstance(field.default, str) else to_text(field.default)}`"


def _commands() -> Iterator[str]:
    yield "## Commands"
    (_, group), *each_command = commands().items()
    shared = {option.name for option in group.params}
    yield "These may stand before any command. `-C` may also follow it, as may those in its usage."
    yield _parameters(group.params)
    for typed, command in each_command:
        usage = " ".join([typed, *map(_usage, command.params)])
        yield from (f"### {typed}", f"`{usage}`", _one_line(command.help))
        if own := [each for each in command.params if not _is_shared(each, shared)]:
            yield _parameters(own)


def _is_shared(parameter: Any, shared: set[str]) -> bool:
    return parameter.param_type_name == "option" and parameter.name in shared


def _parameters(parameters: Iterable[Any]) -> str:
    return _table(("Argument", "Meaning"), [(f"`{_typed(p)}`", _help(p)) for p in parameters])


def _usage(parameter: Any) -> str:
    return _typed(parameter) if parameter.required else f"[{_typed(parameter)}]"


def _typed(parameter: Any) -> str:
    value = (parameter.metavar or parameter.name.upper()).strip("[]")
    if parameter.param_type_name == "argument":
        return value
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {value}"


def _help(parameter: Any) -> str:
    return parameter.help + (f" [default: {parameter.default}]" if parameter.default else "")


def _functions() -> Iterator[str]:
    languages = (backend_of(product).language for product in PRODUCTS)
    groups = {each.title: each.functions for each in languages}
    yield "## SQL functions"
    yield "The gate lets these through. An older database may not have them all."
    yield _table(("Database", "Functions"), [(k, _names(sorted(v))) for k, v in groups.items()])


def _presets() -> Iterator[str]:
    rows = [
        (_names([provider]), _names([alias]), _names(ids["stable"]), _names(ids["preview"]))
        for provider, aliases in PRESETS.items()
        for alias, ids in aliases.items()
    ]
    yield "## Model presets"
    yield "What a `model` without an `id` stands for, in the order tried."
    yield _table(("Provider", "Alias", "Stable", "Preview"), rows)


def _table(header: tuple[str, ...], rows: Iterable[Iterable[str | None]]) -> str:
    def line(cells: Iterable[str | None]) -> str:
        return "| " + " | ".join(_one_line(cell).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
