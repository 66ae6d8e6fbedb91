"""What the routes that tell of a workspace send."""

from deskhand.llm.model import Provider
from deskhand.llm.sending import Job
from deskhand.server.api.shapes import Shape


class Destination(Shape):
    provider: Provider
    id: str | None
    stays_here: bool
    """It runs inside Deskhand, so nothing leaves the server."""
    has_own_address: bool
    """It is reached at a `base_url`, and not at its provider's usual one."""
    host: str | None
    """Of that address, unless it comes from the environment."""


class DataSent(Shape):
    job: Job
    models: list[Destination]
    """A later one is asked where those before it fail."""
    data: list[str]


class AiDisclosure(Shape):
    action: str
    purpose: str
    sendings: list[DataSent]
    """Empty where no model is asked."""
    agents: list[str]
    tools: list[str]
    tables: list[str]
    """Those that it can read for you."""
