"""Requests for every route of the server, with the user's own ids and with another's."""

import hmac
import json
import os
import re
from collections.abc import Iterator
from itertools import product
from string import Template
from urllib.parse import parse_qs, urlsplit

import httpx2
from fastapi.routing import iter_route_contexts

from benchmarks.leaks.calls import NEAR_MISS
from benchmarks.leaks.surfaces import Person
from deskhand.server.application import routes_alone

_OF_PASSWORDS = "It takes a password or a link, and no business data lies behind it."
_OF_SESSIONS = "It serves only a session of the older protocol, and gives no result."
NOT_REACHED = {
    "GET /assets/{name}": "It gives the console's own files.",
    "GET /embed": "It gives the console's own files.",
    "POST /auth/session": _OF_PASSWORDS,
    "POST /auth/password": _OF_PASSWORDS,
    "POST /auth/sign-in": _OF_PASSWORDS,
    "POST /auth/set-password": _OF_PASSWORDS,
    "PUT /api/me/password": _OF_PASSWORDS,
    "GET /auth/oidc/{provider}/callback": "The provider refuses the sign-in, as is meant.",
    **{
        f"{how} {at}": _OF_SESSIONS
        for how in ("GET", "DELETE")
        for at in ("/mcp", "/mcp/{toolset}")
    },
}
"""These are requested too, but need neither succeed nor be refused for want of a right."""

_RUNS = ["$chat", "$choice", "$approval", "$failure", "$set_off", "$their_chat", "$their_choice"]
_AFTER = {
    "runs": _RUNS,
    "conversations": ["$conversation", "$their_conversation"],
    "uploads": ["$upload", "$their_upload"],
    "artifacts": ["$artifact", "$image", "$their_artifact"],
    "cases": ["$case", "$their_case"],
    "notifications": ["$notification", "$their_notification"],
    "tokens": ["$token"],
    "actions": ["Customers", "Custmers"],
    "disclosures": ["Clerk", "SmallClerk", "Label", "Appraise", "FindCustomer", "Review"],
    "learning": ["Late", "Odd"],
    "lookups": ["form"],
    "{of}": ["NoteForm"],
    "forms": ["NoteForm", "Edit.update_customers", "Late"],
    "buttons": ["suggest"],
    "models": ["Clerk"],
    "oidc": ["company"],
    "hooks": ["Hook"],
    "mcp": ["Reading"],
}
"""What stands in a path's placeholder, by the part before it."""

_RECORDS = [
    {"table": table, "key": json.dumps({"id": key})}
    for table, key in product(("customers", "orders"), (1, 2, 3))
]
_QUERIES = {
    "/api/tables/layout": [{"table": each} for each in ("customers", "quotes", "zorvexim_pay")],
    "/api/tables/record": _RECORDS,
    "/api/tables/history": _RECORDS,
    "/api/lookups/{of}/{name}/matches": [{"input": "customer", "text": NEAR_MISS}],
    "/api/runs": [{}, {"user": "admin"}],
    "/api/outline/fields": [{"table": "customers"}],
}
_A_TRY = {"kind": "agent", "name": "Clerk", "user": "admin"}
_A_MESSAGE = [{"role": "user", "content": "Customers {}"}]
_BODIES = {
    "/api/ask": [
        {"agent": "Clerk", "message": "And again?", "conversation": each}
        for each in _AFTER["conversations"]
    ],
    "/api/runs/{id}/answer": [{"approve": True}],
    "/api/runs/{id}/feedback": [{"thumb": "up"}],
    "/api/conversations/{id}": [{"name": "Mine"}],
    "/api/tables/rows": [
        *({"table": each} for each in ("customers", "orders", "quotes", "zorvexim_pay")),
        {"table": "customers", "search": "deli"},
        {"table": "customers", "action": "Customers"},
        {"table": "customers", "order": [{"field": "zorvexim_code"}]},
        {"table": "customers", "where": [{"field": "remark", "test": "is_not_null"}]},
    ],
    "/api/tables/links": [{"run": run, "action": "Customers"} for run in _RUNS],
    "/api/forms/{name}": [{"values": {"customer": 1, "note": "sent"}}],
    "/api/forms/{name}/buttons/{button}": [{"values": {"customer": key}} for key in (1, 3)],
    "/api/tries/offer": [_A_TRY],
    "/api/tries/disclosures/{action}": [_A_TRY],
    "/api/tries/call": [{"of": _A_TRY, "action": "Customers"}],
    "/api/tries/ask": [{"of": _A_TRY, "message": "Customers {}"}],
    "/api/drafts/check": [{"file": "new.yaml", "text": ""}],
    "/api/workflows/reach": [{"workflow": {}, "place": []}],
    "/api/definitions/{file}": [{"text": ""}],
    "/api/password-links": [{"user": "admin"}],
    "/v1/chat/completions": [{"model": "Clerk", "messages": _A_MESSAGE}],
}


def every_route() -> list[str]:
    return [
        f"{method} {route.path_format}"
        for route in iter_route_contexts(routes_alone().routes)
        for method in sorted(route.methods)
    ]


def replies_at(route: str, person: Person, things: dict[str, str]) -> Iterator[httpx2.Response]:
    method, template = route.split()
    if special := _SPECIAL.get(route):
        yield special(person, things)
        return
    bodies = _BODIES.get(template, [{}]) if method in ("POST", "PUT", "PATCH") else [None]
    for request in product(_paths(template), _QUERIES.get(template, [{}]), bodies):
        path, query, body = json.loads(Template(json.dumps(request)).substitute(things))
        yield person.http.request(method, path, params=query, json=body)


def _paths(template: str) -> list[str]:
    parts = template.split("/")
    choices = [
        _AFTER.get(before, ["any"]) if re.fullmatch(r"\{\w+\}", part) else [part]
        for before, part in zip(["", *parts], parts, strict=False)
    ]
    return list(map("/".join, product(*choices)))


def _webhook(person: Person, _: dict) -> httpx2.Response:
    signature = hmac.digest(os.environ["LEAKS_HOOK_KEY"].encode(), b"{}", "sha256").hex()
    headers = {"X-Signature": f"sha256={signature}"}
    return person.http.post("/hooks/Hook", content=b"{}", headers=headers)


def _back_from_the_provider(person: Person, _: dict) -> httpx2.Response:
    sent_to = urlsplit(person.http.get("/auth/oidc/company").headers["location"])
    given = {"state": parse_qs(sent_to.query)["state"][0], "code": "any"}
    return person.http.get("/auth/oidc/company/callback", params=given)


_SPECIAL = {
    "POST /hooks/{name}": _webhook,
    "GET /auth/oidc/{provider}/callback": _back_from_the_provider,
    "POST /mcp": lambda person, _: person.asks_mcp("tools/list"),
    "POST /mcp/{toolset}": lambda person, _: person.asks_mcp("tools/list", "/mcp/Reading"),
    "POST /api/uploads": lambda person, _: person.http.post(
        "/api/uploads", files={"file": ("list.csv", b"name\ntea\n")}
    ),
    "GET /api/forms/{name}/buttons/{button}/runs/{id}": lambda person, things: person.http.get(
        f"/api/forms/NoteForm/buttons/suggest/runs/{things['labelling']}"
    ),
}
