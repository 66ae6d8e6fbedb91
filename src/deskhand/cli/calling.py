"""`actions` and `call`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import (
    DONE,
    FAILED,
    As,
    AsJson,
    Options,
    exit_status,
    only_json_on_stdout,
    print_json,
)
from deskhand.core.errors import DeskhandError, InputError

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.runs.result import Result


def actions(context: typer.Context, user: As = None, as_json: AsJson = False) -> None:
    """List the actions that a user may call."""
    from deskhand.cli.display import show_rows

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        offered = desk.actions(user=options.user)
    if options.as_json:
        print_json({"actions": offered})
        return
    show_rows(
        [
            {
                "action": each["name"],
                "inputs": ", ".join(each["input"]["properties"]),
                "description": each["description"],
            }
            for each in offered
        ],
        most=None,
    )


def call(
    context: typer.Context,
    action: Annotated[str, typer.Argument(help="The action's name.")],
    given: Annotated[str | None, typer.Option("--input", metavar="JSON", help="Its input.")] = None,
    each: Annotated[
        Path | None,
        typer.Option(metavar="FILE.jsonl", help="Run once for each line; print a result for each."),
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Run an action."""
    from deskhand.cli.display import show_result

    options = Options.of(context, user, as_json)
    with nullcontext() if each is None else only_json_on_stdout(), options.desk() as desk:
        if each is not None and given is not None:
            raise InputError("Give --input or --each, not both.")
        if each is not None:
            raise typer.Exit(_call_each(desk, action, each, options.user))
        result = _call(desk, action, "{}" if given is None else given, "--input", options.user)
        print_json(result.to_json()) if options.as_json else show_result(result)
    raise typer.Exit(exit_status(result))


def _call_each(desk: "Deskhand", action: str, file: Path, user: str) -> int:
    status = DONE
    for number, line in enumerate(_lines(file), 1):
        if line.strip():
            result = _call(desk, action, line, f"Line {number} of {file.name}", user)
            print_json(result.to_json())
            if result.error and result.error["code"] in ("unknown_action", "unknown_user"):
                status = exit_status(result)
            elif result.status != "done":
                status = max(status, FAILED)
            if result.status == "cancelled":
                break
    return status


def _call(desk: "Deskhand", action: str, text: str, origin: str, user: str) -> "Result":
    from deskhand.core.values import from_text
    from deskhand.runs.result import Result

    try:
        given = from_text(text, origin)
    except DeskhandError as error:
        return Result.turned_away(error)
    return desk.call(action, given, user=user)


def _lines(file: Path) -> list[str]:
    """All of them before the first call, so that a file that cannot be read runs nothing."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    if _is_one_json_value_and_not_lines(text):
        raise InputError(f"{file} is one JSON value. Write one object on each line, with no [ ].")
    return text.split("\n")


def _is_one_json_value_and_not_lines(text: str) -> bool:
    """Some lines of an indented file are objects by themselves, and only those would run."""
    try:
        return isinstance(json.loads(text), list) or "\n" in text.strip()
    except (ValueError, RecursionError):
        return False
