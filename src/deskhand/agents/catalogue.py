"""Every action and agent of a workspace, and who uses each, for its builders."""

from contextlib import suppress

from deskhand.agents.advice.overview import Overview
from deskhand.agents.member import Member
from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.agents.toolset import Tool
from deskhand.calls.dispatch import definition_of
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.role import Role
from deskhand.data.user import principal_with


class Catalogue:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._overview = workspace, Overview(workspace, [])
        roles = workspace.names(Role.namespace)
        self._holders = {role: principal_with(workspace, "", (role,), {}) for role in roles}

    def actions(self) -> list[Json]:
        listed = (each for each in self._workspace.actions.values() if each.owner != ATTACHED_FILE)
        return [self._entry(each) for each in sorted(listed, key=lambda it: it.name.casefold())]

    def agents(self) -> list[Json]:
        return [*map(self._agent, self._overview.members.values())]

    def _entry(self, action: Action) -> Json:
        return self._in_brief(action) | {
            "description": action.description,
            "needs_approval": action.approval is not None,
            "for_everyone": action.for_everyone,
            "roles": [role for role, holder in self._holders.items() if action.granted_to(holder)],
            "agents": self._agents_that_use(action),
        }

    def _in_brief(self, action: Action) -> Json:
        definition = definition_of(self._workspace, action)
        return {
            "name": action.name,
            "kind": definition.kind,
            "definition": definition.name,
            "writes": self._may_write(action),
        }

    def _agents_that_use(self, action: Action) -> list[str]:
        if action.name in self._overview.members:
            return list(self._overview.members[action.name].parents)
        return list(dict.fromkeys(agent.name for agent, _ in self._overview.uses_of(action)))

    def _may_write(self, action: Action) -> bool:
        """An agent counts as writing whatever it has. Here it does only where a tool does."""
        reached, seen = [action], {action.name}
        for each in reached:
            if each.writes and not (each.name in self._overview.agents or each.may_answer):
                return True
            beneath = self._overview.actions_behind(Tool(action=name) for name in each.uses)
            reached += [used for used in beneath if used.name not in seen]
            seen.update(used.name for used in beneath)
        return False

    def _agent(self, member: Member) -> Json:
        action = self._workspace.actions[member.name]
        tools = {each.name: each for each in self._overview.actions_used_by(member)}.values()
        called = [each for tool in tools for each in tool.uses]
        return self._entry(action) | {
            "description": member.description,
            "display_name": member.display_name or member.name,
            "icon": member.icon,
            "model": getattr(member, "model", None),
            "parents": list(member.parents),
            "asks": [name for name in dict.fromkeys(called) if self._is_an_agent(name)],
            "callers": [self._in_brief(each) for each in self._callers_of(member)],
            "tools": [self._in_brief(each) for each in tools],
        }

    def _callers_of(self, member: Member) -> list[Action]:
        actions = self._workspace.actions.values()
        return [e for e in actions if member.name in e.uses and e.kind not in (AGENT, AGENT_TOOL)]

    def _is_an_agent(self, name: str) -> bool:
        return name in self._workspace.actions and self._workspace.actions[name].kind == AGENT


def signature_of(admin: Caller, action: Action) -> Json:
    """With what only a database or a remote server knows, where it answers."""
    columns, problem = None, None
    try:
        action = action.described_for(admin)
    except DeskhandError as error:
        problem = admin.workspace.secrets().mask_message(error.message)
    with suppress(DeskhandError):
        columns = action.columns(admin, {}) if action.columns else None
    rows = [{"name": n, "type": t, "description": ""} for n, t in (columns or {}).items()]
    return {
        "inputs": _fields(action.inputs),
        "outputs": _fields(action.outputs) or rows,
        "gives_rows": action.columns is not None,
        "problem": problem,
    }


def _fields(declared: Inputs) -> list[Json]:
    return [
        {
            "name": name,
            "type": each.type,
            "description": each.description,
            "required": each.required and each.default is None,
            "filled_from": each.from_,
        }
        for name, each in declared.items()
    ]
