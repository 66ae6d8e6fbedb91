"""`${env:NAME}` in connection settings, and keeping secrets out of whatever is stored."""

import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from deskhand.core.errors import DefinitionError

STATE_URL = "DESKHAND_STATE_URL"

_REFERENCE = re.compile(r"\$\{env:(\w+)(?::-([^}]*))?\}")
# A password may hold any character, so one that stands alone in a URL is escaped for its place.
_PASSWORD = re.compile(rf"(?<=:){_REFERENCE.pattern}(?=@)")
_MASK = "[secret]"
# A short password may be an everyday word, and masking that in rows would make them untrue.
_SHORTEST_MASKED_IN_DATA = 12
_SHORTEST_MASKED_IN_MESSAGES = 4


def resolve(setting: str, *, within_url: bool = False) -> str:
    """The setting with the environment's values filled in. Never store what this returns."""
    if within_url:
        setting = _PASSWORD.sub(lambda found: quote(resolve(found[0]), safe=""), setting)
    return _REFERENCE.sub(_value_of, setting)


def _value_of(reference: re.Match[str]) -> str:
    name, default = reference.groups()
    value = os.environ.get(name) or default
    if value is None:
        raise DefinitionError(
            f"The environment variable {name} is not set. Set it, and try again.",
            code="missing_environment",
        )
    return value


def values_in(setting: str) -> list[str]:
    """What the environment holds for the names in a setting."""
    return [os.environ[name] for name, _ in _REFERENCE.findall(setting) if os.environ.get(name)]


def state_secrets() -> list[str]:
    """The password in the state database's URL, as written and as meant."""
    written = re.findall(r"://[^:/]*:(.+)@", os.environ.get(STATE_URL, ""))
    return [*written, *map(unquote, written)]


class Secrets:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = sorted(set(values), key=len, reverse=True)
        self._long = [each for each in self._values if len(each) >= _SHORTEST_MASKED_IN_DATA]

    def mask_message(self, message: str) -> str:
        for secret in self._values:
            if len(secret) >= _SHORTEST_MASKED_IN_MESSAGES:
                whole_word = rf"(?<!\w){re.escape(secret)}(?!\w)"
                message = re.sub(whole_word, _MASK, message)
        return str(self.mask(message))

    def mask(self, value: Any) -> Any:
        """A copy of a JSON value without the secrets."""
        if not self._long:
            return value
        if isinstance(value, dict):
            return {self.mask(key): self.mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, str):
            for secret in self._long:
                value = value.replace(secret, _MASK)
        return value
