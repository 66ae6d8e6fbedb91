"""Which files of a collection a user may see."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from deskhand.core.principal import Principal
from deskhand.search.documents.folder import tidy_name

Access = Mapping[str, Sequence[str]]


def may_see(principal: Principal, access: Access | None, file: str) -> bool:
    if access is None or principal.is_admin:
        return True
    return any(_picks(access.get(role, ()), file) for role in principal.roles)


def _picks(patterns: Sequence[str], file: str) -> bool:
    last = next((pattern for pattern in reversed(patterns) if matches(pattern, file)), None)
    return last is not None and not last.startswith("!")


def matches(pattern: str, file: str) -> bool:
    """A folder's name stands for all that is in it. Brackets are no wildcard: names hold them."""
    wanted = tidy_name(pattern.removeprefix("!").strip()).casefold().replace("[", "[[]")
    forms = (wanted, wanted.replace("**/", ""))
    return any(fnmatchcase(file.casefold(), form + end) for form in forms for end in ("", "/*"))
