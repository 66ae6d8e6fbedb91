"""The two workspaces that the requests are put to, and where their cases are."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.samples import SEED
from deskhand.core.loader import LiveWorkspace
from deskhand.core.problems import InvalidWorkspace, Problem
from deskhand.evals.checks import check_cases
from deskhand.evals.reading import Entry, read_cases
from deskhand.evals.scratch import Bench
from deskhand.llm.models import Models
from deskhand.starter.demo import demo_draft

NAMES = ("demo", "chinook")


def cases_file(name: str, *, tuning: bool) -> Path:
    return Path(__file__).with_name("tuning" if tuning else "reported") / f"{name}.yaml"


def sampled(places: dict[Path, Path], each_tag: int) -> dict[Path, Path]:
    """Puts a seeded sample of the cases beside each workspace, with so many of each first tag."""
    files = {folder: YAML().load(cases) for folder, cases in places.items()}
    cases = [case for file in files.values() for case in file["cases"]]
    random.Random(SEED).shuffle(cases)
    tags = {case["tags"][0] for case in cases}
    kept = [case for tag in tags for case in [c for c in cases if c["tags"][0] == tag][:each_tag]]
    samples = {folder: folder.with_suffix(f".{each_tag}.yaml") for folder in files}
    for folder, file in files.items():
        file["cases"] = [case for case in file["cases"] if case in kept]
        YAML().dump(file, samples[folder])
    return {folder: samples[folder] for folder in files if files[folder]["cases"]}


def build(name: str, folder: Path, shared: Path) -> None:
    if name == "demo":
        demo_draft().write(folder)
        return
    definitions = ("data.yaml", "sales.yaml", "billing.yaml")
    files = {each: shared / "workspaces/chinook" / each for each in definitions}
    files["chinook.db"] = shared / "data/chinook/Chinook_Sqlite.sqlite"
    if missing := [str(file) for file in files.values() if not file.is_file()]:
        raise SystemExit(f"SHARED lacks {', '.join(missing)}.")
    folder.mkdir()
    for own, original in files.items():
        shutil.copyfile(original, folder / own)


@contextmanager
def opened(folder: Path, cases: Path) -> Iterator[tuple[Bench, list[Entry]]]:
    """The cases, checked as `deskhand eval` checks them, and the maker of their scratch desks."""
    problems: list[Problem] = []
    entries = read_cases(folder, [cases], problems)
    with tempfile.TemporaryDirectory() as copies:
        bench = Bench(LiveWorkspace(folder), Path(copies))
        with bench.scratch(Models()) as scratch:
            check_cases(entries, scratch, problems)
        if problems:
            raise InvalidWorkspace(problems)
        yield bench, entries
