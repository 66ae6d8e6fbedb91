"""The base of every kind. A kind is one subclass, named in the `deskhand.kinds` entry points."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import field_validator

from deskhand.core.action import Action, Example
from deskhand.core.approval import ApprovalSetting
from deskhand.core.chore import Chore
from deskhand.core.declaration_checks import check_action
from deskhand.core.declarations import expanded
from deskhand.core.link import LinkSetting
from deskhand.core.problems import Report
from deskhand.core.settings import Many, Settings
from deskhand.core.share import ShareSetting
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json

if TYPE_CHECKING:
    from deskhand.core.context import Caller, Context
    from deskhand.core.workspace import Workspace

ACTION = "action"


class Definition(Settings):
    namespace: ClassVar[str]
    """The set of names that it belongs to."""
    read_afresh: ClassVar[bool] = False
    """Rights and credentials: left out of stored snapshots, and taken from today's files."""
    reaches_out: ClassVar[bool] = False
    """Its live check starts a program, or goes to an address or a path, that the definition
    gives. The console leaves that until it is saved, since each may be half typed."""
    name_pattern: ClassVar[tuple[str, str]] = (r"\S(.{0,198}\S)?", "1 to 200 characters")
    file_suffixes: ClassVar[tuple[str, ...]] = ()
    """The files that it claims, in lower case. Each is a definition by itself, unless a document
    names it as its `file`. The loader adds the file's bytes as `content`, in base64."""

    kind: str
    """The kind of definition."""
    name: str
    """The name that other definitions use for it."""
    description: str = ""
    """What it is for. People and models read this."""

    @field_validator("name")
    @classmethod
    def _well_formed(cls, name: str) -> str:
        return cls.checked_name(name)

    @classmethod
    def checked_name(cls, name: str) -> str:
        pattern, rule = cls.name_pattern
        if not re.fullmatch(pattern, name):
            raise ValueError(f"'{name}' cannot be a name here. Use {rule}.")
        return name

    @classmethod
    def built_in(cls) -> Iterable["Definition"]:
        """Definitions that exist unless the workspace has its own of that name."""
        return ()

    @classmethod
    def files_loaded(cls, folder: Path) -> Iterable[Path]:
        """The files besides YAML that this kind has loaded. An edit reloads the workspace."""
        return ()

    def offers(self, workspace: "Workspace") -> Iterable[Action]:
        return ()

    def listed_actions(self, workspace: "Workspace") -> Iterable[Action]:
        """What it offers, as the workspace lists it."""
        return self.offers(workspace)

    def actions_within(self, workspace: "Workspace") -> Iterable[str]:
        """The names of other definitions' actions that a role gets by naming this one."""
        return ()

    def chores(self, workspace: "Workspace") -> Iterable[Chore]:
        return ()

    def attend(self, admin: "Caller") -> None:
        """Each worker calls this about once a second, to look for work. It must be quick."""

    @classmethod
    def attend_all(cls, admin: "Caller", *, thorough: bool) -> None:
        """Like `attend`, once for the kind, also where the workspace has none of it. A worker that
        stops once nothing is due is `thorough`, and this may then take its time."""

    @classmethod
    def ambient_secrets(cls) -> Iterable[str]:
        """Secrets that this kind reads from the environment without any definition."""
        return ()

    def secrets(self) -> Iterable[str]:
        """Values to keep out of traces and messages."""
        return ()

    def check(self, workspace: "Workspace", report: Report) -> None:
        """Report the mistakes that show without a database. Runs at every load."""

    def check_live(self, caller: "Caller", report: Report) -> None:
        """Report the mistakes that show against the live schemas. Runs in `deskhand check`."""


class ActionDefinition(Definition):
    namespace = ACTION
    name_pattern = (
        r"[^\W\d][\w-]{0,47}",
        "at most 48 letters, digits, '_' and '-', starting with a letter",
    )

    has_live_inputs: ClassVar[bool] = False
    """Only a database knows its inputs, so what rests on them is checked in `check_live`."""

    examples: Many[Example] = ()
    """Requests with their inputs. Two or three make a small model far more reliable."""
    before: str | None = None
    """An action that runs first, with the inputs that the two share. It needs no grant of its
    own. Inputs read its output with `from: before.NAME`."""
    outputs: dict[str, Input] = {}
    """The names, types and meanings of what it returns, for models and programs to read."""
    approval: ApprovalSetting = None
    """`required`, or the conditions under which it waits for a person's consent."""
    share: dict[str, ShareSetting] = {}
    """Names for fields of its output. Later inputs read them with `from: shared.NAME`."""
    link: LinkSetting = None
    """The form or address to which the console leads from its rows."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"approval"}

    def declared_inputs(self, workspace: "Workspace") -> Inputs:
        return {}

    def source_used(self, workspace: "Workspace") -> str | None:
        """The source whose tables and SQL an approval's `when` uses."""
        table = getattr(self, "table", None)
        holder = workspace.named("table", table) if isinstance(table, str) else self
        source: str | None = getattr(holder, "source", None)
        return source

    def build_action(
        self,
        workspace: "Workspace",
        run: Callable[["Context", Json], Awaitable[Json]],
        **overrides: Any,
    ) -> Action:
        """The action that this definition describes."""
        shared: dict[str, Any] = {
            "name": self.name,
            "kind": self.kind,
            "description": self.description,
            "inputs": expanded(self.declared_inputs(workspace), workspace),
            "outputs": expanded(self.outputs, workspace),
            "examples": self.examples,
            "before": self.before,
            "approval": self.approval,
            "share": self.share,
            "link": self.link,
        }
        return Action(run=run, **(shared | overrides))

    def listed_actions(self, workspace: "Workspace") -> Iterable[Action]:
        """Only the main action shares values. A chore has nobody to ask, so it needs no consent."""
        offered = {action.name: action for action in self.offers(workspace)}
        main = self.name if self.name in offered else next(iter(offered), None)
        chores = {chore.action for chore in self.chores(workspace)} if self.approval else set()
        for name, action in offered.items():
            approval = None if name in chores and name != main else action.approval
            yield replace(action, approval=approval, share=action.share if name == main else {})

    def check(self, workspace: "Workspace", report: Report) -> None:
        check_action(self, workspace, report)


class WithInputs(ActionDefinition):
    inputs: dict[str, Input] = {}
    """The inputs, by name."""

    def declared_inputs(self, workspace: "Workspace") -> Inputs:
        return self.inputs
