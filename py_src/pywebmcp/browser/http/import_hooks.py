"""Changes a module as it is imported."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Run = Callable[[ModuleType], None]

_hooks: dict[str, Callable[[Run, ModuleType], None]] = {}


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in _hooks else None
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._loader
        _hooks[module.__name__](self._loader.exec_module, module)


def after_import(name: str, adapt: Run) -> None:
    """Call `adapt` with the module: at once if it is imported already. Asking again does nothing."""

    def hook(run: Run, module: ModuleType) -> None:
        run(module)
        adapt(module)

    if name not in _hooks and name in sys.modules:
        adapt(sys.modules[name])
    _add(name, hook)


def import_without_js(name: str) -> None:
    """Give a module an empty `js` while its top level runs, and the real one afterwards."""

    def hook(run: Run, module: ModuleType) -> None:
        import js

        sys.modules["js"] = ModuleType("js")
        try:
            run(module)
        finally:
            sys.modules["js"] = vars(module)["js"] = js

    _add(name, hook)


def _add(name: str, hook: Callable[[Run, ModuleType], None]) -> None:
    _hooks[name] = hook
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
