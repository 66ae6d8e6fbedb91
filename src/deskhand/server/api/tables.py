"""Routes for tables."""

from deskhand.server.bodies import new_router

router = new_router("tables")
