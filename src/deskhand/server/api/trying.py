"""Routes for trying."""

from deskhand.server.bodies import new_router

router = new_router("trying")
