"""Words a database's errors for whoever can act on them."""

import re
from collections.abc import Collection

from deskhand.core.errors import DeskhandError, QueryError, Refused, SourceError
from deskhand.data.backends.base import Connecting, Trouble

CONFLICT = "write_conflict"
_DETAIL = ". It said: "
_QUOTED = re.compile(r"\".*\"|'.*'|(?<=: ).+", re.DOTALL)


def with_detail(cause: str, detail: str) -> str:
    """For a message that may hold a stored value or a rule, in no form that could be told apart.
    Only someone who may see everything gets it."""
    return f"{cause}{_DETAIL}{detail}"


def raised_by_a_trigger(message: str) -> str:
    """Its author words the message, and may put any row or field of the database in it."""
    return with_detail("one of its own triggers or functions objected", message)


def explained(
    trouble: Trouble, cause: str, source: str, settings: Connecting, hidden: Collection[str] | None
) -> DeskhandError:
    """`hidden` holds the fields that a restricted caller may not hear of, or is None."""
    database = f"The database '{source}'"
    if hidden is not None and trouble in ("constraint", "bad_value", "bad_query"):
        cause = _discreet(trouble, cause, hidden)
    errors: dict[Trouble, DeskhandError] = {
        "down": SourceError(
            f"{database} cannot be used: {cause}. Check that it is running, and the source's url."
        ),
        "sign_in": SourceError(
            f"{database} refused the sign-in: {cause}. Check the user and password in its url."
        ),
        "locked": SourceError(
            f"{database} is locked by another program, so nothing was done. Try again when that "
            f"has finished, or raise the source's lock_timeout ({settings.lock_timeout:g} s).",
            code="source_locked",
        ),
        "read_only": SourceError(
            f"{database} is read-only, so nothing was written. Give Deskhand a connection, or a "
            "file and folder, that it may write to.",
            code="source_read_only",
        ),
        "denied": SourceError(
            f"{database} refused: {cause}. Grant that right to the user in the source's url.",
            code="source_denied",
        ),
        "conflict": SourceError(
            f"{database} kept changing under this write, so nothing was written. Try again.",
            code=CONFLICT,
        ),
        "time_limit": QueryError(
            f"The query took more than {settings.timeout:g} s, and was stopped. Narrow it, or "
            "raise the source's timeout.",
            code="time_limit",
        ),
        "constraint": Refused(
            f"The database refused the change, so nothing was written: {cause}.", code="constraint"
        ),
    }
    return errors.get(trouble) or QueryError(f"The database refused the SQL: {cause}.")


def _discreet(trouble: Trouble, cause: str, hidden: Collection[str]) -> str:
    cause = cause.partition(_DETAIL)[0]
    if trouble == "bad_value" or "JSON path" in cause:
        # A rule that fails does so on any row, and the message would quote that row's value.
        cause = _QUOTED.sub("a value", cause)
    if "foreign key" in cause.lower():
        # PostgreSQL names the other table, which the caller may not know of.
        return "it breaks a foreign key, which links these rows to others"
    # A constraint's name may run a field's name together with others.
    form = "{}" if trouble == "constraint" else r"(?<!\w){}(?!\w)"
    if any(re.search(form.format(re.escape(name)), cause, re.IGNORECASE) for name in hidden):
        return "it breaks one of the table's own rules"
    return cause
