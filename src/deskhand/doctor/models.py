"""Whether each model in use could answer."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deskhand.core import environment
from deskhand.core.errors import DeskhandError, ModelError
from deskhand.core.workspace import Workspace
from deskhand.doctor import model_cache
from deskhand.doctor.finding import Finding, guarded
from deskhand.doctor.installation import has_extra
from deskhand.doctor.model_cache import AREA
from deskhand.doctor.models_in_use import Fallbacks, Use, callable_definitions, used_by
from deskhand.llm.alias import BUILT_IN, MODEL_VARIABLE, Alias
from deskhand.llm.hosted.client import HostedClient
from deskhand.llm.hosted.embedder import HostedEmbedder
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.messages import Message, ModelRequest, WastedReply
from deskhand.llm.model import NO_AWS_SDK, Model

__all__ = ["AREA", "findings"]

_GREETING = ModelRequest(messages=(Message(role="user", text="Say OK."),), max_tokens=16)


def findings(workspace: Workspace, *, ask: bool) -> Iterator[Finding]:
    in_use, unresolved = _in_use(workspace)
    yield from (Finding(AREA, "problem", MODEL_VARIABLE, message) for message in unresolved)
    yield from _overridden(workspace)
    found = {
        use: next(guarded(AREA, use.name, _of_use(use, workspace.folder, ask=ask)))
        for use in dict.fromkeys(use for fallbacks in in_use for use in fallbacks)
    }
    working = {use for use, finding in found.items() if finding.level != "problem"}
    stranded = {use for fallbacks in in_use if working.isdisjoint(fallbacks) for use in fallbacks}
    for use, finding in found.items():
        if use in working or use in stranded:
            yield finding
        else:
            message = f"{finding.message} Until then, another model answers in its place."
            yield replace(finding, level="warning", message=message)
    if embedded := [use for use in found if use in working and use.model.provider == "embedded"]:
        yield from model_cache.findings(embedded, workspace.folder)


def _overridden(workspace: Workspace) -> Iterator[Finding]:
    for name in workspace.names(Alias.namespace) if os.environ.get(MODEL_VARIABLE) else ():
        if name in BUILT_IN:
            message = f"{MODEL_VARIABLE} overrides this alias. Unset it to use the alias's models."
            yield Finding(AREA, "warning", name, message)


def _in_use(workspace: Workspace) -> tuple[list[Fallbacks], list[str]]:
    in_use: list[Fallbacks] = []
    unresolved: list[str] = []
    for definition in callable_definitions(workspace):
        try:
            in_use += used_by(definition, workspace)
        except KeyError:  # An alias lists a model that is not there, as its own check says.
            continue
        except DeskhandError as error:
            # Any other cause is in the definitions, whose check names it.
            unresolved += [error.message] if MODEL_VARIABLE in error.message else []
    return in_use, list(dict.fromkeys(unresolved))


def _of_use(use: Use, folder: Path, *, ask: bool) -> Iterator[Finding]:
    if use.model.provider == "embedded":
        yield model_cache.of_use(use, folder)
        return
    _require_settings(use.model)
    # An image costs too much, and an external agent may act on whatever it is told.
    if ask and use.job in ("language", "embedding"):
        _ask(use)
        yield Finding(AREA, "ok", use.name, "It answers.")
    else:
        yield Finding(AREA, "ok", use.name, "No setting is missing. It was not contacted.")


def _require_settings(model: Model) -> None:
    Endpoint.of(model, model.label)
    environment.resolve(model.region or "")
    if model.provider == "bedrock" and not has_extra("bedrock"):
        raise ModelError(NO_AWS_SDK)


def _ask(use: Use) -> None:
    model = use.model.model_copy(update={"retries": 0})
    if use.job == "embedding":
        HostedEmbedder(model).embed([_GREETING.messages[0].text])
        return
    with suppress(WastedReply):  # A model that thinks first uses up so few tokens.
        asyncio.run(HostedClient(model).complete(_GREETING, lambda _: None))
