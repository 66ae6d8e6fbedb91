"""Shows a run as it goes: what is being done, and a model's words as they come."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from deskhand.app import Deskhand
from deskhand.cli.artifacts import show_artifacts
from deskhand.cli.display import brief, printable, show_note
from deskhand.cli.options import Options, print_json
from deskhand.cli.result_view import show_result
from deskhand.cli.waiting_view import show_how_to_answer
from deskhand.core.context import COMMIT, LOOKUP, MODEL, PAUSE, REHEARSAL, Event
from deskhand.core.values import Json
from deskhand.runs.result import Result

_SECONDS_BETWEEN_COUNTS = 2.0
_UNANNOUNCED = (COMMIT, LOOKUP, PAUSE, REHEARSAL, "agent")


def followed(
    desk: Deskhand,
    options: Options,
    run: Callable[..., Result],
    *given: Any,
    hint: bool = True,
    **named: Any,
) -> Result:
    """Call a method of the desk as the user, show its progress, and then its result."""
    with Progress(quiet=options.as_json) as progress:
        result = run(*given, user=options.user, on_event=progress.on, **named)
    if options.as_json:
        print_json(result.to_json())
        return result
    progress.show_the_rest(result)
    show_artifacts(desk, options, result)
    if result.waiting and hint:
        show_how_to_answer(options, str(result.run), result.waiting)
    return result


class Progress:
    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._spoken = self._last_spoken = ""
        self._next_count_at = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_the_line()

    def on(self, event: Event) -> None:
        if self._quiet:
            return
        if event.type == "text":
            self._spoken += event.data["text"]
            _write(printable(event.data["text"]))
        elif event.type == "finished":
            self._end_the_line()
        elif event.type == "progress":
            self._show_count(event.data)
        elif sys.stderr.isatty() and event.data["kind"] not in _UNANNOUNCED:
            name, is_model = event.data["name"], event.data["kind"] == MODEL
            show_note(
                f"asking {name}…" if is_model else f"{name} {brief(event.data['input'], 200)}"
            )

    def show_the_rest(self, result: Result) -> None:
        text = str(result.output.get("text", ""))
        show_result(result, text_was_shown=text.strip() == self._last_spoken.strip())

    def _show_count(self, count: Json) -> None:
        if count["done"] == count["total"] or time.monotonic() >= self._next_count_at:
            self._next_count_at = time.monotonic() + _SECONDS_BETWEEN_COUNTS
            amount = f"{count['done']:,} of {count['total']:,} {count.get('unit', '')}"
            show_note(f"{count['what']}: {amount.rstrip()}")

    def _end_the_line(self) -> None:
        if self._spoken:
            _write("\n")
            self._last_spoken, self._spoken = self._spoken, ""


def _write(text: str) -> None:
    """A reader that has gone away does not end the run."""
    with suppress(BrokenPipeError):
        print(text, end="", flush=True)
