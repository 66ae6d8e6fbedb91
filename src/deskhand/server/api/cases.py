"""Routes for cases."""

from deskhand.server.bodies import new_router

router = new_router("cases")
