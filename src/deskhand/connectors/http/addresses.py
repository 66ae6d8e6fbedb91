"""Which addresses a call may go to. They are read by the parser that the client uses."""

from contextlib import suppress

from deskhand.connectors.http.failures import Failure
from deskhand.core.errors import DefinitionError

Origin = tuple[str, str, int | None]

_HIGHEST_PORT = 65_535


def checked_url(url: str, what: str) -> str:
    """An input is escaped, and stands after the host, so a fault here is not the caller's."""
    start = "/".join(url.partition("?")[0].split("/")[:3])
    if "@" in start:
        raise DefinitionError(f"{what} cannot hold a user or a password. Put them in `auth`.")
    if _origin(start) is None or "#" in url or not url.isprintable():
        raise DefinitionError(f"{what} must be like https://HOST/PATH, without a '#'.")
    return url


def on_the_same_host(url: str, reference: str, what: str) -> str:
    """Where a redirect or a link leads. Another port or scheme counts as another host."""
    import httpx2

    with suppress(httpx2.InvalidURL, ValueError):
        target = httpx2.URL(url).join(reference).copy_with(fragment=None)
        if _origin(str(target)) == _origin(url) and not target.userinfo:
            return str(target)
    raise Failure(f"{what} leads to another host, port or scheme, and was not followed")


def _origin(url: str) -> Origin | None:
    import httpx2

    with suppress(httpx2.InvalidURL, ValueError):
        parsed = httpx2.URL(url)
        has_a_host = parsed.host and "%" not in parsed.host
        is_a_port = parsed.port is None or 0 < parsed.port <= _HIGHEST_PORT
        if parsed.scheme in ("http", "https") and has_a_host and is_a_port:
            return parsed.scheme, parsed.host, parsed.port
    return None
