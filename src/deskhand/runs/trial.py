"""A try: a builder's run on definitions that may be unsaved, perhaps with another's rights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from deskhand.core.principal import Principal
from deskhand.core.values import Json


@dataclass(frozen=True)
class Trial:
    by: str
    """The builder. The run is theirs, so they follow and answer it as any other."""
    user: str
    """Whose rights apply."""
    snapshot: str = ""
    granted: Sequence[str] = ()
    """Actions that no role can name, since they are not saved. Their tables need a grant."""

    @classmethod
    def of(cls, origin: Json | None) -> "Trial | None":
        stored = (origin or {}).get("trial")
        return cls(**stored) if stored else None

    def principal(self, find: Callable[[str], Principal]) -> Principal:
        """The builder's rights are read afresh too, so a try ends with them."""
        builder = find(self.by)
        builder.insist_on("edit_definitions")
        if self.user != self.by:
            builder.insist_on("try_as_others")
        user = builder if self.user == self.by else find(self.user)
        return replace(user, actions=user.actions.union(self.granted), tried_by=self.by)
