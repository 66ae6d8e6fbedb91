"""What all commands share: the options, the exit statuses, and how an error is reported."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.core.errors import DeskhandError

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.runs.result import Result

DONE, FAILED, WRONG_CALL, WAITING = 0, 1, 2, 3
_WRONG_CALLS = (
    "invalid_input",
    "invalid_definition",
    "invalid_source",
    "invalid_rule",
    "missing_environment",
    "missing_table",
    "broken_reference",
    "unknown_action",
    "unknown_user",
    "unknown_run",
    "unknown_conversation",
)

As = Annotated[
    str | None, typer.Option("--as", metavar="USER", help="Act as this user. [default: admin]")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000_000, help="How many to list.")]


@dataclass(frozen=True)
class Options:
    folder: Path
    user: str = "admin"
    as_json: bool = False

    @classmethod
    def of(cls, context: typer.Context, user: str | None, as_json: bool) -> "Options":
        """`--as` and `--json` may stand before the command or after it."""
        shared: Options = context.obj
        return cls(shared.folder, shared.user if user is None else user, as_json or shared.as_json)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except DeskhandError as error:
            from deskhand.cli.display import show_error
            from deskhand.runs.result import Result

            result = Result.turned_away(error)
            print_json(result.to_json()) if self.as_json else show_error(error.message)
            raise typer.Exit(exit_status(result)) from None

    @contextmanager
    def desk(self) -> Iterator["Deskhand"]:
        from deskhand.app import Deskhand

        with self.reporting_errors(), Deskhand.open(self.folder) as desk:
            yield desk


def exit_status(result: "Result") -> int:
    if result.error and result.error["code"] in _WRONG_CALLS:
        return WRONG_CALL
    return {"done": DONE, "waiting": WAITING}.get(result.status, FAILED)


def print_json(value: Any) -> None:
    """On one line, and in ASCII, which no terminal or line reader can take for anything else."""
    typer.echo(json.dumps(value, allow_nan=False))
