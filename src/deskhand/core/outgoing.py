"""Which proxy and which certificates an outgoing call uses.

The proxy is the one in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, unless NO_PROXY lists the host.
httpx2, requests and botocore read those themselves, so leave a client's `trust_env` on, and give it
no `transport`. They differ on certificates, so hand each one what this module returns.
"""

import os
import ssl
from functools import cache
from pathlib import Path

from deskhand.core.errors import DefinitionError

CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")


def certificates() -> ssl.SSLContext:
    """For httpx2's `verify`. It is shared, since loading takes longer than most calls.

    Every such client starts here, so a proxy that it could not use is refused here too.
    """
    from urllib.request import getproxies

    context = _shared(_named())
    _refuse_unusable_proxies(frozenset(getproxies().items()), context)
    return context


def certificates_in(variable: str, path: str) -> ssl.SSLContext:
    """For a provider that has a variable of its own."""
    return _shared((variable, path))


def own_certificates() -> ssl.SSLContext:
    """For a protocol other than HTTP, whose clients leave their mark on the shared context."""
    return _loaded(_named())


def certificate_path() -> str | None:
    """For the `verify` of requests or botocore. None where the system keeps no such file, as on
    Windows, and the library's own list must do."""
    named = _named()
    return named[1] if named else ssl.get_default_verify_paths().cafile


@cache
def _refuse_unusable_proxies(proxies: frozenset[tuple[str, str]], trusted: ssl.SSLContext) -> None:
    """`proxies` only says when to look again. The library's own error may quote a password."""
    import httpx2

    try:
        httpx2.Client(verify=trusted).close()
    except (ValueError, ImportError, httpx2.InvalidURL):
        raise DefinitionError(
            "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY cannot be used. A proxy is an http "
            "address with a host and a port, and any password in it is percent-encoded."
        ) from None


def _named() -> tuple[str, str] | None:
    found = ((name, os.environ.get(name, "")) for name in CERTIFICATE_VARIABLES)
    return next((each for each in found if each[1]), None)


def _loaded(named: tuple[str, str] | None) -> ssl.SSLContext:
    if named is None:
        import httpx2

        return httpx2.create_ssl_context()
    variable, path = named
    try:
        if variable == "SSL_CERT_DIR" or Path(path).is_dir():
            return ssl.create_default_context(capath=path)
        return ssl.create_default_context(cafile=path)
    except OSError:
        raise DefinitionError(
            f"{variable} names {path}, which is no readable file of certificates in PEM format."
        ) from None


_shared = cache(_loaded)
