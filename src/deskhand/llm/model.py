"""The `model` kind."""

import importlib.util
import os
import re
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.extras import how_to_install
from deskhand.core.problems import Report
from deskhand.core.workspace import Workspace
from deskhand.llm.messages import Decoding
from deskhand.llm.price import Price

Provider = Literal[
    "embedded", "openai", "anthropic", "google", "azure", "bedrock", "openai-compatible"
]

KEY_VARIABLES = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "azure": ("AZURE_OPENAI_API_KEY",),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK",),
    "openai-compatible": ("DESKHAND_MODEL_KEY",),
}
AZURE_ADDRESS = "AZURE_OPENAI_ENDPOINT"
NO_AWS_SDK = f"Bedrock needs the AWS SDK. {how_to_install('bedrock')}"

_OTHER_SECRETS = (
    "DESKHAND_MODEL_URL",
    "HF_TOKEN",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
)
_BEDROCK_WITH_VISION = re.compile(r"anthropic\.|amazon\.nova-(?!micro)")


class Model(Definition):
    """A language, embedding or image model, hosted or on this machine."""

    namespace = "model"
    read_afresh = True

    provider: Provider
    """Who runs it. `azure` (Azure OpenAI) and `bedrock` (Amazon Bedrock) need `id`, and
    `openai-compatible` needs `id` and `base_url`."""
    id: str | None = None
    """The provider's name for the model. For `embedded`, a GGUF file: a path, or
    `owner/repository/file.gguf` on huggingface.co. For `embedded` as an embedding model, a folder
    or an `owner/repository` with `tokenizer.json` and `onnx/model.onnx`. For `azure`, the name of
    the deployment. Without it, the provider's presets fill the built-in aliases."""
    base_url: str | None = None
    """The server's address, such as `http://localhost:11434/v1`. May use `${env:NAME}`. For
    `azure`, the resource's endpoint, which is AZURE_OPENAI_ENDPOINT by default."""
    region: str | None = None
    """For `bedrock`, such as `eu-west-1`. May use `${env:NAME}`. By default, AWS_REGION or the
    AWS profile's."""
    api_key: str | None = None
    """Usually `${env:NAME}`. By default, the provider's usual environment variable. Without any,
    `bedrock` signs with the credentials that the AWS SDK finds."""
    decoding: Decoding | None = None
    """`native` uses the provider's tool calling, and `constrained` asks for JSON under a grammar.
    By default, `constrained` for `embedded` and `native` for the rest."""
    vision: bool | None = None
    """Whether it reads images. By default, true for `openai`, `anthropic`, `google` and
    `azure`, and for Claude and Nova on `bedrock`, except Nova Micro."""
    timeout: float = Field(120, gt=0)
    """Seconds that a hosted model may take over one reply."""
    retries: int = Field(2, ge=0, le=10)
    """How often a request is sent again after a rate limit, a server error or a lost connection."""
    max_tokens: int | None = Field(None, gt=0)
    """The longest reply."""
    stream: bool = True
    """Whether replies are streamed. Turn it off for a server that cannot."""
    window: int = Field(8192, ge=512)
    """For `embedded`: the tokens that a prompt and its reply may take together. Say it also for
    a server that would cut a long prompt in silence: one that seems longer is then refused."""
    price: Price | None = None
    """What its tokens or images cost. It also prices the model of this `provider` and `id` where a
    preset or DESKHAND_MODEL names it. By default, a hosted model's cost is unknown, and an
    embedded one's is 0."""

    @property
    def label(self) -> str:
        """Its name in traces and totals."""
        return f"{self.provider}:{self.id}" if self.id else self.provider

    @property
    def effective_decoding(self) -> Decoding:
        return self.decoding or ("constrained" if self.provider == "embedded" else "native")

    @property
    def known_window(self) -> int | None:
        is_known = self.provider == "embedded" or "window" in self.model_fields_set
        return self.window if is_known else None

    @property
    def has_vision(self) -> bool:
        usual = self.provider in ("openai", "anthropic", "google", "azure")
        if self.provider == "bedrock":
            usual = bool(_BEDROCK_WITH_VISION.search(self.id or ""))
        return usual if self.vision is None else self.vision

    @classmethod
    def ambient_secrets(cls) -> Iterable[str]:
        names = [name for names in KEY_VARIABLES.values() for name in names]
        return filter(None, map(os.environ.get, [*names, *_OTHER_SECRETS]))

    def secrets(self) -> Iterable[str]:
        yield from environment.values_in(f"{self.api_key} {self.base_url}")
        if self.api_key and "${" not in self.api_key:
            yield self.api_key

    def check(self, workspace: Workspace, report: Report) -> None:
        self._check_place(report)
        if self.provider == "embedded" and self.decoding == "native":
            report.at("decoding").error("An embedded model uses `constrained` decoding.")
        if self.provider == "embedded" and self.vision:
            report.at("vision").error("An embedded model reads text only.")
        if self.price and self.id is None and self.provider != "embedded":
            report.at("price").error("A price needs the `id` of the one model that it is for.")
        if self.api_key and "${env:" not in self.api_key:
            report.at("api_key").advise("Keep the key out of the file: write ${env:NAME}.")

    def check_live(self, caller: Caller, report: Report) -> None:
        for key in ("base_url", "api_key", "region"):
            with report.at(key).catching():
                environment.resolve(getattr(self, key) or "")
        if self.provider == "azure" and not (self.base_url or os.environ.get(AZURE_ADDRESS)):
            report.error(f"An azure model needs `base_url`, or the variable {AZURE_ADDRESS}.")
        if self.provider == "bedrock" and not importlib.util.find_spec("boto3"):
            report.at("provider").error(NO_AWS_SDK)

    def _check_place(self, report: Report) -> None:
        if self.provider == "openai-compatible":
            for key in ("id", "base_url"):
                if getattr(self, key) is None:
                    report.error(f"An openai-compatible model needs `{key}`.")
        if self.provider in ("azure", "bedrock") and not self.id:
            report.error(f"The provider {self.provider} has no presets, so its model needs `id`.")
        if "${env:" in (self.id or ""):
            report.at("id").error(
                "An `id` is shown in traces, so it cannot come from ${env:NAME}. To choose a "
                "model by the environment, set DESKHAND_MODEL."
            )
        if self.region and self.provider != "bedrock":
            report.at("region").error("Only a bedrock model has a `region`.")
