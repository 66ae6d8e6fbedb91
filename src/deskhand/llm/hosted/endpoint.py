"""Where a model is and which key opens it, as the environment says right now."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from deskhand.core import environment
from deskhand.core.errors import DefinitionError, ModelError
from deskhand.llm.model import AZURE_ADDRESS, KEY_VARIABLES, Model

_ADDRESS = re.compile(r"https?://\S+")
_HEADER_SAFE = re.compile(r"[ -~]*")


@dataclass(frozen=True)
class Endpoint:
    model: Model = field(repr=False)
    name: str
    key: str = field(repr=False)
    """Empty for a compatible server that needs none, and where AWS credentials sign."""
    base_url: str | None = field(repr=False)

    @classmethod
    def of(cls, model: Model, name: str) -> "Endpoint":
        return cls(model, name, _key(model, name), _base_url(model, name))

    @property
    def id(self) -> str:
        return self.model.id or ""

    def key_refused(self) -> ModelError:
        if self.model.provider == "bedrock":
            shown = "key" if self.key else "AWS credentials"
            return ModelError(
                f"The model {self.name} did not accept its {shown}. Check for expiry, and for the "
                "right to invoke this model in this region.",
                code="model_key",
            )
        problem = "did not accept its key" if self.key else "needs a key"
        return _key_error(self.model, self.name, problem)

    def timed_out(self) -> ModelError:
        return ModelError(
            f"The model {self.name} did not finish its reply within {self.model.timeout:g} "
            "seconds. Try again, or raise the model's `timeout`.",
            code="model_timeout",
        )

    def without_secrets(self, text: str) -> str:
        """Servers quote keys and addresses in their errors."""
        address = urlsplit(self.base_url or "")
        private = [self.key, address.netloc, address.hostname, address.password]
        secrets = environment.Secrets(
            [*filter(None, private), *self.model.secrets(), *Model.ambient_secrets()]
        )
        return secrets.mask_message(_ADDRESS.sub("[address]", text))


def _key(model: Model, name: str) -> str:
    if model.api_key is None:
        found = (os.environ.get(each, "").strip() for each in KEY_VARIABLES[model.provider])
        key = next(filter(None, found), "")
    else:
        key = _resolved(model.api_key, f"The model {name} needs a key.", "model_key")
    if not key and model.provider not in ("openai-compatible", "bedrock"):
        raise _key_error(model, name, "needs a key")
    if not _HEADER_SAFE.fullmatch(key):
        raise _key_error(model, name, "has a key with characters that no key contains")
    return key


def _key_error(model: Model, name: str, problem: str) -> ModelError:
    if model.api_key is None:
        place = " or ".join(KEY_VARIABLES[model.provider])
    else:
        place = " and ".join(re.findall(r"\$\{env:(\w+)", model.api_key)) or "its `api_key`"
    return ModelError(f"The model {name} {problem}. Set {place} to a valid key.", code="model_key")


def _base_url(model: Model, name: str) -> str | None:
    written = model.base_url or (f"${{env:{AZURE_ADDRESS}}}" if model.provider == "azure" else None)
    url = _resolved(written or "", f"The model {name} has no address.", "model_unavailable")
    if written is None and model.provider != "openai-compatible":
        return None
    if not _is_web_address(url):
        raise ModelError(
            f"The model {name} has no usable address. "
            "Set its `base_url` to one that starts with http:// or https://."
        )
    return url


def _is_web_address(url: str) -> bool:
    try:
        address = urlsplit(url)
        return address.scheme in ("http", "https") and bool(address.hostname) and address.port != 0
    except ValueError:
        return False


def _resolved(setting: str, problem: str, code: str) -> str:
    try:
        return environment.resolve(setting).strip()
    except DefinitionError as error:
        raise ModelError(f"{problem} {error.message}", code=code) from None
