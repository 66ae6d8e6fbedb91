"""The `skill` kind."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in
from deskhand.core.workspace import Workspace
from deskhand.files.documents.reader import read_workspace_text

MAX_SKILL_CHARACTERS = 100_000

Layouts = Mapping[str, Sequence[str]]
"""For each action, the columns of its table."""


class Skill(Definition):
    """Instructions, in Markdown, that go into the system prompt of each agent that names it."""

    namespace = "skill"

    instructions: str | None = None
    """The instructions themselves."""
    file: str | None = None
    """Or a file in the workspace that holds them."""
    columns: dict[str, Many[str]] = {}
    """For an action: the columns that its table has in an answer, in order. The runtime does
    this, whatever the model says."""

    def text(self, folder: Path) -> str:
        text = read_workspace_text(folder, self.file) if self.file else self.instructions or ""
        if len(text) > MAX_SKILL_CHARACTERS:
            raise DefinitionError(
                f"The skill {self.name} has {len(text):,} characters, and the limit is "
                f"{MAX_SKILL_CHARACTERS:,}."
            )
        return text.strip()

    def check(self, workspace: Workspace, report: Report) -> None:
        if self.instructions is not None and self.file is not None:
            report.at("file").error("Give `instructions` or `file`, and not both.")
        if not (self.instructions or "").strip() and not self.file and not self.columns:
            report.error("It says nothing. Give `instructions`, `file` or `columns`.")
        for action, columns in self.columns.items():
            at = report.at("columns", action)
            if workspace.expect_action(action, at) and action not in workspace.actions:
                at.error(f"{action} is several actions. Name the one whose table is meant.")
            if not columns:
                at.error("Name at least one column.")

    def check_live(self, caller: Caller, report: Report) -> None:
        with report.at("file" if self.file else "instructions").catching():
            self.text(caller.workspace.folder)
        for name, wanted in self.columns.items():
            action = caller.workspace.actions.get(name)
            if action and action.columns and not action.guide and action.offered_to(caller):
                known = action.columns(caller, {})
                for column in (each for each in wanted if known and not as_spelt_in(known, each)):
                    message = f"{name} has no column '{column}'.{suggestion(column, known or ())}"
                    report.at("columns", name).error(message)


def laid_out(table: Json, layouts: Layouts) -> Json:
    """A column that the rows lack, such as one hidden from this user, is left out.

    Rows that have none of the columns are of another sort, and stay whole.
    """
    wanted, rows = layouts.get(table["action"]), table["rows"]
    if not wanted or not rows:
        return table
    columns = [found for each in wanted if (found := as_spelt_in(rows[0], each))]
    kept = [{name: row.get(name) for name in columns} for row in rows]
    return table | {"rows": kept} if columns else table
