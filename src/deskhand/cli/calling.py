"""`actions` and `call`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.handing_in import Texts, json_lines, supplied_texts, with_paths
from deskhand.cli.options import (
    DONE,
    FAILED,
    As,
    AsJson,
    Expires,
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
    texts: Texts = None,
    background: Annotated[
        bool, typer.Option("--background", help="Leave the run for a worker, and do not wait.")
    ] = False,
    expires: Expires = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Run an action."""
    from deskhand.cli.progress import followed

    options = Options.of(context, user, as_json)
    with nullcontext() if each is None else only_json_on_stdout(), options.desk() as desk:
        if each is not None and given is not None:
            raise InputError("Give --input or --each, not both.")
        settings = {"texts": supplied_texts(texts), "expires": expires}
        caller = _Caller(desk, action, options.user, settings, background)
        if each is not None:
            raise typer.Exit(_call_each(caller, each, options.user))
        result = followed(desk, options, caller.call, "{}" if given is None else given, "--input")
    raise typer.Exit(exit_status(result))


class _Caller:
    def __init__(
        self, desk: "Deskhand", action: str, user: str, settings: dict[str, Any], background: bool
    ) -> None:
        self._desk, self._action, self._background = desk, action, background
        self._settings = settings
        self._schema = desk.input_schema(action, user=user)

    def call(self, text: str, origin: str, *, user: str, on_event: Any = None) -> "Result":
        from deskhand.core.values import from_text
        from deskhand.runs.result import turned_away

        try:
            given = with_paths(from_text(text, origin), self._schema)
        except DeskhandError as error:
            return turned_away(error)
        if self._background:
            return self._desk.start(self._action, given, user=user, **self._settings)
        return self._desk.call(self._action, given, user=user, on_event=on_event, **self._settings)


def _call_each(caller: _Caller, file: Path, user: str) -> int:
    statuses = set()
    for origin, line in json_lines(file):
        result = caller.call(line, origin, user=user)
        print_json(result.to_json())
        statuses.add(FAILED if result.error else exit_status(result))
        if result.status == "cancelled":
            break
    return FAILED if FAILED in statuses else max(statuses, default=DONE)
