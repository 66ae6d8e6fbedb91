"""`${env:NAME}` in connection settings, and keeping secrets out of whatever is stored."""

import html
import json
import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from deskhand.core.errors import DefinitionError

STATE_URL = "DESKHAND_STATE_URL"

_REFERENCE = re.compile(r"\$\{env:(\w+)(?::-((?:(?!\$\{env:)[^}])*+))?\}")
# A password may hold any character, so one that stands alone in a URL is escaped for its place.
_PASSWORD = re.compile(rf"(?<=:){_REFERENCE.pattern}(?=@)")
_MASK = "[secret]"
# A short password may be an everyday word, and masking that in rows would make them untrue.
_SHORTEST_MASKED_IN_DATA = 12
_SHORTEST_MASKED_IN_MESSAGES = 4


def resolve(setting: str, *, within_url: bool = False) -> str:
    """The setting with the environment's values filled in. Never store what this returns."""
    if "${env:" in _REFERENCE.sub("", setting):
        raise DefinitionError(
            "Write a variable as ${env:NAME} or ${env:NAME:-DEFAULT}. A name has letters, digits "
            "and '_', and a default cannot hold another variable."
        )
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


def _spellings_of(secret: str) -> set[str]:
    """Whatever quotes a secret may have escaped it for an address, a page or JSON."""
    return {
        secret,
        quote(secret, errors="replace"),
        quote(secret, safe="", errors="replace"),
        quote_plus(secret, errors="replace"),
        html.escape(secret),
        json.dumps(secret)[1:-1],
        secret.replace("/", "\\/"),
    }


class Secrets:
    def __init__(self, values: Iterable[str]) -> None:
        spelt = {spelling for each in values for spelling in _spellings_of(each)}
        self._values = sorted(spelt, key=len, reverse=True)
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

    def mask_so_far(self, text: str) -> tuple[str, str]:
        """Of a text that goes on: what can be shown now, and the end, which may begin a secret."""
        shown, at = [], 0
        while at < len(text):
            left = len(text) - at
            if any(len(each) > left and each.startswith(text[at:]) for each in self._long):
                break
            secret = next((each for each in self._long if text.startswith(each, at)), None)
            shown.append(_MASK if secret else text[at])
            at += len(secret) if secret else 1
        return "".join(shown), text[at:]
