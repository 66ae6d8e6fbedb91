"""The files that came with a message: how a model names them, and how an action gets them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deskhand.core.action import Action, Actions
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.files import ATTACHED_FILE, FILE
from deskhand.core.types import Input, in_words, open_to_callers
from deskhand.core.values import Json

Files = Sequence[Json]
READ, ANSWER = f"{ATTACHED_FILE}.read", f"{ATTACHED_FILE}.answer"


def readers(actions: Actions, files: Files) -> Actions:
    return {name: actions[name] for name in (READ, ANSWER) if files and name in actions}


def announced(message: str, files: Files) -> str:
    names = ", ".join(each["name"] for each in files)
    return f"{message}\n\n[Attached: {names}]" if files else message


def for_a_model(action: Action, files: Files) -> Action:
    """A model writes names, of records and of files. It is not asked where there is no choice."""
    inputs = in_words(action.inputs)
    for name, declared in _file_inputs(action).items():
        if files and (declared.is_list or len(files) == 1):
            del inputs[name]
        elif files:
            names = tuple(each["name"] for each in files)
            inputs[name] = inputs[name].model_copy(update={"options": names})
    return replace(action, inputs=inputs)


def takes_files(action: Action) -> bool:
    return bool(_file_inputs(action))


def with_files(action: Action, given: Json, files: Files) -> Json:
    """The input as a model wrote it, with the attached files where the action takes one."""
    filled = dict(given)
    for name, declared in _file_inputs(action).items():
        if files:
            filled[name] = list(files) if declared.is_list else _named(given.get(name), files)
        elif declared.required or given.get(name):
            raise InputError(f"{action.name} needs a file. Attach one.", code="unknown_file")
    return filled


def _file_inputs(action: Action) -> dict[str, Input]:
    inputs = open_to_callers(action.inputs).items()
    return {name: each for name, each in inputs if each.base_type == FILE and not each.table}


def _named(name: Any, files: Files) -> Json | None:
    named = [each for each in files if each["name"] == name or len(files) == 1]
    if not named and name is not None:
        nearest = suggestion(str(name), [each["name"] for each in files])
        raise InputError(f"No file {shortened(name)} is attached.{nearest}")
    return named[0] if named else None
