"""What the routes that tell of a workspace send."""

from deskhand.core.principal import Operation, Right
from deskhand.core.values import Json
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


class ActionInBrief(Shape):
    name: str
    kind: str
    definition: str
    """The name of the definition that offers it."""
    writes: bool
    """Itself, or through what it calls."""


class CatalogueEntry(ActionInBrief):
    description: str
    needs_approval: bool
    for_everyone: bool
    roles: list[str]
    """Those that grant it. They need its tables too."""
    agents: list[str]


class SignatureField(Shape):
    name: str
    type: str | None
    description: str
    required: bool = False
    filled_from: str | None = None


class ActionSignature(Shape):
    inputs: list[SignatureField]
    outputs: list[SignatureField]
    gives_rows: bool
    problem: str | None
    """Why its inputs cannot be known now."""


class NetworkAgent(CatalogueEntry):
    display_name: str
    icon: str | None
    model: str | None
    parents: list[str]
    asks: list[str]
    """The agents that its tools ask."""
    callers: list[ActionInBrief]
    """The workflows and other processes that ask it."""
    tools: list[ActionInBrief]


class ModelUser(Shape):
    kind: str
    name: str


class ModelEntry(Shape):
    name: str
    description: str
    is_written: bool
    destination: Destination
    reads_images: bool
    used_by: list[ModelUser]


class AliasEntry(Shape):
    name: str
    is_written: bool
    is_overridden: bool
    """By DESKHAND_MODEL."""
    stable: list[Destination]
    preview: list[Destination]
    used_by: list[ModelUser]
    problem: str | None


class ModelsAndAliases(Shape):
    models: list[ModelEntry]
    aliases: list[AliasEntry]


class UserEntry(Shape):
    name: str
    description: str
    roles: list[str]
    attributes: Json
    is_admin: bool
    rights: list[Right]
    has_password: bool


class TableGrant(Shape):
    table: str
    allow: list[Operation]
    rows: str | None
    hide: list[str]
    writable: list[str] | None
    via: list[str] | None


class RoleEntry(Shape):
    name: str
    description: str
    actions: list[str]
    rights: list[Right]
    tables: list[TableGrant]
    users: list[str]


class UsersAndRoles(Shape):
    users: list[UserEntry]
    roles: list[RoleEntry]
