"""Picks a child without a model, where one knows more of a request's words than all the others."""

from collections.abc import Sequence

from deskhand.agents.reading import known_words
from deskhand.agents.request import Request
from deskhand.agents.tools import tools_beneath
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.words import stem, stems

_IDLE = stems("many much most each")


def best_informed(
    caller: Caller, children: Sequence[Action], request: Request, *, are_likely: bool
) -> Action | None:
    """Where no description has made them likely, the child must know every word but the names."""
    subject = request.subject - _IDLE
    known = [subject & _words_of(caller, child, request) for child in children]
    most = max(known, key=len)
    is_ahead = all(each is most or each < most for each in known)
    is_enough = are_likely or subject - request.names <= most
    return children[known.index(most)] if is_ahead and is_enough else None


def _words_of(caller: Caller, child: Action, request: Request) -> set[str]:
    """With the tables that it can query, and their stored values. A name tells nothing, since a
    lookup would know it too."""
    known = known_words(child)
    for tool in tools_beneath(caller, child):
        if tool.guide:
            guide = tool.guide(caller, request.text)
            values = [said for said, places in guide.stored.items() if stem("name") not in places]
            known |= guide.vocabulary | stems(" ".join(values))
    return known
