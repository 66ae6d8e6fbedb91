"""Where an MCP server is, and how long to wait for it."""

import shutil
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from deskhand.connectors.http.request import HEADER_NAME
from deskhand.core.environment import Secrets
from deskhand.core.errors import DefinitionError


@dataclass(frozen=True, repr=False)
class Address:
    """It holds credentials, so it is never stored or shown."""

    toolset: str
    folder: Path
    command: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    url: str | None
    headers: tuple[tuple[str, str], ...]
    connect_timeout: float
    secrets: Secrets = field(compare=False)

    def __post_init__(self) -> None:
        if self.url is not None and not _is_a_web_address(self.url):
            raise DefinitionError(
                f"The `url` of {self.toolset} must be like https://HOST/PATH or http://HOST/PATH."
            )
        for name, value in self.headers:
            if not (HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
                raise DefinitionError(
                    f"The header '{name}' of {self.toolset} cannot be sent. Its name must be one "
                    "word, and its value one line of ASCII."
                )

    @property
    def program(self) -> str:
        """What is installed beside Deskhand comes first, as if its environment were active."""
        name = self.command[0]
        is_bare = Path(name).name == name
        return (is_bare and shutil.which(name, path=sysconfig.get_path("scripts"))) or name


def _is_a_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_a_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_a_host and url.isprintable()
