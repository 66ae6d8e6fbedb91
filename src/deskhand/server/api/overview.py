"""Routes that tell what a workspace holds."""

from typing import Annotated

from fastapi import Depends

from deskhand.accounts.directory import users_and_roles
from deskhand.agents.catalogue import Catalogue, signature_of
from deskhand.agents.disclosure import Disclosure
from deskhand.calls.dispatch import find_action, insist_on_grant
from deskhand.core.context import Visitor
from deskhand.llm.listing import models_and_aliases
from deskhand.server.api import overview_shapes as shapes
from deskhand.server.api.shapes import Listing
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker, TheSite

router = new_router("overview")


async def _builder(asker: Asker) -> Visitor:
    asker.principal.insist_on("edit_definitions")
    return asker


Builder = Annotated[Visitor, Depends(_builder)]


@router.get("/disclosures/{action}", response_model=shapes.AiDisclosure)
def get_disclosure(action: str, asker: Asker) -> Reply:
    """An action's purpose, and what your call of it can send to which models."""
    found = find_action(asker, action)
    if not asker.principal.may("edit_definitions"):
        insist_on_grant(asker, found)
    return Reply(Disclosure(asker, found).to_json())


@router.get("/overview/actions", response_model=Listing[shapes.CatalogueEntry])
def list_all_actions(builder: Builder) -> Reply:
    """Every action, whoever may call it. This and the others here need `edit_definitions`."""
    return Reply({"items": Catalogue(builder.workspace).actions(), "next": None})


@router.get("/overview/actions/{name}", response_model=shapes.ActionSignature)
def get_signature(name: str, builder: Builder, site: TheSite) -> Reply:
    return Reply(signature_of(site.visitor(), find_action(builder, name)))


@router.get("/overview/agents", response_model=Listing[shapes.NetworkAgent])
def list_all_agents(builder: Builder) -> Reply:
    return Reply({"items": Catalogue(builder.workspace).agents(), "next": None})


@router.get("/overview/models", response_model=shapes.ModelsAndAliases)
def list_models_and_aliases(builder: Builder) -> Reply:
    return Reply(models_and_aliases(builder.workspace))


@router.get("/overview/people", response_model=shapes.UsersAndRoles)
def list_users_and_roles(builder: Builder) -> Reply:
    return Reply(users_and_roles(builder))
