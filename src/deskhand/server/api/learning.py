"""Routes for learning."""

from deskhand.server.bodies import new_router

router = new_router("learning")
