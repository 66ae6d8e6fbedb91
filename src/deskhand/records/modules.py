"""Imports a workspace's Python files, as a package of their own.

So two workspaces can each have a `rates.py`, and `import rates` finds the one next door.
"""

import builtins
import hashlib
import importlib
import re
import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

PACKAGE_PREFIX = re.compile(r"deskhand_workspace_[0-9a-f]{12}\.")

_lock = threading.RLock()
_loaded: dict[str, dict[str, Path]] = {}
"""By package, each module's file."""


def has_module(folder: Path, name: str) -> bool:
    stem = folder.joinpath(*name.split("."))
    return stem.with_suffix(".py").is_file() or any(stem.glob("*.py"))


def files_loaded(folder: Path) -> list[Path]:
    """Also those that failed to load, which may be mended."""
    return list(_loaded.get(_package_of(folder), {}).values())


def _package_of(folder: Path) -> str:
    return "deskhand_workspace_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]


def import_from(folder: Path, name: str) -> ModuleType:
    """The module as it is on disk now."""
    package = _package_of(folder)
    with _lock:
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)
        _forget_if_edited(package)
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[package] = module_from_spec(spec)
        importlib.invalidate_caches()
        return importlib.import_module(f"{package}.{name}")


def _forget_if_edited(package: str) -> None:
    modules = [sys.modules[name] for name in list(_loaded.get(package, ())) if name in sys.modules]
    if any(isinstance(it.__loader__, _Loader) and it.__loader__.is_stale() for it in modules):
        for name in [name for name in list(sys.modules) if name.partition(".")[0] == package]:
            del sys.modules[name]


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path) if PACKAGE_PREFIX.match(fullname) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(fullname, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, fullname: str, path: str) -> None:
        super().__init__(fullname, path)
        self._source = Path(path).read_bytes()
        _loaded.setdefault(fullname.partition(".")[0], {})[fullname] = Path(path)

    def is_stale(self) -> bool:
        return not Path(self.path).is_file() or Path(self.path).read_bytes() != self._source

    def get_code(self, fullname: str) -> CodeType:
        """Without cached bytecode, which misses an edit made within the same second."""
        return compile(self._source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        own_import = partial(_import, package, Path(sys.modules[package].__path__[0]))
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import, "print": _print}
        super().exec_module(module)


def _import(
    package: str,
    folder: Path,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    top = name.partition(".")[0]
    if level or top in sys.stdlib_module_names or top == "deskhand" or not has_module(folder, top):
        return builtins.__import__(name, globals, locals, fromlist or (), level)
    module = builtins.__import__(f"{package}.{name}", globals, locals, fromlist or ())
    return module if fromlist else sys.modules[f"{package}.{top}"]


def _print(*values: Any, **options: Any) -> None:
    """Standard output is the result's, and a program may be reading it."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


_FINDER = _Finder()
