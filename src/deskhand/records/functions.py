"""Finds and runs a workspace's own Python functions."""

import asyncio
import inspect
import logging
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any

from deskhand.core.errors import DefinitionError, DeskhandError, suggestion
from deskhand.core.values import plain
from deskhand.records.modules import PACKAGE_PREFIX, has_module, import_from

logger = logging.getLogger("deskhand")


def load_function(folder: Path, reference: str) -> Callable[..., Any]:
    module_name, _, name = reference.partition(":")
    if not has_module(folder, module_name):
        nearest = suggestion(module_name, [path.stem for path in folder.glob("*.py")])
        raise DefinitionError(f"There is no module '{module_name}' in the workspace.{nearest}")
    try:
        module = import_from(folder, module_name)
    except (Exception, SystemExit) as error:
        raise DefinitionError(f"'{module_name}' cannot be imported: {_described(error)}") from None
    if not inspect.isroutine(function := getattr(module, name, None)):
        functions = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        nearest = suggestion(name, functions)
        raise DefinitionError(f"'{module_name}' has no function '{name}'.{nearest}")
    loaded: Callable[..., Any] = function
    return loaded


def run_users_code(action: str, code: Callable[[], Any]) -> Any:
    """What the code returns, as JSON. A coroutine or a generator is run to its end."""
    try:
        return plain(_finished(code()))
    except DeskhandError:
        raise
    except (Exception, SystemExit, KeyboardInterrupt, asyncio.CancelledError) as error:
        logger.debug("%s failed.", action, exc_info=error)
        raise DeskhandError(f"{action} failed: {_described(error)}", code="action_failed") from None


def _finished(returned: Any) -> Any:
    if isinstance(returned, AsyncIterator):
        returned = _collected(returned)
    if inspect.iscoroutine(returned):
        returned = asyncio.run(returned)
    return list(returned) if isinstance(returned, Iterator) else returned


async def _collected(entries: AsyncIterator[Any]) -> list[Any]:
    return [entry async for entry in entries]


def _described(error: BaseException) -> str:
    """With the last line of the workspace's own code that ran."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if PACKAGE_PREFIX.match(frame.f_globals.get("__name__", ""))
    ]
    place = places[-1] if places and not isinstance(error, SyntaxError) else ""
    return f"{type(error).__name__}: {PACKAGE_PREFIX.sub('', str(error))}{place}"
