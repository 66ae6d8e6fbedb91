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


def for_a_model(action: Action, files: Files, *, are_new: bool) -> Action:
    """A model writes names, of records and of files. It is not asked where there is no choice."""
    inputs = in_words(action.inputs)
    for name in _file_inputs(action) if files else ():
        if _goes_without_saying(action, name, files, are_new):
            del inputs[name]
        else:
            names = tuple(each["name"] for each in files)
            inputs[name] = inputs[name].model_copy(update={"options": names})
    return replace(action, inputs=inputs)


def takes_files(action: Action) -> bool:
    return bool(_file_inputs(action))


def with_files(action: Action, given: Json, files: Files, *, are_new: bool) -> Json:
    """The input as a model wrote it, with the attached files where the action takes one."""
    filled = dict(given)
    for name, declared in _file_inputs(action).items():
        said = filled.pop(name, None)
        if not files and (declared.required or said):
            raise InputError(f"{action.name} needs a file. Attach one.", code="unknown_file")
        if files and _goes_without_saying(action, name, files, are_new):
            filled[name] = list(files) if declared.is_list else files[0]
        elif said:
            filled[name] = _named(said, files)
    return filled


def _goes_without_saying(action: Action, name: str, files: Files, are_new: bool) -> bool:
    """The file of an earlier message may have nothing to do with this one, so none is stored."""
    declared = action.inputs[name]
    if not declared.required and name != next(iter(_file_inputs(action))):
        return False  # Or a photo would be its own mask.
    is_meant = are_new or (declared.required and not action.writes)
    return is_meant and (declared.is_list or len(files) == 1)


def _file_inputs(action: Action) -> dict[str, Input]:
    inputs = open_to_callers(action.inputs).items()
    return {name: each for name, each in inputs if each.base_type == FILE and not each.table}


def _named(name: Any, files: Files) -> Any:
    if isinstance(name, list):
        return [_named(each, files) for each in name]
    if named := [each for each in files if each["name"] == name]:
        return named[0]
    nearest = suggestion(str(name), [each["name"] for each in files])
    raise InputError(f"No file {shortened(name)} is attached.{nearest}")
