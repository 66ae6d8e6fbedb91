"""The `alias` kind, and how a name becomes the models to try."""

import os
from decimal import Decimal

from pydantic import ValidationError

from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace
from deskhand.llm.hosted.presets import PRESETS
from deskhand.llm.model import KEY_VARIABLES, Model
from deskhand.llm.price import Price

BUILT_IN = ("fast", "standard", "reasoning")
CHANNELS = ("stable", "preview")
MODEL_VARIABLE = "DESKHAND_MODEL"
URL_VARIABLE = "DESKHAND_MODEL_URL"
EMBEDDED = Model(kind="model", name="embedded", provider="embedded")


class Alias(Definition):
    """A name for models in order: the first that answers is used. `fast`, `standard` and
    `reasoning` exist without being defined."""

    namespace = "alias"
    read_afresh = True

    stable: Many[str]
    """The models to try. `embedded` is the built-in one."""
    preview: Many[str] = ()
    """The models for `NAME@preview`; the stable ones by default."""

    def check(self, workspace: Workspace, report: Report) -> None:
        if not self.stable:
            report.at("stable").error("An alias needs at least one model.")
        for channel in CHANNELS:
            for position, name in enumerate(getattr(self, channel)):
                if name != EMBEDDED.name:
                    workspace.expect(Model.namespace, name, report.at(channel, position))


def check_model_name(workspace: Workspace, reference: str) -> None:
    name, _, channel = reference.partition("@")
    known = [*BUILT_IN, EMBEDDED.name, *workspace.names("alias"), *workspace.names("model")]
    if name not in known:
        raise DefinitionError(f"There is no model or alias '{name}'.{suggestion(name, known)}")
    if "@" in reference and channel not in CHANNELS:
        raise DefinitionError(f"There is no channel '{channel}'.{suggestion(channel, CHANNELS)}")


def models_for(workspace: Workspace, reference: str) -> list[Model]:
    """The models that a name such as `standard@preview` stands for, in order."""
    check_model_name(workspace, reference)
    name, _, channel = reference.partition("@")
    channel = channel or CHANNELS[0]
    tier = name if name in BUILT_IN else "standard"
    records = _records(workspace, name, channel)
    return [model for record in records for model in _with_ids(record, tier, channel)]


def every_model_for(workspace: Workspace, reference: str) -> list[Model]:
    """All that a name may stand for: in each channel, and for a bare provider in each alias."""
    if "@" in reference:
        return models_for(workspace, reference)
    tiers = [reference] if reference in BUILT_IN else BUILT_IN
    return [
        model
        for channel in CHANNELS
        for record in _records(workspace, reference, channel)
        for tier in tiers
        for model in _with_ids(record, tier, channel)
    ]


def price_of(workspace: Workspace, model: Model) -> Price | None:
    namesakes = [each for each in workspace.all(Model) if each.label == model.label]
    free = Price(input=Decimal(), output=Decimal()) if model.provider == "embedded" else None
    return next((each.price for each in (model, *namesakes) if each.price), free)


def _records(workspace: Workspace, name: str, channel: str) -> list[Model]:
    models = {EMBEDDED.name: EMBEDDED} | {each.name: each for each in workspace.all(Model)}
    if name in BUILT_IN and os.environ.get(MODEL_VARIABLE):
        return [_from_environment(os.environ[MODEL_VARIABLE].strip())]
    if name in workspace.names(Alias.namespace):
        alias = workspace.get(Alias, name)
        return [models[each] for each in getattr(alias, channel) or alias.stable]
    if name in models:
        return [models[name]]
    return [each for each in workspace.all(Model) if each.id is None] or [EMBEDDED]


def _with_ids(record: Model, tier: str, channel: str) -> list[Model]:
    if record.id is not None or record.provider not in PRESETS:
        return [record]
    return [
        record.model_copy(update={"id": each}) for each in PRESETS[record.provider][tier][channel]
    ]


def _from_environment(setting: str) -> Model:
    provider, _, model_id = setting.partition(":")
    base_url = f"${{env:{URL_VARIABLE}}}" if os.environ.get(URL_VARIABLE) else None
    if provider == "openai-compatible" and not (model_id and base_url):
        raise DefinitionError(
            f"Set {MODEL_VARIABLE}=openai-compatible:ID together with {URL_VARIABLE}=http://host/v1."
        )
    if provider in ("azure", "bedrock") and not model_id:
        raise DefinitionError(f"{provider} has no presets. Set {MODEL_VARIABLE}={provider}:ID.")
    try:
        keys = {"provider": provider, "id": model_id or None, "base_url": base_url}
        return Model.model_validate({"kind": "model", "name": MODEL_VARIABLE, **keys})
    except ValidationError:
        nearest = suggestion(provider, ["embedded", *KEY_VARIABLES])
        raise DefinitionError(
            f"{MODEL_VARIABLE} is provider:id, and there is no provider '{provider}'.{nearest}"
        ) from None
