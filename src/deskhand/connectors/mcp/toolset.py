"""The `mcp_toolset` kind."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pydantic import Field, field_validator

from deskhand.connectors.mcp.address import Address
from deskhand.connectors.mcp.remote_tool import RemoteTool
from deskhand.core.action import Action, Example
from deskhand.core.approval import Approval, ApprovalSetting
from deskhand.core.context import Caller
from deskhand.core.declaration_checks import check_approval
from deskhand.core.definition import ACTION, ActionDefinition, Definition
from deskhand.core.environment import Secrets, resolve, values_in
from deskhand.core.problems import Report
from deskhand.core.settings import Many, WithShortForm
from deskhand.core.workspace import Workspace

_TOOL_NAME = re.compile(r"[\w.-]{1,128}")
_NAMES_A_CREDENTIAL = re.compile(r"authorization|cookie|(key|token|secret|password)$", re.I)


class McpTool(WithShortForm):
    """A tool of an MCP server. A name alone is short for `{name: NAME}`."""

    key_alone = "name"

    name: str
    """Its name on the server."""
    description: str | None = None
    """What people and models are told of it, in place of the server's description."""
    read_only: bool = False
    """Your word that it changes nothing. It then needs no approval, and a call may be repeated.
    A server's own hint is not taken for this."""
    approval: ApprovalSetting = None
    """Its own rule, in place of the toolset's. `{when: false}` lets it write without asking."""
    examples: Many[Example] = ()
    """Requests with their inputs. Two or three make a small model far more reliable."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"approval"}

    @field_validator("name")
    @classmethod
    def _well_formed(cls, name: str) -> str:
        if not _TOOL_NAME.fullmatch(name):
            raise ValueError(
                f"'{name}' cannot name a tool. List each one by its name, which has at most 128 "
                "letters, digits, '_', '-' and '.'."
            )
        return name


class McpToolset(Definition):
    """Tools of an external MCP server. Each listed tool is an action, `NAME.tool`. The server sees
    one identity for all users, so roles decide only who may call which tool."""

    reaches_out = True
    namespace = ACTION
    name_pattern = ActionDefinition.name_pattern
    read_afresh = True

    command: str | None = None
    """The program of a server that speaks over standard input and output. It starts in the
    workspace's folder, without a shell. May use `${env:NAME}`."""
    args: Many[str] = ()
    """The program's arguments. May use `${env:NAME}`."""
    env: dict[str, str] = {}
    """The program's environment, beside a few variables such as PATH. May use `${env:NAME}`."""
    url: str | None = None
    """The address of a server that speaks Streamable HTTP. May use `${env:NAME}`."""
    headers: dict[str, str] = {}
    """Sent with each request, such as `Authorization: Bearer ${env:NAME}`."""
    tools: Many[McpTool]
    """The tools that may be used. The server's others do not exist here."""
    approval: ApprovalSetting = None
    """The rule for the tools that are not `read_only`. By default, `required`."""
    connect_timeout: float = Field(15, gt=0, le=3600)
    """Seconds that the server may take to start, or to connect, and to list its tools."""
    timeout: float = Field(60, gt=0, le=86_400)
    """Seconds that a call may take."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"approval"}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        for tool in self.tools:
            remote = self.remote(tool, workspace.folder)
            yield Action(
                name=remote.action_name,
                kind=self.kind,
                description=tool.description or "",
                inputs={},
                run=partial(remote.run, {}),
                writes=remote.writes,
                examples=tool.examples,
                approval=tool.approval or (None if tool.read_only else self.approval or Approval()),
                shows_its_changes=True,
                describe=remote.describe,
                describe_in_a_run=remote.describe_in_a_run,
            )

    def remote(self, tool: McpTool, folder: Path) -> RemoteTool:
        address = partial(self.address, folder)
        return RemoteTool(
            self.name, tool.name, address, self.timeout, not tool.read_only, _one_tool_a_server
        )

    def address(self, folder: Path) -> Address:
        return Address(
            toolset=self.name,
            folder=folder,
            command=tuple(map(resolve, [self.command, *self.args])) if self.command else (),
            env=tuple((name, resolve(value)) for name, value in self.env.items()),
            url=resolve(self.url, within_url=True).strip() if self.url else None,
            headers=tuple((name, resolve(value).strip()) for name, value in self.headers.items()),
            connect_timeout=self.connect_timeout,
            secrets=Secrets(self.secrets()),
        )

    def source_used(self, workspace: Workspace) -> None:
        """An approval's `when` uses the source of the first table that it reads."""

    def secrets(self) -> Iterable[str]:
        settings = [self.command, *self.args, self.url, *self.env.values(), *self.headers.values()]
        values = values_in(" ".join(filter(None, settings)))
        values += [value for _, _, value in self._credentials_in_the_file()]
        # A server may quote one line of a key, or a token without its "Bearer".
        lines = [line.strip() for value in values for line in value.splitlines()]
        return [*values, *lines, *(re.sub(r"(?i)^(bearer|basic) +", "", each) for each in lines)]

    def check(self, workspace: Workspace, report: Report) -> None:
        self._check_the_way(report)
        check_approval(self.approval, workspace, report.at("approval"))
        if not self.tools:
            report.at("tools").error("`tools` is empty. List the tools that may be used.")
        for position, tool in enumerate(self.tools):
            check_approval(tool.approval, workspace, report.at("tools", position, "approval"))
            if tool.name in (each.name for each in self.tools[:position]):
                report.at("tools", position).error(f"'{tool.name}' is listed twice.")
        for key, name, _ in self._credentials_in_the_file():
            report.at(key, name).advise("Keep the credential out of the file: write ${env:NAME}.")

    def check_live(self, caller: Caller, report: Report) -> None:
        from deskhand.connectors.mcp.checks import check_against_the_server

        if bool(self.command) != bool(self.url):
            check_against_the_server(self, caller, report)

    def _check_the_way(self, report: Report) -> None:
        if bool(self.command) == bool(self.url):
            report.error("An mcp_toolset needs either `command` or `url`.")
            return
        for key, needed in (("args", "command"), ("env", "command"), ("headers", "url")):
            if getattr(self, key) and not getattr(self, needed):
                report.at(key).error(f"`{key}` goes only with `{needed}`.")

    def _credentials_in_the_file(self) -> list[tuple[str, str, str]]:
        return [
            (key, name, value)
            for key, values in (("env", self.env), ("headers", self.headers))
            for name, value in values.items()
            if value and _NAMES_A_CREDENTIAL.search(name) and "${env:" not in value
        ]


def _one_tool_a_server(caller: Caller) -> Iterable[RemoteTool]:
    workspace = caller.workspace
    for toolset in workspace.all(McpToolset):
        actions = workspace.actions_by_owner.get(toolset.name, ())
        if any(each.granted_to(caller.principal) for each in actions):
            yield toolset.remote(toolset.tools[0], workspace.folder)
