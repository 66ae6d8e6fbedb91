"""The `identity_provider` kind."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import sqlalchemy as sa

from deskhand.accounts.tables import people
from deskhand.core import environment
from deskhand.core.context import Caller, Services
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.principal import ADMIN
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.role import Role
from deskhand.data.user import User
from deskhand.runs.state import State

_ADDRESSES = ("issuer", "jwks_url")
_CONNECTION = (*_ADDRESSES, "client_id", "client_secret", "audience")


class IdentityProvider(Definition):
    """An OpenID Connect provider, whose people may sign in or send its JWTs. It admits those who
    get a role from it, and those in `users`."""

    namespace = "identity_provider"
    read_afresh = True
    name_pattern = (r"[A-Za-z0-9][A-Za-z0-9_-]{0,47}", "at most 48 of A-Z, a-z, 0-9, '_' and '-'")

    issuer: str
    """Its address, exactly as its tokens give it in `iss`. May use `${env:NAME}`, as may the next
    four."""
    client_id: str | None = None
    """Deskhand's id at the provider. With it, the sign-in page offers the provider."""
    client_secret: str | None = None
    """Usually `${env:NAME}`. A public client has none."""
    audience: str | None = None
    """What a bearer JWT must hold in `aud`. Without it, none is accepted."""
    jwks_url: str | None = None
    """The address of its public keys, for an issuer that has no discovery document."""
    label: str | None = None
    """What the sign-in page calls it; its name by default."""
    scopes: Many[str] = ("profile", "email")
    """What to ask for, besides `openid`."""
    subject_claim: str = "sub"
    """The claim that is a person's for ever, in every token. `sub` serves where a token lacks it.
    Entra ID has `oid`, and Okta `uid`."""
    name_claim: str = "email"
    """The claim that gives a person's user name. Here and below, dots lead into a nested claim."""
    require: dict[str, Many[str | bool]] = {}
    """Claims that everyone must have, each with its permitted values: `{hd: example.com}`."""
    roles_claim: str = "groups"
    """The claim that lists a person's groups."""
    roles: dict[str, Many[str]] = {}
    """The roles that each of those groups gives."""
    default_roles: Many[str] = ()
    """Roles for everyone who meets `require`."""
    attributes: dict[str, str] = {}
    """Each attribute, and the claim that gives it."""
    users: dict[str, str] = {}
    """Values of the name claim that sign in as a `user` of the workspace, and that user's name.
    Such a person has the user's roles and attributes, and none from claims."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"require", "subject_claim", "name_claim", "roles_claim"}

    def setting(self, key: str) -> str:
        """One that may come from the environment."""
        value = environment.resolve(getattr(self, key) or "")
        if key in _ADDRESSES and getattr(self, key) is not None and not is_protected(value):
            raise DefinitionError(f"`{key}` is an https:// address, or http:// on this machine.")
        return value

    def known_issuer(self) -> str | None:
        """None in a process that lacks the variable, as one that only answers a run may."""
        try:
            return self.setting("issuer")
        except DefinitionError:
            return None

    def unmet(self, claims: Json) -> str | None:
        """The first claim in `require` that does not hold."""
        for path, permitted in self.require.items():
            if _texts(claim_at(claims, path)).isdisjoint(_texts(list(permitted))):
                return path
        return None

    def listing(self, claimed: str) -> str | None:
        """The name in `users` that this is. Providers keep the capitals of an address as typed."""
        if claimed in self.users:
            return claimed
        is_an_address = "@" in claimed and claimed.isascii()
        return next(
            (it for it in self.users if is_an_address and it.lower() == claimed.lower()), None
        )

    def roles_for(self, claims: Json) -> tuple[str, ...]:
        if self.unmet(claims):
            return ()
        groups = _texts(claim_at(claims, self.roles_claim))
        given = [role for group, roles in self.roles.items() if group in groups for role in roles]
        return tuple(dict.fromkeys([*self.default_roles, *given]))

    def attributes_for(self, claims: Json) -> Json:
        found = {name: claim_at(claims, path) for name, path in self.attributes.items()}
        return {name: value for name, value in found.items() if value is not None}

    def lacks_some_of(self, claims: Json) -> bool:
        used = [self.name_claim, *self.require, *self.attributes.values()]
        used += [self.roles_claim] if self.roles else []
        return any(claim_at(claims, path) is None for path in used)

    def people_known(self, services: Services) -> list[str]:
        """The names of those who have signed in through it."""
        with services[State].transaction() as connection:
            return list(connection.scalars(sa.select(people.c.name).filter_by(provider=self.name)))

    def secrets(self) -> Iterable[str]:
        yield from environment.values_in(self.client_secret or "")
        if self.client_secret and "${" not in self.client_secret:
            yield self.client_secret

    def check(self, workspace: Workspace, report: Report) -> None:
        self._check_settings(report, [k for k in _ADDRESSES if "${" not in str(getattr(self, k))])
        self._check_mapping(workspace, report)
        if not (self.client_id or self.audience):
            report.error("Give a `client_id` for the sign-in page, or an `audience` for JWTs.")
        if not (self.roles or self.default_roles or self.users):
            report.error("Nobody could sign in. Give `roles`, `default_roles` or `users`.")
        if "require" in self.model_fields_set and not self.require:
            report.at("require").error("'require' is empty. Give it a claim, or take the key out.")
        if self.default_roles and not self.require:
            report.at("default_roles").advise(
                "Everyone with an account at this provider gets these. `require` narrows that."
            )
        first = next(each for each in workspace.all(type(self)) if each.issuer == self.issuer)
        if first is not self:
            report.at("issuer").error(f"{first.name} has this issuer already.")

    def check_live(self, caller: Caller, report: Report) -> None:
        self._check_settings(report, [k for k in _CONNECTION if "${" in str(getattr(self, k))])

    def _check_settings(self, report: Report, keys: Iterable[str]) -> None:
        for key in keys:
            with report.at(key).catching():
                self.setting(key)

    def _check_mapping(self, workspace: Workspace, report: Report) -> None:
        for group, roles in self.roles.items():
            for position, role in enumerate(roles):
                workspace.expect(Role.namespace, role, report.at("roles", group, position))
        for position, role in enumerate(self.default_roles):
            workspace.expect(Role.namespace, role, report.at("default_roles", position))
        for claimed, user in self.users.items():
            workspace.expect(User.namespace, user, report.at("users", claimed))
            if user == ADMIN:
                report.at("users", claimed).error("No provider may sign anyone in as admin.")
        if "name" in self.attributes:
            report.at("attributes", "name").error(":user_name is the user's own name. Rename this.")


def provider_named(workspace: Workspace, name: str | None) -> IdentityProvider | None:
    return next((each for each in workspace.all(IdentityProvider) if each.name == name), None)


def is_protected(address: str) -> bool:
    """Whether what is sent there is safe from the network."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return is_local or (parts.scheme == "https" and bool(parts.hostname))


def claim_at(claims: Any, path: str) -> Any:
    """A claim's own name may hold dots, as one that is an address does."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    outer = next((key for key in claims if path.startswith(f"{key}.")), None)
    return None if outer is None else claim_at(claims[outer], path[len(outer) + 1 :])


def _texts(claim: Any) -> set[str]:
    values = claim if isinstance(claim, list) else [claim]
    scalars = [each for each in values if isinstance(each, str | int)]
    return {str(each).lower() if isinstance(each, bool) else str(each) for each in scalars}
