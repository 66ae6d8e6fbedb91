"""The `dataset` kind."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal

from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace
from deskhand.data.database import Databases
from deskhand.data.loading.copies import COPY_FILE, Copies
from deskhand.data.loading.recipe import Recipe
from deskhand.data.source import Source
from deskhand.data.table import FieldNote, Table
from deskhand.files.tables.options import ReadOptions

DATASETS = "datasets"


class DatasetField(FieldNote):
    """What people and models should know about one column of a file."""

    type: Literal["string", "integer", "decimal", "boolean", "date", "datetime"] | None = None
    """Its type, where that must not follow from its values. A value that does not fit is an
    error."""


class DatasetSource(Source):
    """The built-in source that holds every dataset."""

    holds_files = True

    def open(self, caller: Caller) -> Copies:
        recipes = tuple(each.recipe() for each in caller.workspace.all(Dataset))
        discreet = not caller.principal.is_admin
        databases = caller.services[Databases]
        make = partial(Copies, databases.stand_in(self), recipes=recipes, discreet=discreet)
        return databases.keep((recipes, discreet), make)


class Dataset(ReadOptions, Table):
    """A CSV, TSV, Excel, JSON Lines or Parquet file that is queried as a read-only table, and
    followed as it changes. All datasets are in the built-in source `datasets`, which speaks
    SQLite's SQL."""

    reaches_out = True

    # A table's keys that a file has no use for.
    source: ClassVar[str] = DATASETS  # type: ignore[misc]
    schema_: ClassVar[None] = None  # type: ignore[misc]
    physical: ClassVar[None] = None  # type: ignore[misc]
    on_create: ClassVar[dict[str, Any]] = {}  # type: ignore[misc]
    on_update: ClassVar[dict[str, Any]] = {}  # type: ignore[misc]

    file: str
    """Its path, relative to the workspace."""
    key: Many[str] = ()
    """The columns that identify a row. An empty or repeated key is an error."""
    fields: dict[str, DatasetField] = {}  # type: ignore[assignment]
    """Notes on columns. A column that is not listed still exists."""

    @classmethod
    def built_in(cls) -> Iterable[Definition]:
        yield DatasetSource(kind="source", name=DATASETS, url=f"sqlite:///{COPY_FILE}")

    def recipe(self) -> Recipe:
        said = self.model_dump(include=set(ReadOptions.model_fields))
        types = tuple((name, each.type) for name, each in self.fields.items() if each.type)
        return Recipe(self.name, self.file, ReadOptions.model_validate(said), self.key, types)

    def check(self, workspace: Workspace, report: Report) -> None:
        if not workspace.get(Source, DATASETS).holds_files:
            report.at("name").error(
                f"Datasets are in the built-in source '{DATASETS}', and the workspace has a source "
                "of that name. Rename it."
            )
        if not Path(self.file).name:
            report.at("file").error("Name the file, as in prices.csv.")

    def check_live(self, caller: Caller, report: Report) -> None:
        copies = self.database(caller)
        if not isinstance(copies, Copies):
            return
        try:
            columns = copies.shape(None, self.name).columns
        except DeskhandError as error:
            report.at("file").error(error.message)
            return
        for field in self.fields:
            with report.at("fields", field).catching():
                self.field_named(field, columns)
        for note in copies.notes(self.name):
            report.at("file").advise(note)
