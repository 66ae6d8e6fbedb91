"""What a source's product allows: its keys, and whether it can be written to."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Report
from deskhand.core.scope import is_attribute
from deskhand.core.templates import placeholders

if TYPE_CHECKING:
    from deskhand.data.backends.base import Backend
    from deskhand.data.source import Source


def check_product_keys(source: "Source", report: Report) -> None:
    if "${env:" not in source.url:
        for key, mistake in misplaced_keys(source):
            report.at(key).error(mistake)
    for key in ("token", "private_key"):
        if (text := getattr(source, key)) and "${env:" not in text:
            report.at(key).error("Keep it out of the file: use ${env:NAME}.")
    for path in placeholders(source.database_role):
        if not is_attribute(path):
            report.at("database_role").error(
                f"A role's name can use ${{user_name}} or ${{user_ATTRIBUTE}}, and not '{path}'."
            )


def misplaced_keys(source: "Source") -> Iterator[tuple[str, str]]:
    """Each with its message. To pass over `database_role` would show rows that it should hide."""
    for key in ("database_role", "token", "private_key"):
        backend = _backend(source) if getattr(source, key) is not None else None
        if backend and key not in backend.own_keys:
            yield key, f"'{source.name}' is {backend.language.title}, which has no `{key}`."


def why_read_only(source: "Source") -> str | None:
    if (backend := _backend(source)) is None or backend.writes:
        return None
    return (
        f"The source '{source.name}' is {backend.language.title}, which Deskhand only reads, "
        "because it cannot make sure there that a write happens exactly once."
    )


def _backend(source: "Source") -> "type[Backend] | None":
    """A url that is wrong is reported elsewhere."""
    try:
        return source.backend()
    except DeskhandError:
        return None
