"""`usage`."""

from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import As, AsJson, Options, print_json

if TYPE_CHECKING:
    from deskhand.core.values import Json

_COUNTS = {
    "calls": "model_calls",
    "input": "input_tokens",
    "cached": "cached_tokens",
    "output": "output_tokens",
}


def usage(
    context: typer.Context,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUPS",
            help="Some of user, action, agent, model, day and month. [default: user,agent,model]",
        ),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DAY", help="The first day, in UTC, such as 2026-03-01.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="The last day.")] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Show the tokens that models have used, and their cost."""
    from deskhand.llm.usage.report import USUAL_GROUPS

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        report = desk.usage(by=by or USUAL_GROUPS, since=since, until=until, user=options.user)
    print_json(report) if options.as_json else _show(report)


def _show(report: "Json") -> None:
    from deskhand.cli.display import counted, out, show_note, show_rows

    total, rows = report["total"], report["rows"]
    if not rows:
        out.print("No calls of a model.")
        return
    groups = [name for name in rows[0] if name not in total]
    show_rows([{name: row[name] for name in groups} | _figures(row) for row in rows], most=None)
    if report["truncated"]:
        show_note(f"These are the first {len(rows):,} rows. The total counts all.")
    calls = counted(total["model_calls"], "call")
    tokens = counted(total["input_tokens"] + total["output_tokens"], "token")
    out.print(f"Total: {calls}, {tokens}, cost {_cost(total)}.", soft_wrap=True)


def _figures(row: "Json") -> "Json":
    return {heading: row[name] for heading, name in _COUNTS.items()} | {"cost": _cost(row)}


def _cost(row: "Json") -> str:
    known = f"{Decimal(str(row['known_cost'])):f}"
    if not row["unpriced_calls"]:
        return known
    return "unknown" if row["unpriced_calls"] == row["model_calls"] else f"{known} + unknown"
