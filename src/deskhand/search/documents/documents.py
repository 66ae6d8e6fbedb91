"""The `documents` kind."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from deskhand.core.action import Action
from deskhand.core.chore import Chore
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.errors import SourceError
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import check_model_name, models_for
from deskhand.llm.embedders import check_embedding_model
from deskhand.llm.sending import Sending
from deskhand.search.documents import browsing, upkeep
from deskhand.search.documents.access import matches
from deskhand.search.documents.attached import AttachedFile
from deskhand.search.documents.operations import Operations
from deskhand.search.documents.shelf import Shelf

MAX_QUESTION_CHARACTERS = 2_000
MAX_ROWS = 50

_FILE = Input(description="The document's name.", max=2000)
_ANSWER = {
    "question": Input(description="The question, in the user's words.", max=MAX_QUESTION_CHARACTERS)
}
_SEARCH = {
    "text": Input(description="A question, some words or a code.", max=MAX_QUESTION_CHARACTERS),
    "limit": Input(type="integer", description="The most rows.", default=5, min=1, max=MAX_ROWS),
    "file": Input(description="Only this document.", required=False, max=2000),
}
_READ = {
    "file": _FILE,
    "page": Input(type="integer", description="Only this page of a PDF.", required=False, min=1),
    "section": Input(description="Only what is under this heading.", required=False, max=2000),
    "part": Input(type="integer", description="Which part of a long text.", default=1, min=1),
}
_ADD = {
    "file": Input(type="file", description="The document."),
    "name": Input(description="Its name here, if not its own: sales/terms.pdf.", required=False),
}


class Documents(ActionDefinition):
    """PDF, Word, Markdown, HTML and text files to ask questions of. It offers `NAME.answer`,
    `NAME.search`, `NAME.read` and `NAME.list`, and to administrators `NAME.sync`, and with uploads
    `NAME.add` and `NAME.remove`."""

    # `access` is a right, and one index serves every run, however old.
    read_afresh = True
    reaches_out = True

    folder: str | None = None
    """The folder to read, with those below it: relative to the workspace, or absolute."""
    uploads: bool | None = None
    """Whether documents can be added, which the state then holds. By default, only where there
    is no `folder`."""
    access: dict[str, Many[str]] | None = None
    """For each role, patterns for the files that it sees, such as `["*", "!pay/*"]`: the last
    match wins, and a role that is not listed sees none. By default, a grant of the actions shows
    every file."""
    model: str = "standard"
    """The model or alias that answers."""
    embedding_model: str | None = None
    """The `model` that embeds the passages; the embedded MiniLM by default."""

    @classmethod
    def built_in(cls) -> Iterable[Definition]:
        yield AttachedFile(kind="documents", name=ATTACHED_FILE)

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"access", "folder"}

    @property
    def takes_uploads(self) -> bool:
        return self.folder is None if self.uploads is None else self.uploads

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return _ANSWER

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        operations = Operations(self._shelf, self.model)
        operation = partial(self.build_action, workspace, tailor=self._tailor)
        yield operation(
            operations.answer,
            name=f"{self.name}.answer",
            description=self.description or f"Answers a question from the {self.name} documents.",
            answers_in_words=True,
        )
        further = partial(operation, examples=(), outputs={})
        for name, how, inputs, description in (
            ("search", browsing.search, _SEARCH, "Finds the passages on a subject in {}."),
            ("read", browsing.read, _READ, "Reads a document of {}, or a page or section of it."),
            ("list", browsing.list_files, {}, "Lists the documents of {}."),
        ):
            yield further(
                partial(operations.browse, how),
                name=f"{self.name}.{name}",
                description=description.format(self.name),
                inputs=inputs,
                informs_only=name != "list",
            )
        yield from self._administration(partial(further, administrative=True), operations)

    def _administration(
        self, operation: Callable[..., Action], operations: Operations
    ) -> Iterable[Action]:
        offered: list[tuple[str, object, Inputs, str]] = [
            ("sync", operations.sync, {}, "Reads and embeds what has changed in {}.")
        ]
        if self.takes_uploads:
            offered += [
                ("add", operations.add, _ADD, "Adds a document to {}, or replaces one."),
                ("remove", operations.remove, {"file": _FILE}, "Removes an upload from {}."),
            ]
        for name, run, inputs, description in offered:
            yield operation(
                run,
                name=f"{self.name}.{name}",
                description=description.format(self.name),
                inputs=inputs,
                writes=name != "sync",
                before=None,
            )

    def chores(self, workspace: Workspace) -> Iterable[Chore]:
        yield Chore(f"{self.name}.sync", timedelta(minutes=1), needed=self._needs_a_sync)

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        if action.answers_in_words:
            data = ["The question", f"The passages of {self.name} that bear on it"]
            yield Sending("language", models_for(workspace, self.model), data)
        texts = ("The words that are searched for", f"The text of the documents in {self.name}")
        yield Sending.to_embed(workspace, self.embedding_model, *texts)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        if self.folder is None and not self.takes_uploads:
            report.at("uploads").error("Without uploads, it needs a `folder` to read.")
        with report.at("model").catching():
            check_model_name(workspace, self.model)
        if self.embedding_model is not None:
            check_embedding_model(workspace, self.embedding_model, report.at("embedding_model"))
        for role, patterns in (self.access or {}).items():
            workspace.expect("role", role, report.at("access", role))
            if patterns and all(pattern.startswith("!") for pattern in patterns):
                report.at("access", role).advise('This only leaves files out. Put "*" first.')

    def check_live(self, caller: Caller, report: Report) -> None:
        try:
            files = self._shelf(caller).in_the_folder()
        except SourceError as error:
            report.at("folder").error(error.message)
            return
        for role, patterns in () if self.takes_uploads else (self.access or {}).items():
            for position, pattern in enumerate(patterns):
                if not any(matches(pattern, file) for file in files):
                    report.at("access", role, position).advise(f"No file matches '{pattern}'.")

    def _shelf(self, caller: Caller) -> Shelf:
        return Shelf(
            caller, self.name, self.folder, self.takes_uploads, self.access, self.embedding_model
        )

    def _needs_a_sync(self, caller: Caller) -> bool:
        return upkeep.is_behind(self._shelf(caller))

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        if self.access is None or caller.principal.is_admin:
            return action
        return action if any(self.access.get(role) for role in caller.principal.roles) else None
