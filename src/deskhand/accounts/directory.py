"""A workspace's users and roles, and what each may do."""

from typing import get_args

from deskhand.accounts.passwords import Passwords
from deskhand.core.context import Caller
from deskhand.core.principal import Right
from deskhand.core.values import Json, plain
from deskhand.data.role import Role
from deskhand.data.user import User, find_principal


def users_and_roles(caller: Caller) -> Json:
    users, roles = caller.workspace.all(User), caller.workspace.all(Role)
    listed = {
        "users": [_user(caller, each) for each in users],
        "roles": [_role(each, users) for each in roles],
    }
    return dict(plain(listed))


def _user(caller: Caller, user: User) -> Json:
    principal = find_principal(caller.workspace, user.name)
    return user.model_dump(include={"name", "description", "roles", "attributes"}) | {
        "is_admin": principal.is_admin,
        "rights": [right for right in get_args(Right) if principal.may(right)],
        "has_password": Passwords(caller).is_set(user.name),
    }


def _role(role: Role, users: list[User]) -> Json:
    return role.model_dump(include={"name", "description", "actions", "rights"}) | {
        "tables": [{"table": name} | grant.model_dump() for name, grant in role.tables.items()],
        "users": [each.name for each in users if role.name in each.roles],
    }
