"""`init`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import AsJson, Options, print_json
from deskhand.core.errors import InputError

if TYPE_CHECKING:
    from deskhand.starter.draft import Draft

_MOST_FILES_NAMED = 12


def init(
    context: typer.Context,
    url: Annotated[
        str | None,
        typer.Argument(metavar="[URL]", help="A database's URL, or a SQLite or DuckDB file."),
    ] = None,
    folder: Annotated[
        str | None, typer.Argument(metavar="[FOLDER]", help="Where to write, in place of -C.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Write the demo company instead.")] = False,
    schema: Annotated[str | None, typer.Option(metavar="NAME", help="The schema to read.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a read-only workspace for an existing database, or the demo company."""
    from deskhand.starter.address import full_path
    from deskhand.starter.demo import demo_draft
    from deskhand.starter.existing import database_draft

    options = Options.of(context, None, as_json)
    with options.reporting_errors():
        if demo and (folder or schema or "://" in (url or "")):
            raise InputError("The demo has its own database. Run: deskhand init --demo [FOLDER]")
        if not demo and not url:
            raise InputError("Give a database's URL or a SQLite file, or try --demo.")
        named = _chosen_folder(options.folder, url if demo else folder)
        target = full_path(named)
        draft = demo_draft() if demo else database_draft(str(url), schema, target)
        notes = [*draft.notes, *_other_definitions(target)]
        draft.write(target)
    commands = _commands(draft, [] if target == Path.cwd() else ["-C", str(named)])
    report = {
        "folder": str(target),
        "files": list(draft.files),
        "environment": list(draft.variables),
        "notes": notes,
        "next": commands,
    }
    print_json(report) if options.as_json else _show(draft, target, notes, commands)


def _chosen_folder(option: Path, argument: str | None) -> Path:
    if argument and option not in (Path(), Path(argument)):
        raise InputError("Name the folder once: with -C, or as an argument.")
    return Path(argument or option)


def _other_definitions(folder: Path) -> list[str]:
    from deskhand.core.yaml_files import yaml_files

    others = [file.relative_to(folder).as_posix() for file in yaml_files(folder)]
    warning = "Every YAML file in a workspace is read as definitions. Move out those that are not"
    return [f"{warning}: {_some_of(others)}."] if others else []


def _commands(draft: "Draft", options: list[str]) -> list[str]:
    asks = [["ask", text, *(["--as", user] if user else [])] for text, user in draft.questions]
    return [shlex.join(["deskhand", *options, *words]) for words in asks]


def _show(draft: "Draft", folder: Path, notes: list[str], commands: list[str]) -> None:
    from deskhand.cli.display import printable

    lines = [f"Wrote a workspace in {folder}: {_some_of(list(draft.files))}."]
    lines += [draft.summary, *notes, ""]
    for name, meaning in draft.variables.items():
        lines += [f"First put {meaning} in the environment:", f"  export {name}='...'", ""]
    lines.append("Try this next. With no model set, the first question downloads one.")
    lines += [f"  {command}" for command in commands]
    typer.echo(printable("\n".join(lines)))


def _some_of(names: list[str]) -> str:
    more = len(names) - _MOST_FILES_NAMED
    return ", ".join(names[:_MOST_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
