"""`ask` and `chat`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import WRONG_CALL, As, AsJson, Options, exit_status, print_json

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.runs.result import Result

Agent = Annotated[
    str | None, typer.Option(metavar="NAME", help="The agent to talk to. [default: Assistant]")
]
Conversation = Annotated[str | None, typer.Option(metavar="ID", help="Carry this one on.")]


def ask(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="What to ask.")],
    agent: Agent = None,
    conversation: Conversation = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Ask an agent, in plain words."""
    from deskhand.cli.display import show_note

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        result = _exchange(desk, options, " ".join(text), agent, conversation)
        if result.run and not options.as_json:
            show_note(f"run {result.run}, conversation {result.conversation}")
    raise typer.Exit(exit_status(result))


def chat(
    context: typer.Context,
    agent: Agent = None,
    conversation: Conversation = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Talk to an agent. /new starts afresh, /trace shows the last run, and /quit ends."""
    from deskhand.cli.display import show_note
    from deskhand.cli.trace_view import show_trace

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        desk.conversations(user=options.user, limit=1)  # Refuses a wrong user before any typing.
        show_note(f"You are {options.user}. /new starts afresh, /trace explains, /quit ends.")
        last_run = None
        for line in _typed_lines(prompting=sys.stdin.isatty() and not options.as_json):
            if line == "/new":
                conversation = None
            elif line == "/trace" and last_run:
                trace = desk.trace(last_run, user=options.user)
                print_json(trace) if options.as_json else show_trace(trace)
            elif line.startswith("/") and line[1:].isalpha():
                show_note("The commands are /new, /quit and, after a question, /trace.")
            else:
                result = _exchange(desk, options, line, agent, conversation)
                if result.run is None and exit_status(result) == WRONG_CALL:
                    raise typer.Exit(WRONG_CALL)
                conversation, last_run = result.conversation or conversation, result.run
        if conversation:
            show_note(f"To carry on: {_command_to_carry_on(options, conversation)}")


def _command_to_carry_on(options: Options, conversation: str) -> str:
    folder = [] if options.folder == Path() else ["-C", str(options.folder)]
    chat = ["chat", "--as", options.user, "--conversation", conversation]
    return shlex.join(["deskhand", *folder, *chat])


def _exchange(
    desk: "Deskhand", options: Options, text: str, agent: str | None, conversation: str | None
) -> "Result":
    from deskhand.cli.progress import Progress

    with Progress(quiet=options.as_json) as progress:
        result = desk.ask(
            text, user=options.user, agent=agent, conversation=conversation, on_event=progress.on
        )
    print_json(result.to_json()) if options.as_json else progress.show_the_rest(result)
    return result


def _typed_lines(*, prompting: bool) -> Iterator[str]:
    if prompting:
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives input() its editing keys)
    while True:
        try:
            line = input("\n> " if prompting else "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line in ("/quit", "/exit"):
            return
        if line:
            yield line
