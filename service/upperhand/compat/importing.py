"""Serves the table of old names to the import system."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from upperhand.compat.old_names import MODULES, NAMES

ROOT = "upperhand."


class OldNameFinder:
    """An old path gives the very module that it became, so constants and classes are the same objects."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(ROOT):
            return None
        below = name.removeprefix(ROOT)
        if below in MODULES:
            loader: Any = _Moved()
            return ModuleSpec(name, loader)
        spec = PathFinder.find_spec(name, path) if below in NAMES else None
        if spec is not None:
            loader = _WithOldNames(spec.loader)
            spec.loader = loader
        return spec


class _Moved:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        present = ROOT + MODULES[module.__name__.removeprefix(ROOT)]
        sys.modules[module.__name__] = importlib.import_module(present)


class _WithOldNames:
    """The usual loader, but its module also answers to the names that it once held."""

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual, name)

    def exec_module(self, module: ModuleType) -> None:
        old = NAMES[module.__name__.removeprefix(ROOT)]

        def find(name: str) -> Any:
            if name not in old:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return pkgutil.resolve_name(ROOT + old[name]) if ":" in old[name] else getattr(module, old[name])

        vars(module)["__getattr__"] = find
        self._usual.exec_module(module)
