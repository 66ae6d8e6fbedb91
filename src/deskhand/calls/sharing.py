"""Values that one action passes to later ones, with no model in between."""

from typing import Any

from deskhand.core.context import Context


async def shared_value(context: Context, name: str) -> Any:
    """What was last shared under this name, or None."""
    return None
