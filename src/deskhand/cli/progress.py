"""Shows a run as it goes: what is being done, and a model's words as they come."""

import sys
from contextlib import suppress
from typing import Self

from deskhand.cli.display import brief, printable, show_note, show_result
from deskhand.core.context import COMMIT, MODEL, Event
from deskhand.runs.result import Result


class Progress:
    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._spoken = self._last_spoken = ""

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
        elif sys.stderr.isatty() and event.data["kind"] not in (COMMIT, "agent"):
            name, is_model = event.data["name"], event.data["kind"] == MODEL
            show_note(
                f"asking {name}…" if is_model else f"{name} {brief(event.data['input'], 200)}"
            )

    def show_the_rest(self, result: Result) -> None:
        text = result.output.get("text", "")
        show_result(result, text_was_shown=text.strip() == self._last_spoken.strip())

    def _end_the_line(self) -> None:
        if self._spoken:
            _write("\n")
            self._last_spoken, self._spoken = self._spoken, ""


def _write(text: str) -> None:
    """A reader that has gone away does not end the run."""
    with suppress(BrokenPipeError):
        print(text, end="", flush=True)
