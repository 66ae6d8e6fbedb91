"""What each child of an agent can reach, and knows of one request."""

from contextlib import suppress
from dataclasses import dataclass

from deskhand.agents.reading import known_words
from deskhand.agents.request import Request
from deskhand.agents.tools import tools_beneath
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.words import stem, stems

IDLE = stems("many much most each")


@dataclass(frozen=True)
class Child:
    """What it knows of a request's words."""

    action: Action
    own: set[str]
    """Those of its description and its examples, and of its tools'."""
    words: set[str]
    """With those of the columns that it can show, and their stored values."""
    names: set[str]
    """Stored names come apart, since another child's lookup would know them too."""
    can_query: bool


class Children:
    """Each answer is worked out once, since it reads schemas and stored values. It blocks."""

    def __init__(self, caller: Caller, request: Request) -> None:
        self._caller, self._request = caller, request
        self._tools: dict[str, list[Action]] = {}
        self._known: dict[str, Child] = {}

    def tools_of(self, child: Action) -> list[Action]:
        if child.name not in self._tools:
            self._tools[child.name] = tools_beneath(self._caller, child)
        return self._tools[child.name]

    def knowing(self, child: Action) -> Child:
        if child.name not in self._known:
            tools = self.tools_of(child)
            self._known[child.name] = _knowing(self._caller, child, tools, self._request)
        return self._known[child.name]


def _knowing(caller: Caller, child: Action, tools: list[Action], request: Request) -> Child:
    subject = request.subject - IDLE
    guides = [tool.guide(caller, request.text) for tool in tools if tool.guide]
    own = subject & (known_words(child) | stems(" ".join(tool.description for tool in tools)))
    words, names = set(own), set[str]()
    for tool in tools:
        if tool.columns and not tool.guide:
            with suppress(DeskhandError):
                words |= stems(" ".join(tool.columns(caller, {}) or ()))
    for guide in guides:
        words |= guide.vocabulary
        for said, places in guide.stored.items():
            (names if stem("name") in places else words).update(stems(said))
    return Child(child, own, subject & words, subject & names, bool(guides))
