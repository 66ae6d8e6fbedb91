"""Routes for feedback."""

from deskhand.server.bodies import new_router

router = new_router("feedback")
