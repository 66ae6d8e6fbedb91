"""Routes for forms."""

from fastapi import Request

from deskhand.core.errors import Refused
from deskhand.forms.layout import layout, summary
from deskhand.forms.offer import offer_named, offers_to
from deskhand.forms.values import fillings
from deskhand.runs.inbox import Inbox
from deskhand.runs.state import State
from deskhand.server.api import lookups
from deskhand.server.api.form_shapes import FormFilling, FormLayout, FormValues, ListedForm
from deskhand.server.api.parameters import AS_A_RUN, Key
from deskhand.server.api.shapes import Listing
from deskhand.server.api.starting import Call, call_action
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker, TheSite

router = new_router("forms")
router.include_router(lookups.router)


@router.get("/forms", response_model=Listing[ListedForm])
def list_forms(asker: Asker) -> Reply:
    """The forms that you may use, and each action that you may call."""
    return Reply({"items": [summary(offer) for offer in offers_to(asker)], "next": None})


@router.get("/forms/{name}", response_model=FormLayout)
def get_form(name: str, asker: Asker) -> Reply:
    return Reply(layout(offer_named(asker, name)))


@router.post("/forms/{name}", **AS_A_RUN)
async def submit_form(
    name: str, body: FormValues, request: Request, site: TheSite, asker: Asker, key: Key = None
) -> Reply:
    """Start the form's action in the background."""
    action, given = await site.in_a_thread(lambda: offer_named(asker, name).submission(body.values))
    return await call_action(action, request, site, asker, Call(input=given, background=True), key)


@router.post("/forms/{name}/buttons/{button}", **AS_A_RUN)
async def press_button(
    name: str,
    button: str,
    body: FormValues,
    request: Request,
    site: TheSite,
    asker: Asker,
    key: Key = None,
) -> Reply:
    """Start a button's action in the background, with the fields that it reads and no others."""
    action, given = await site.in_a_thread(
        lambda: offer_named(asker, name).press(button, body.values)
    )
    return await call_action(action, request, site, asker, Call(input=given, background=True), key)


@router.get("/forms/{name}/buttons/{button}/runs/{id}", response_model=FormFilling)
def get_filling(name: str, button: str, id: str, asker: Asker) -> Reply:
    """What a press fills in, once its run is done."""
    offer, inbox = offer_named(asker, name), Inbox(asker.services[State], asker.principal)
    pressed, action = offer.button(button)
    is_the_buttons = inbox.own_request(id, "read").action == action.name
    if not is_the_buttons or (result := inbox.result(id)).status != "done":
        raise Refused(f"{id} is no finished run of {action.name}.", code="conflict")
    return Reply({"values": fillings(asker, action, offer.filled_by(pressed), result.output)})
