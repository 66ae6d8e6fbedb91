"""A conversation in a terminal, line by line."""

from pathlib import Path

import typer

from deskhand.app import Deskhand
from deskhand.cli.display import show_error, show_note
from deskhand.cli.options import WRONG_CALL, Options, exit_status, print_json
from deskhand.cli.progress import followed
from deskhand.cli.result_view import show_result
from deskhand.cli.trace_view import show_trace
from deskhand.core.values import Json
from deskhand.runs.result import Result
from deskhand.runs.typed_answers import (
    HOW_TO_ANSWER,
    YES_ALONE,
    answer_in,
    is_for_others,
    is_yes_with_a_condition,
)

COMMANDS = "/attach FILE adds a file, /new starts afresh, /trace explains, /quit ends."


class Chat:
    def __init__(
        self, desk: Deskhand, options: Options, agent: str | None, conversation: str | None
    ) -> None:
        self._desk, self._options, self._agent = desk, options, agent
        self.conversation = conversation
        waiting = desk.waiting(user=options.user) if conversation else []
        own = [each["run"] for each in waiting if each["conversation"] == conversation]
        self._last = desk.result(own[-1], user=options.user) if own else None
        self._files: list[Path] = []
        if self._last:
            print_json(self._last.to_json()) if options.as_json else show_result(self._last)
            self._note(self._last)

    def take(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        run, waiting = (self._last.run, self._last.waiting) if self._last else (None, None)
        if line == "/new":
            self.conversation, self._last, self._files = None, None, []
        elif line == "/trace" and run:
            trace = self._desk.trace(run, user=self._options.user)
            print_json(trace) if self._options.as_json else show_trace(trace)
        elif command == "/attach" and rest:
            self._attach(Path(rest.strip(" '\"")).expanduser())
        elif line.startswith("/") and line[1:].isalpha():
            show_note(f"The commands are these. {COMMANDS}")
        elif waiting and is_yes_with_a_condition(line, waiting):
            show_note(YES_ALONE)
        elif run and waiting and (answer := answer_in(line, waiting)):
            answer["pause"] = waiting["id"]
            self._note(
                followed(self._desk, self._options, self._desk.answer, run, hint=False, **answer)
            )
        else:
            self._ask(line)

    def _attach(self, file: Path) -> None:
        if file.is_file():
            self._files.append(file)
            show_note(f"{file.name} goes with your next message.")
        else:
            show_error(f"There is no file {file}.")

    def _ask(self, message: str) -> None:
        files, self._files = self._files, []
        addressed: Json = {"agent": self._agent, "conversation": self.conversation, "files": files}
        result = followed(
            self._desk, self._options, self._desk.ask, message, hint=False, **addressed
        )
        if result.run is None and exit_status(result) == WRONG_CALL and not files:
            raise typer.Exit(WRONG_CALL)
        self._note(result)

    def _note(self, result: Result) -> None:
        if result.run:
            self.conversation, self._last = result.conversation, result
        if result.waiting and not self._options.as_json:
            show_note(self._how_to_answer(result.waiting))

    def _how_to_answer(self, waiting: Json) -> str:
        if waiting["type"] == "approval" and is_for_others(self._options.user, waiting):
            return "Approvers find this with `deskhand waiting`. Type no to withdraw it."
        return HOW_TO_ANSWER[waiting["type"]]
