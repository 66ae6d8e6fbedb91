"""Prints the waiting runs, and the commands that answer one."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from deskhand.cli.display import local_time, out, printable, show_note
from deskhand.cli.options import Options
from deskhand.cli.result_view import show_waiting
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json, to_text
from deskhand.runs.typed_answers import is_for_others


def show_waiting_runs(entries: Sequence[Json], options: Options) -> None:
    if not entries:
        out.print("No run is waiting.")
    for position, entry in enumerate(entries):
        heading = (
            f"Run {entry['run']}: {entry['action']} for {entry['user']}, "
            f"waiting since {local_time(entry['asked_at'])}"
        )
        out.print(Text("\n" * bool(position) + printable(heading), style="bold"), soft_wrap=True)
        show_waiting(entry["waiting"])
        show_how_to_answer(options, entry["run"], entry["waiting"])


def show_how_to_answer(options: Options, run: str, waiting: Json) -> None:
    if waiting["type"] in ("time", "event"):
        show_note(f"A worker will carry it on: {replace(options, user=ADMIN).command('worker')}")
        return
    if waiting["type"] == "task":
        _show_how_to_do(options, run, waiting)
        return
    if waiting["type"] != "approval":
        flag = ("--choose", "KEY") if waiting["type"] == "choice" else ("--text", "ANSWER")
        show_note(f"To go on: {options.command('answer', run, *flag)}")
        return
    needs_another = is_for_others(options.user, waiting)
    approver = replace(options, user="APPROVER") if needs_another else options
    # With the pause's id, the command cannot approve anything but what was shown.
    show_note(f"To go on: {approver.command('answer', run, '--approve', '--pause', waiting['id'])}")
    show_note(f"To refuse: {options.command('answer', run, '--reject', '--text', 'REASON')}")


def _show_how_to_do(options: Options, run: str, task: Json) -> None:
    is_theirs = options.user in (ADMIN, *task["users"]) or options.user != task["requester"]
    is_open = not task["users"] and not task["roles"]
    doer = options if is_theirs or is_open else replace(options, user=[*task["users"], "USER"][0])
    flags = ("--values", to_text(dict.fromkeys(task["form"]))) if task["form"] else ("--approve",)
    show_note(f"To go on: {doer.command('answer', run, *flags, '--pause', task['id'])}")
