"""What the kinds share that run SQL which a developer wrote."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.core.context import Caller
from deskhand.core.errors import QueryError, Refused
from deskhand.core.types import Inputs, open_to_callers


@contextmanager
def naming_nothing_hidden(caller: Caller, action: str) -> Iterator[None]:
    """The developer may name what the caller cannot see. The caller is not told what."""
    try:
        yield
    except QueryError as error:
        if error.code != "unknown_name" or caller.principal.is_admin:
            raise
        raise Refused(
            f"{action} uses data that the roles of {caller.principal.name} do not cover."
        ) from None


def typed_by_people(inputs: Inputs) -> set[str]:
    """The text inputs whose spelling may differ from the stored one."""
    return {name for name, each in open_to_callers(inputs).items() if each.base_type == "string"}
