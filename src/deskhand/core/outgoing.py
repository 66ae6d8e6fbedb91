"""Which proxy and which certificates an outgoing call uses.

The proxy is the one in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, unless NO_PROXY lists the host.
httpx2, requests and botocore read those themselves, so leave a client's `trust_env` on, and give it
no `transport`. They differ on certificates, so hand each one what this module returns.
"""

import os
import ssl
from functools import cache

from deskhand.core.errors import DefinitionError

CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")


def certificates() -> ssl.SSLContext:
    """For httpx2's `verify`. It is shared, since loading takes longer than most calls."""
    return _shared(_named())


def own_certificates() -> ssl.SSLContext:
    """For a protocol other than HTTP, whose clients leave their mark on the shared context."""
    return _loaded(_named())


def certificate_path() -> str | None:
    """For the `verify` of requests or botocore. None where the system keeps no such file, as on
    Windows, and the library's own list must do."""
    named = _named()
    return named[1] if named else ssl.get_default_verify_paths().cafile


def _named() -> tuple[str, str] | None:
    found = ((name, os.environ.get(name, "")) for name in CERTIFICATE_VARIABLES)
    return next((each for each in found if each[1]), None)


def _loaded(named: tuple[str, str] | None) -> ssl.SSLContext:
    if named is None:
        import httpx2

        return httpx2.create_ssl_context()
    variable, path = named
    try:
        if variable == "SSL_CERT_DIR":
            return ssl.create_default_context(capath=path)
        return ssl.create_default_context(cafile=path)
    except OSError:
        raise DefinitionError(
            f"{variable} names {path}, which is no readable file of certificates in PEM format."
        ) from None


_shared = cache(_loaded)
