"""The `text` kind."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.problems import Report
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.files.documents.reader import read_workspace_text

MAX_TEXT_CHARACTERS = 100_000


class Text(ActionDefinition):
    """A fixed text that an agent reads whole, such as house rules. Its action returns `text`."""

    text: str | None = None
    """The text itself."""
    file: str | None = None
    """Or a file in the workspace that holds it: text, Markdown, HTML, Word or PDF."""
    suppliable: bool = False
    """Whether a caller may supply another text for one run. Without `text` or `file`, a caller
    must."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        description = self.description or f"Gives the text {self.name}."
        yield self.build_action(workspace, self._run, description=description)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        if self.text is not None and self.file is not None:
            report.at("file").error("Give `text` or `file`, and not both.")
        if not (self.text or "").strip() and self.file is None and not self.suppliable:
            report.error("It has no text. Give `text` or `file`, or say `suppliable: true`.")
        with report.at("text").catching():
            self._within_the_limit(self.text or "")

    def check_live(self, caller: Caller, report: Report) -> None:
        if self.file is not None:
            with report.at("file").catching():
                self._read(caller.workspace.folder, self.file)

    async def _run(self, context: Context, given: Json) -> Json:
        if self.suppliable and self.name in context.texts:
            return {"text": self._within_the_limit(context.texts[self.name])}
        if self.file is not None:
            return {
                "text": await asyncio.to_thread(self._read, context.workspace.folder, self.file)
            }
        if self.text is None:
            raise InputError(
                f"{self.name} has no text of its own. Supply one for this run, "
                f"as with --text {self.name}=FILE."
            )
        return {"text": self.text}

    def _read(self, workspace: Path, file: str) -> str:
        try:
            return self._within_the_limit(read_workspace_text(workspace, file))
        except InputError as error:
            raise DefinitionError(error.message) from None

    def _within_the_limit(self, text: str) -> str:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"The text of {self.name} has {len(text):,} characters, and the limit is "
                f"{MAX_TEXT_CHARACTERS:,}. Shorten it, or use the kind `documents`."
            )
        return text
