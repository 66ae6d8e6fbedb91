"""A conversation in a terminal, line by line."""

import re
from pathlib import Path

import typer

from deskhand.app import Deskhand
from deskhand.cli.display import show_error, show_note, show_result
from deskhand.cli.options import WRONG_CALL, Options, exit_status, print_json
from deskhand.cli.progress import followed
from deskhand.cli.trace_view import show_trace
from deskhand.cli.waiting_view import is_for_others
from deskhand.core.values import Json
from deskhand.runs.result import Result

COMMANDS = "/attach FILE adds a file, /new starts afresh, /trace explains, /quit ends."

_HOW_TO_ANSWER = {
    "approval": "Type yes to approve, or no and your reason.",
    "choice": "Type a key from the list, or ask something else.",
    "question": "Type your answer.",
}
_YES = re.compile(r"(?:yes|y|approved?)(?:$|[\s,.:;!]+(?:please[.!]*$)?(.*))", re.IGNORECASE)
_NO = re.compile(r"(?:no|n|reject(?:ed)?)(?:$|[\s,.:;!]+(.*))", re.IGNORECASE)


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
        elif waiting and _is_yes_with_a_condition(line, waiting):
            show_note("Type yes alone to approve what was shown. To change it, type no and why.")
        elif run and waiting and (answer := _answer_in(line, waiting)):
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
        if waiting["type"] == "approval" and is_for_others(self._options, waiting):
            return "Approvers find this with `deskhand waiting`. Type no to withdraw it."
        return _HOW_TO_ANSWER[waiting["type"]]


def _is_yes_with_a_condition(line: str, waiting: Json) -> bool:
    said = _YES.fullmatch(line)
    return waiting["type"] == "approval" and bool(said and said[1])


def _answer_in(line: str, waiting: Json) -> Json | None:
    """None for a message, which is also how a question is answered."""
    if waiting["type"] != "approval":
        return _choice_in(line, waiting) if waiting["type"] == "choice" else None
    if refusal := _NO.fullmatch(line):
        return {"approve": False, "text": refusal[1]}
    return {"approve": True} if _YES.fullmatch(line) else None


def _choice_in(line: str, waiting: Json) -> Json | None:
    """An option's key or its label. Any other number is a slip, which the run then refuses."""
    options = waiting["options"]
    keys = ["none" if each["key"] is None else str(each["key"]) for each in options]
    labelled = [
        key
        for key, each in zip(keys, options, strict=True)
        if line.casefold() in (key.casefold(), each["label"].casefold())
    ]
    if line in keys or line.isdigit():
        return {"choose": line}
    return {"choose": labelled[0] if len(labelled) == 1 else line} if labelled else None
