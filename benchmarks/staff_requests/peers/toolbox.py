"""What a peer is given: the actions that the Assistant can reach for one user, in one list.

Each is called through Deskhand as that user, so a peer has the same rights, lookups, validation and
approvals. It is told their descriptions and examples, the tables of each `explore` action, the
agents' personas and skills, the user's name and the date.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.types import in_words, object_schema
from deskhand.core.values import Json, plain


class Toolbox:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        reached = {each.name: each for each in self._reached_from("Assistant")}
        # Its persona is about handing requests on, which would only mislead a peer.
        del reached["Assistant"]
        self._agents = [each.name for each in reached.values() if each.kind == "agent"]
        self.actions = {
            name.replace(".", "_"): each for name, each in reached.items() if _stands_alone(each)
        }

    @property
    def tools(self) -> list[Json]:
        return [
            {
                "name": name,
                "description": self._described(action),
                "parameters": object_schema(in_words(action.inputs)),
            }
            for name, action in self.actions.items()
        ]

    @property
    def instructions(self) -> str:
        workspace = self._caller.workspace
        agents = [each for each in workspace if each.kind == "agent" and each.name in self._agents]
        used = {name for each in agents for name in each.skills}
        skills = [each for each in workspace if each.kind == "skill" and each.name in used]
        lines = [
            *(each.persona for each in agents),
            *(each.instructions for each in skills),
            f"The user is {self._caller.principal.name}. Today is {datetime.now(UTC):%A, %F}.",
        ]
        return "\n".join(filter(None, lines))

    def _reached_from(self, name: str) -> Iterator[Action]:
        """The name is an action's, or that of a definition with several."""
        workspace = self._caller.workspace
        if name not in workspace.actions:
            for each in workspace.actions_by_owner[name]:
                yield from () if each.only_by_name else self._reached_from(each.name)
        elif action := workspace.actions[name].offered_to(self._caller):
            yield action
            for each in action.uses if action.kind == "agent" else ():
                yield from self._reached_from(each)

    def _described(self, action: Action) -> str:
        tables = [action.guide(self._caller, "").instructions] if action.guide else []
        examples = [
            f"Example: {each.ask} -> {json.dumps(plain(each.input), ensure_ascii=False)}"
            for each in action.examples
        ]
        return "\n".join([action.description, *tables, *examples])


def _stands_alone(action: Action) -> bool:
    """An input that another step of a Deskhand agent shares cannot be given by a peer."""
    shared = any((each.from_ or "").startswith("shared.") for each in action.inputs.values())
    return action.kind != "agent" and not shared
