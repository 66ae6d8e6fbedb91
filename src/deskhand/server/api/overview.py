"""Routes that tell what a workspace holds."""

from deskhand.agents.disclosure import Disclosure
from deskhand.calls.dispatch import find_action, insist_on_grant
from deskhand.server.api import overview_shapes as shapes
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("overview")


@router.get("/disclosures/{action}", response_model=shapes.AiDisclosure)
def get_disclosure(action: str, asker: Asker) -> Reply:
    """An action's purpose, and what your call of it can send to which models."""
    found = find_action(asker, action)
    if not asker.principal.may("edit_definitions"):
        insist_on_grant(asker, found)
    return Reply(Disclosure(asker, found).to_json())
