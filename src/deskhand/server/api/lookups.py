"""Routes that search as somebody types in an input with a lookup. They start no run."""

from typing import Annotated, Literal

from fastapi import Query

from deskhand.core.context import Caller
from deskhand.core.conversion import convert
from deskhand.core.errors import InputError, shortened
from deskhand.core.types import Input
from deskhand.forms.offer import offer_named
from deskhand.forms.values import lookups_in
from deskhand.search.search import MAX_TEXT_CHARACTERS
from deskhand.search.suggesting import may_suggest, suggestions
from deskhand.server.api.form_shapes import LookupMatch
from deskhand.server.api.shapes import Listing
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("forms", prefix="/lookups")

Holder = Literal["action", "form"]


@router.get("/{of}/{name}", response_model=Listing[str])
def list_lookups(of: Holder, name: str, asker: Asker) -> Reply:
    """The inputs in which you can search, with dots for those inside others: `lines.item`."""
    paths = [path for path, it in _searches(asker, of, name).items() if may_suggest(asker, it)]
    return Reply({"items": paths, "next": None})


@router.get("/{of}/{name}/matches", response_model=Listing[LookupMatch])
def list_matches(
    of: Holder,
    name: str,
    input: str,
    text: Annotated[str, Query(max_length=MAX_TEXT_CHARACTERS)],
    asker: Asker,
    only_exact: bool = False,
) -> Reply:
    """The records that suit the text best, of those that you may see."""
    if (search := _searches(asker, of, name).get(input)) is None:
        raise InputError(f"{name} has no lookup {shortened(input)}.", code="not_found")
    found = suggestions(asker, search, convert(Input(), text, "text"), only_exact=only_exact)
    return Reply({"items": found, "next": None})


def _searches(asker: Caller, of: Holder, name: str) -> dict[str, str]:
    return dict(lookups_in(offer_named(asker, name, plain_action=of == "action").fields))
