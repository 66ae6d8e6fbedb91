"""Routes that read cases. What changes a case is one of its actions."""

from typing import Literal

from deskhand.flows.cases.reading import case_in_full, page_of_cases
from deskhand.server.api.case_shapes import CaseInFull, ListedCase
from deskhand.server.api.parameters import APage
from deskhand.server.api.shapes import Listing
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("cases")


@router.get("/cases", response_model=Listing[ListedCase])
def list_cases(
    asker: Asker,
    page: APage,
    kind: str | None = None,
    status: Literal["open", "closed"] | None = None,
) -> Reply:
    """What each `NAME.list` would give you, the newest first. It starts no run."""
    return Reply(page_of_cases(asker, page, kind, status))


@router.get("/cases/{id}", response_model=CaseInFull)
def get_case(id: str, asker: Asker) -> Reply:
    """What `NAME.show` would give you, and which intents fired and why. It starts no run."""
    return Reply(case_in_full(asker, id))
