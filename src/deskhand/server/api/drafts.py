"""Routes for drafts."""

from deskhand.server.bodies import new_router

router = new_router("drafts")
