"""`ask` and `chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from deskhand.cli.handing_in import Texts, supplied_texts
from deskhand.cli.options import As, AsJson, Expires, Options, exit_status

Agent = Annotated[
    str | None, typer.Option(metavar="NAME", help="The agent to talk to. [default: Assistant]")
]
Conversation = Annotated[str | None, typer.Option(metavar="ID", help="Carry this one on.")]


def ask(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="What to ask.")],
    agent: Agent = None,
    conversation: Conversation = None,
    attach: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A file for the agent to read.")
    ] = None,
    texts: Texts = None,
    expires: Expires = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Ask an agent, in plain words."""
    from deskhand.cli.display import show_note
    from deskhand.cli.progress import followed

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        handed_in: dict[str, Any] = {"files": attach or (), "texts": supplied_texts(texts)}
        handed_in["expires"] = expires
        result = followed(
            desk,
            options,
            desk.ask,
            " ".join(text),
            agent=agent,
            conversation=conversation,
            **handed_in,
        )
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
    """Talk to an agent. /attach FILE adds a file, /new starts afresh, /trace shows the last run,
    and /quit ends."""
    from deskhand.cli.chat import COMMANDS, Chat
    from deskhand.cli.display import show_note

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        known = {each["name"]: each for each in desk.agents(user=options.user)}
        show_note(f"You are {options.user}. {COMMANDS}")
        for suggested in known.get(agent or "Assistant", {}).get("suggestions", ()):
            show_note(f"Try: {suggested}")
        talk = Chat(desk, options, agent, conversation)
        for line in _typed_lines(prompting=sys.stdin.isatty() and not options.as_json):
            talk.take(line)
        if talk.conversation:
            command = options.command("chat", "--conversation", talk.conversation)
            show_note(f"To carry on: {command}")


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
