"""Routes for workflows."""

from deskhand.server.bodies import new_router

router = new_router("workflows")
