"""Routes for forms."""

from deskhand.server.bodies import new_router

router = new_router("forms")
