"""`agents` and `route`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.handing_in import json_lines
from deskhand.cli.options import DONE, FAILED, As, AsJson, Options, only_json_on_stdout, print_json
from deskhand.core.errors import InputError

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.core.values import Json


def agents(context: typer.Context, user: As = None, as_json: AsJson = False) -> None:
    """List the agents that a user may talk to."""
    from deskhand.cli.display import show_rows

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        listed = desk.agents(user=options.user)
    if options.as_json:
        print_json({"agents": listed})
        return
    rows = [
        {
            "agent": each["name"],
            "shown as": " ".join(filter(None, [each["icon"], each["display_name"]])),
            "under": ", ".join(each["parents"]),
            "description": each["description"],
        }
        for each in listed
    ]
    show_rows(rows, most=None)


def route(
    context: typer.Context,
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="A message.")] = None,
    agent: Annotated[
        str, typer.Option(metavar="NAME", help="The agent whose scenarios to use.")
    ] = "Assistant",
    each: Annotated[
        Path | None,
        typer.Option(metavar="FILE.jsonl", help="Route the `message` of each line."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="With --each, print `sure` and `candidates` too.")
    ] = False,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Show the scenario that the embeddings pick for a message. It runs nothing."""
    options = Options.of(context, user, as_json)
    with nullcontext() if each is None else only_json_on_stdout(), options.desk() as desk:
        if bool(text) == (each is not None):
            raise InputError("Give a message or --each: one of the two.")
        if each is not None:
            raise typer.Exit(_route_each(desk, agent, each, options.user, explain))
        [decision] = desk.route(agent, [" ".join(text or ())], user=options.user)
        print_json(decision) if options.as_json else _show(decision)


def _route_each(desk: "Deskhand", agent: str, file: Path, user: str, explain: bool) -> int:
    """A line that cannot be read gets its error, and keeps its place."""
    read = [_message_in(line, origin) for origin, line in json_lines(file)]
    decisions = iter(desk.route(agent, [m for m in read if isinstance(m, str)], user=user))
    for each in read:
        if isinstance(each, InputError):
            print_json({"scenario": None, "error": {"code": each.code, "message": each.message}})
        else:
            decision = next(decisions)
            print_json(decision if explain else {"scenario": decision["scenario"]})
    return DONE if all(isinstance(each, str) for each in read) else FAILED


def _message_in(line: str, origin: str) -> str | InputError:
    from deskhand.agents.front_desk import checked_message
    from deskhand.core.values import from_text

    try:
        given = from_text(line, origin)
    except InputError as error:
        return error
    try:
        return checked_message(given["message"])
    except (KeyError, TypeError):
        return InputError(f'{origin} must be an object such as {{"message": "…"}}.')
    except InputError as error:
        return InputError(f"{origin}: {error.message}")


def _show(decision: "Json") -> None:
    from deskhand.cli.display import out, printable, show_rows

    doubt = "" if decision["sure"] else " The embeddings are unsure, so a run would ask the model."
    verdict = f"Scenario: {decision['scenario']}." if decision["scenario"] else "Out of scope."
    out.print(printable(verdict + doubt), soft_wrap=True)
    show_rows([{"scenario": n, "score": round(s, 2)} for n, s in decision["candidates"].items()])
