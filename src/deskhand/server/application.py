"""Puts the routes together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from deskhand.server import hooks
from deskhand.server.api import (
    cases,
    conversations,
    definitions,
    drafts,
    evals,
    events,
    feedback,
    files,
    forms,
    health,
    learning,
    notifications,
    overview,
    runs,
    schema,
    starting,
    tables,
    trying,
    workflows,
)
from deskhand.server.chat import routes as chat
from deskhand.server.console import pages as console
from deskhand.server.guard import Guard
from deskhand.server.mcp import routes as mcp
from deskhand.server.operation import routes as operation
from deskhand.server.operation.observing import Observing
from deskhand.server.replies import error_reply
from deskhand.server.signin import routes as signin
from deskhand.server.site import Site

_PARTS = (
    starting,
    runs,
    events,
    conversations,
    files,
    notifications,
    definitions,
    feedback,
    evals,
    tables,
    forms,
    cases,
    drafts,
    trying,
    overview,
    learning,
    workflows,
    schema,
    health,
    chat,
    hooks,
    mcp,
    signin,
    operation,
    console,
)


def application(site: Site) -> FastAPI:
    app = routes_alone()
    app.state.site = site
    for failure in (HTTPException, RequestValidationError):
        app.add_exception_handler(failure, error_reply)
    app.add_middleware(Guard, site=site)
    app.add_middleware(Observing, site=site)
    return app


def routes_alone() -> FastAPI:
    """Enough for the OpenAPI schema, which needs no workspace."""
    app = FastAPI(
        title="Deskhand",
        version=version("deskhand"),
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # Its own records would quote requests and errors, which may hold data or a secret.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for part in _PARTS:
        app.include_router(part.router)
    return app
