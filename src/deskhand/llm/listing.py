"""A workspace's models and aliases, as they resolve today."""

import os

from deskhand.core.errors import DefinitionError
from deskhand.core.settings import as_list
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import BUILT_IN, CHANNELS, EMBEDDED, MODEL_VARIABLE, Alias, models_for
from deskhand.llm.model import Model
from deskhand.llm.sending import destination_of


def models_and_aliases(workspace: Workspace) -> Json:
    models = {EMBEDDED.name: EMBEDDED} | {each.name: each for each in workspace.all(Model)}
    aliases = dict.fromkeys([*BUILT_IN, *workspace.names(Alias.namespace)])
    listed = {
        "models": [_model(workspace, each) for each in models.values()],
        "aliases": [_alias(workspace, name) for name in aliases],
    }
    return dict(workspace.secrets().mask(listed))


def _model(workspace: Workspace, model: Model) -> Json:
    aliases = [e.name for e in workspace.all(Alias) if model.name in (*e.stable, *e.preview)]
    return {
        "name": model.name,
        "description": model.description,
        "is_written": model.name in workspace.names(Model.namespace),
        "destination": destination_of(model),
        "reads_images": model.has_vision,
        "used_by": [{"kind": "alias", "name": name} for name in aliases]
        + _users_of(workspace, model.name),
    }


def _alias(workspace: Workspace, name: str) -> Json:
    entry: Json = {
        "name": name,
        "is_written": name in workspace.names(Alias.namespace),
        "is_overridden": name in BUILT_IN and bool(os.environ.get(MODEL_VARIABLE)),
        "used_by": _users_of(workspace, name),
        "problem": None,
    }
    try:
        for channel in CHANNELS:
            entry[channel] = [*map(destination_of, models_for(workspace, f"{name}@{channel}"))]
    except DefinitionError as error:
        entry |= {"problem": error.message} | {channel: [] for channel in CHANNELS}
    return entry


def _users_of(workspace: Workspace, name: str) -> list[Json]:
    return [
        {"kind": each.kind, "name": each.name}
        for each in workspace
        for key in ("model", "embedding_model")
        if name in [str(named).partition("@")[0] for named in as_list(getattr(each, key, ()))]
    ]
