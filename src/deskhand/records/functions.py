"""Imports and runs a workspace's own Python."""

import hashlib
import importlib
import logging
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, TypeVar

from deskhand.core.errors import DefinitionError, DeskhandError, suggestion

T = TypeVar("T")

logger = logging.getLogger("deskhand")


def load_function(folder: Path, reference: str) -> Callable[..., Any]:
    module_name, _, name = reference.partition(":")
    stem = folder.joinpath(*module_name.split("."))
    if not stem.with_suffix(".py").is_file() and not (stem / "__init__.py").is_file():
        nearest = suggestion(module_name, [path.stem for path in folder.glob("*.py")])
        raise DefinitionError(f"There is no module '{module_name}' in the workspace.{nearest}")
    try:
        module = importlib.import_module(f"{_package_of(folder)}.{module_name}")
    except (Exception, SystemExit) as error:
        raise DefinitionError(f"'{module_name}' cannot be imported: {_described(error)}") from None
    if not callable(function := getattr(module, name, None)):
        nearest = suggestion(name, [key for key, value in vars(module).items() if callable(value)])
        raise DefinitionError(f"'{module_name}' has no function '{name}'.{nearest}")
    loaded: Callable[..., Any] = function
    return loaded


def _package_of(folder: Path) -> str:
    """A package of its own, so that two workspaces can each have an `actions.py`."""
    name = "deskhand_workspace_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
        sys.path.append(str(folder))
    importlib.invalidate_caches()
    return name


def run_users_code(action: str, code: Callable[[], T]) -> T:
    try:
        return code()
    except DeskhandError:
        raise
    except (Exception, SystemExit) as error:
        logger.debug("%s failed.", action, exc_info=error)
        raise DeskhandError(f"{action} failed: {_described(error)}", code="action_failed") from None


def _described(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"
