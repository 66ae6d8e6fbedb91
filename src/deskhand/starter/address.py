"""Turns the address that a person typed into the url of a source, without its password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.data.source import Source

PASSWORD_VARIABLE = "DATABASE_PASSWORD"
_KEY_PASSWORD_VARIABLE = "DATABASE_SSL_PASSWORD"
_FILE_PRODUCTS = {"sqlite": ("SQLite", "mode=ro"), "duckdb": ("DuckDB", "access_mode=read_only")}
_DUCKDB_ENDINGS = (".duckdb", ".ddb")
_NOT_LITERAL_IN_A_PATH = re.compile(r"[%?$\x00-\x1f]|\s$")
# No message repeats such an address, which may hold a password.
_NOT_AN_ADDRESS = (
    "That is not a SQLite file or a database URL. A URL looks like sqlite:///company.db or "
    "postgresql://user:password@host/database, with any @ in the password written as %40."
)


@dataclass(frozen=True)
class Address:
    title: str
    """What the database is called."""
    written: str
    """The url for the workspace."""
    live: str = field(repr=False)
    """The url that connects now."""
    variables: dict[str, str] = field(default_factory=dict)
    """What `written` needs in the environment, each with what it should hold."""


def read_address(typed: str, workspace: Path) -> Address:
    if "${env:" in typed:
        return _from_the_environment(typed)
    if "://" not in typed:
        if re.search("[=@]", typed) and not _is_file(Path(typed)):
            raise InputError(_NOT_AN_ADDRESS)
        return _file("duckdb" if typed.endswith(_DUCKDB_ENDINGS) else "sqlite", typed, workspace)
    try:
        url = sa.make_url(typed.strip())
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(_NOT_AN_ADDRESS) from None
    if "@" in f"{url.host}{url.database}" and url.password is not None:
        raise InputError(_NOT_AN_ADDRESS)
    if (product := url.get_backend_name()) in _FILE_PRODUCTS:
        path = (url.database or "").removeprefix("file:")
        is_read_only = _FILE_PRODUCTS[product][1] in (f"{k}={v}" for k, v in url.query.items())
        return _file(product, path, workspace, is_read_only=is_read_only)
    return _without_passwords(url)


def full_path(typed: str | Path) -> Path:
    # Path's own methods raise for an unknown ~user, and for a loop of links.
    return Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _file(product: str, typed: str, workspace: Path, *, is_read_only: bool = False) -> Address:
    file, (title, read_only) = full_path(typed), _FILE_PRODUCTS[product]
    if not _is_file(file):
        raise InputError(f"There is no {title} file at {file}.", code="invalid_source")
    within = file.relative_to(workspace) if file.is_relative_to(workspace) else file

    def url(path: Path) -> str:
        escaped = _NOT_LITERAL_IN_A_PATH.sub(lambda found: quote(found[0]), path.as_posix())
        return f"{product}:///{escaped}{f'?{read_only}' if is_read_only else ''}"

    return Address(file.stem, url(within), url(file))


def _without_passwords(url: sa.URL) -> Address:
    bare = url.difference_update_query(["password", "sslpassword"])
    written, variables = bare.render_as_string(hide_password=False), {}
    if url.password or "password" in url.query:
        # Only in this place is a value from the environment escaped, so that any password works.
        masked = bare.set(username=url.username or "", password="hidden").render_as_string()
        written = masked.replace(":***@", f":${{env:{PASSWORD_VARIABLE}}}@", 1)
        variables[PASSWORD_VARIABLE] = "the database's password"
    if "sslpassword" in url.query:
        written += f"{'&' if bare.query else '?'}sslpassword=${{env:{_KEY_PASSWORD_VARIABLE}}}"
        variables[_KEY_PASSWORD_VARIABLE] = "the SSL key's password, percent-encoded"
    return Address(
        url.database or "", written, url.render_as_string(hide_password=False), variables
    )


def _from_the_environment(typed: str) -> Address:
    url = Source(kind="source", name="database", url=typed).resolved_url()
    spelled_out = [f":{url.password}@", *(f"password={each}" for each in _query_passwords(url))]
    if any(each in unquote(typed) for each in spelled_out):
        raise InputError("In a URL that uses ${env:NAME}, give the password that way too.")
    return Address(Path(url.database or "").stem, typed, typed)


def _query_passwords(url: sa.URL) -> list[str]:
    query = url.normalized_query
    return [*query.get("password", ()), *query.get("sslpassword", ())]
