"""Saves a run's case as a new file in the workspace."""

import re
import tempfile
from pathlib import Path

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, InputError
from deskhand.core.problems import Problem
from deskhand.core.values import Json
from deskhand.core.yaml_files import EVALS_FOLDER
from deskhand.evals.reading import read_cases
from deskhand.evals.recording.case import Recording
from deskhand.evals.recording.yaml_text import as_blocks

_LONGEST_STEM = 40


def save_case(maker: Caller, run: str, name: str | None, *, alone: bool) -> Json:
    recording = Recording(maker, run, alone=alone)
    case = ({"name": name.strip()} if name and name.strip() else {}) | recording.case()
    # Changed rows are kept unmasked, and a value may have become a secret since the run.
    case = maker.workspace.secrets().mask(case)
    notes, run = recording.notes(), recording.run.id
    heading = [f"Recorded from the run {run}. Change `expect` wherever that run was wrong.", *notes]
    text = "".join(f"# {line}\n" for line in heading) + as_blocks({"cases": [case]})
    _insist_on_readable(text, run)
    title = case.get("name") or case.get("ask") or case["call"]
    stem = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:_LONGEST_STEM].strip("-")
    file = f"{EVALS_FOLDER}/{stem or 'case'}-{run[:8]}.yaml"
    _create(maker.workspace.folder, file, text)
    return {"file": file, "text": text, "notes": notes}


def _insist_on_readable(text: str, run: str) -> None:
    problems: list[Problem] = []
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, "case.yaml")).write_text(text, encoding="utf-8")
        read_cases(Path(folder), [draft], problems)
    if problems:
        raise InputError(f"The run {run} does not fit in a file of cases. {problems[0].message}")


def _create(workspace: Path, file: str, text: str) -> None:
    path = workspace / file
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as new:
            new.write(text)
    except OSError as error:
        if path.exists():
            cause = f"{file} exists already. Delete it, or give the case another name."
            raise DeskhandError(cause, code="file_exists") from None
        cause = f"{file} cannot be written: {error.strerror}."
        raise DeskhandError(cause, code="cannot_write") from None
