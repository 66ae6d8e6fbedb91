"""What all commands share: the options, the exit statuses, and how an error is reported."""

import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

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
    "unknown_file",
    "unknown_artifact",
    "unknown_case",
    "unknown_token",
)

_real_stdout: ContextVar[TextIO | None] = ContextVar("real_stdout", default=None)

As = Annotated[
    str | None, typer.Option("--as", metavar="USER", help="Act as this user. [default: admin]")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Expires = Annotated[
    str | None,
    typer.Option(metavar="DURATION", help="Cancel the run if it waits this long, such as 2h."),
]
Run = Annotated[str | None, typer.Argument(help="The run's id. [default: the newest]")]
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

    def command(self, *words: str) -> str:
        """A command for this workspace and user, as it would be typed."""
        folder = [] if self.folder == Path() else ["-C", str(self.folder)]
        user = [] if self.user == Options.user else ["--as", self.user]
        return shlex.join(["deskhand", *folder, *words, *user])

    def newest_run(self, desk: "Deskhand") -> str:
        from deskhand.core.errors import InputError

        for each in desk.runs(user=self.user, limit=1):
            return str(each["run"])
        raise InputError("There are no runs yet.", code="unknown_run")

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Ends the command with one message, whatever goes wrong in the block."""
        try:
            with only_json_on_stdout() if self.as_json else nullcontext():
                yield
        except (typer.Exit, typer.Abort, typer.TyperException, BrokenPipeError):
            raise
        except (Exception, KeyboardInterrupt) as error:
            from deskhand.cli.result_view import show_result

            result = _result_of(error)
            print_json(result.to_json()) if self.as_json else show_result(result)
            raise typer.Exit(exit_status(result)) from None

    @contextmanager
    def desk(self) -> Iterator["Deskhand"]:
        with self.reporting_errors():
            from deskhand.app import Deskhand

            with Deskhand.open(self.folder) as desk:
                yield desk


def _result_of(error: Exception | KeyboardInterrupt) -> "Result":
    from deskhand.runs.result import Result, expected, turned_away

    if isinstance(error, KeyboardInterrupt):
        return Result(run=None, status="cancelled")
    return turned_away(expected(error))


def exit_status(result: "Result") -> int:
    if result.error and result.error["code"] in _WRONG_CALLS:
        return WRONG_CALL
    return {"done": DONE, "running": DONE, "waiting": WAITING}.get(result.status, FAILED)


def print_json(value: Any) -> None:
    """On one line, and in ASCII, which no terminal or line reader can take for anything else."""
    typer.echo(json.dumps(value, allow_nan=False), file=_real_stdout.get())


@contextmanager
def only_json_on_stdout() -> Iterator[None]:
    """Sends all other output, such as a Python action's `print`, to standard error."""
    token = _real_stdout.set(_real_stdout.get() or sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _real_stdout.reset(token)
