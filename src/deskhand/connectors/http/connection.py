"""The keys that say how a web service is reached."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from pydantic import Field

from deskhand.connectors.http.auth import Auth
from deskhand.connectors.http.filling import sketched_url
from deskhand.connectors.http.request import FRAMING_HEADERS, HEADER_NAME
from deskhand.connectors.templating import check_template
from deskhand.core.environment import values_in
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.settings import Settings
from deskhand.core.templates import placeholders

_NAMES_A_CREDENTIAL = re.compile(
    r"authorization|cookie|api.?key|(auth|access|api|private).?token|secret|password", re.I
)
_WEB_ADDRESS = re.compile(r"https?://[^/?#@\s]+([/?][^#]*)?", re.IGNORECASE)


class Connection(Settings):
    headers: dict[str, str] = {}
    """Headers, as templates that may use `${env:NAME}`. One is left out where its input is."""
    auth: Auth | None = None
    """How to sign in."""
    timeout: float = Field(30, gt=0, le=3600)
    """Seconds that a call may take, with all its pages, tries and waits."""
    retries: int = Field(2, ge=0, le=10)
    """How often a request is tried again after a failure that may pass. A write is tried again
    only where it is certain that the service did not act."""
    idempotency_header: str = Field("Idempotency-Key", pattern=f"^{HEADER_NAME.pattern}$")
    """The header in which a write carries its idempotency key."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"auth"}

    def secrets(self) -> Iterable[str]:
        auth = self.auth.model_dump() if self.auth else None
        paths = placeholders([getattr(self, "url", None), self._named_settings(), auth])
        values = [each.strip() for path in paths for each in values_in(f"${{{path}}}")]
        values += [value for each in values for _, value in parse_qsl(each.partition("?")[2])]
        values += [value for _, value in self._credentials_in_the_file()]
        if self.auth and self.auth.type in ("basic", "oauth"):
            with suppress(DefinitionError):
                values.append(self.auth.basic_pair())
        return without_schemes(values)

    def check_connection(self, url: str | None, scope: Scope, report: Report) -> None:
        if url is not None:
            check_template(url, scope, report.at("url"), reads_env=True)
            with report.at("url").catching():
                _check_url(url)
        for key, templates in self._named_settings().items():
            for name, template in templates.items():
                check_template(template, scope, report.at(key, name), reads_env=True)
        for name, template in self.headers.items():
            _check_header(name, template, report.at("headers", name))
        for place, _ in self._credentials_in_the_file():
            report.at(*place).advise(
                "Write a credential as ${env:NAME}. Definitions are stored with each run."
            )

    def _named_settings(self) -> dict[str, dict[str, Any]]:
        """The keys that hold templates by name, and may read the environment."""
        return {"headers": self.headers}

    def _credentials_in_the_file(self) -> Iterator[tuple[tuple[str, ...], str]]:
        in_the_url = dict(parse_qsl((getattr(self, "url", None) or "").partition("?")[2]))
        for key, templates in (self._named_settings() | {"url": in_the_url}).items():
            for name, value in templates.items():
                is_written_out = isinstance(value, str) and value and not placeholders(value)
                if is_written_out and _NAMES_A_CREDENTIAL.search(name):
                    yield ((key,) if key == "url" else (key, name)), value


def without_schemes(secrets: Iterable[str]) -> list[str]:
    """A service may quote a token without its "Bearer"."""
    return [re.sub(r"(?i)^(bearer|basic|token) +", "", each) for each in secrets]


def _check_url(template: str) -> None:
    url = sketched_url(template)
    if re.match(r"\w+://[^/?#]*@", url):
        raise DefinitionError("`url` cannot hold a user or a password. Put them in `auth`.")
    if not _WEB_ADDRESS.fullmatch(url):
        raise DefinitionError("`url` must be like https://HOST/PATH, without a '#'.")


def _check_header(name: str, template: str, report: Report) -> None:
    if placeholders(name) or not HEADER_NAME.fullmatch(name):
        report.error("A header's name is one fixed word, such as X-Region.")
    elif name.lower() in FRAMING_HEADERS:
        report.error(f"The header {name} is set by Deskhand.")
    elif not template.strip().isprintable():
        report.error("A header's value is one line of plain text.")
