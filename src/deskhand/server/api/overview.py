"""Routes for overview."""

from deskhand.server.bodies import new_router

router = new_router("overview")
