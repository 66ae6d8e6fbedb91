"""The pages for signing in with a password, and for setting one."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import Form, Query, Response
from starlette.responses import RedirectResponse

from deskhand.accounts.issuers import Unavailable
from deskhand.accounts.provider import IdentityProvider
from deskhand.core.errors import DeskhandError, InputError
from deskhand.core.values import Json
from deskhand.server.bodies import new_router
from deskhand.server.console.addresses import HOME
from deskhand.server.replies import Refusal, error_reply, explained
from deskhand.server.signin import markup
from deskhand.server.signin.browser import Browser, TheBrowser
from deskhand.server.signin.markup import SIGN_IN, SIGN_OUT
from deskhand.server.signin.welcome import SET_PASSWORD
from deskhand.server.site import Site

LONGEST_TARGET = 2_000

router = new_router("sign-in", prefix="", include_in_schema=False)

Field = Annotated[str, Form()]
Target = Annotated[str, Query(alias="next")]


@router.get(SIGN_IN)
def show_sign_in(browser: TheBrowser, target: Target = "") -> Response:
    """With `next` it always asks, since some acts need a fresh sign-in."""
    if not target and (user := browser.user()):
        return markup.signed_in_page(user)
    return sign_in_page(browser.site, target)


@router.post(SIGN_IN)
def submit_sign_in(
    browser: TheBrowser, user: Field = "", password: Field = "", next: Field = ""
) -> Response:
    try:
        browser.sign_in(reply := redirect(on_this_site(next)), user, password)
    except (DeskhandError, Refusal) as failure:
        return telling_of(failure, browser, partial(sign_in_page, browser.site, next, user))
    return reply


@router.post(SIGN_OUT)
def submit_sign_out(browser: TheBrowser) -> Response:
    browser.sign_out(reply := redirect(SIGN_IN))
    return reply


@router.get(SET_PASSWORD)
def show_set_password() -> Response:
    return markup.set_password_page()


@router.post(SET_PASSWORD)
def submit_set_password(
    browser: TheBrowser, link: Field = "", password: Field = "", again: Field = ""
) -> Response:
    try:
        if password != again:
            raise InputError("The two passwords differ.")
        browser.use_link(reply := redirect(HOME), link, password)
    except (DeskhandError, Refusal) as failure:
        return telling_of(failure, browser, partial(markup.set_password_page, link))
    return reply


def offered_providers(site: Site) -> list[Json]:
    """Each address is whole, since the browser must leave from the host that it returns to."""
    return [
        {"name": it.name, "label": it.label or it.name, "url": f"{site.url()}/auth/oidc/{it.name}"}
        for it in site.visitor().workspace.all(IdentityProvider)
        if it.client_id
    ]


def sign_in_page(site: Site, target: str, user: str = "", problem: str = "") -> Response:
    query = urlencode({"next": (target := on_this_site(target))})
    providers = {f"{each['url']}?{query}": each["label"] for each in offered_providers(site)}
    return markup.sign_in_page(providers, target, user, problem)


def telling_of(failure: Exception, browser: Browser, page: Callable[[str], Response]) -> Response:
    """The page with the cause on it, under the status that a program would get."""
    error = failure if isinstance(failure, Unavailable) else explained(browser.request, failure)
    reply, as_json = page(error.message), error_reply(browser.request, failure)
    reply.status_code = as_json.status_code
    if wait := as_json.headers.get("Retry-After"):
        reply.headers["Retry-After"] = wait
    return reply


def on_this_site(target: str) -> str:
    """A browser reads `//host` as another site, also with a backslash or a tab in it."""
    path = quote(target, safe="/%?#&=:@!$'()*+,;", errors="replace")
    return path if re.match(r"/(?!/)", path) and len(path) <= LONGEST_TARGET else HOME


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303)
