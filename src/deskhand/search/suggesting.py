"""Records that suit what somebody has typed so far. It starts no run."""

from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.search.embedding import Embedding
from deskhand.search.finding import Finder
from deskhand.search.records import Records
from deskhand.search.search import Search
from deskhand.search.syncing import Watch

MOST_SUGGESTIONS = 8


def may_suggest(caller: Caller, name: str) -> bool:
    """A search with `before` or `approval` has a condition that only a run can meet."""
    action = caller.workspace.actions.get(name)
    if action is None or action.before or action.approval or action.tailor is None:
        return False
    return action.tailor(caller, action) is not None


def suggestions(caller: Caller, name: str, text: str, *, only_exact: bool) -> list[Json]:
    if not may_suggest(caller, name):
        return []
    search = caller.workspace.get(Search, name)
    records = Records(caller, caller.workspace.get(Embedding, search.embedding), search.where)
    finder = Finder(caller, search, records, text)
    # A number that is nearly right is another record.
    only_exact = only_exact or text.strip().isdigit()
    rows = finder.find(MOST_SUGGESTIONS, Watch(), only_exact=only_exact)["rows"]
    return [{"key": row["key"], "label": row["label"]} for row in rows]
