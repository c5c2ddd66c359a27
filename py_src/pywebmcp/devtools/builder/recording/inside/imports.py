"""Hides earlier files and their packages from each file, until it imports one and so comes to require it."""

import importlib
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from ..messages import ToolsFile
from .attempt import attempt
from .page_stub import NativeModule


@dataclass
class _File:
    name: str
    packages: set[str]
    """The folders of its pure wheels."""
    native_modules: list[str]
    requires: set[int] = field(default_factory=set)
    module: ModuleType | None = None
    is_recorded: bool = False


class Imports(MetaPathFinder, Loader):
    def __init__(self, installed: Collection[str]) -> None:
        self._installed = installed
        self._wheels = os.path.abspath(".wheels")
        self._files: list[_File] = []
        self._index_by_module_name: dict[str, int] = {}
        self._visible_packages: set[str] = set()
        self._hidden_modules: dict[str, dict[str, ModuleType]] = {}
        """By package. They are kept because an extension module cannot be loaded twice."""
        self._module_name: str | None = None
        sys.meta_path.insert(0, self)

    def begin(self, file: ToolsFile) -> None:
        packages = {os.path.join(self._wheels, name) for name in file["wheels"]}
        self._files.append(_File(file["name"], packages, file["native_modules"]))
        self._show_packages(packages)
        name = file["name"].partition(".")[0]
        self._index_by_module_name.pop(name, None)
        self._module_name = (
            name if name.isidentifier() and not (name in sys.modules or find_spec(name)) else None
        )

    def require(self, index: int) -> None:
        """Note that the running file depends on an earlier one, and so on all that that one requires."""
        if not self._files[index].is_recorded:
            attempt.stop(f"it depends on {self._files[index].name}, which is not recorded.")
        for each in sorted({index} | self._files[index].requires, reverse=True):
            file = self._files[each]
            self._files[-1].requires.add(each)
            self._show_packages(file.packages)
            if file.module:
                sys.modules.setdefault(file.name.partition(".")[0], file.module)

    def requires(self) -> list[int]:
        return sorted(self._files[-1].requires)

    def end(self, is_recorded: bool) -> bool:
        """Hide the file and all that it required. Return whether it imported more of any package."""
        file = self._files[-1]
        file.is_recorded = is_recorded
        if self._module_name:
            file.module = sys.modules.get(self._module_name)
            self._index_by_module_name[self._module_name] = len(self._files) - 1
        for name in self._index_by_module_name:
            sys.modules.pop(name, None)
        return self._hide_packages()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package not in self._installed and any(package in file.native_modules for file in self._files):
            return ModuleSpec(name, self, is_package=True)
        if name not in self._index_by_module_name:
            return None
        self.require(self._index_by_module_name[name])
        # The import system would use the spec of a module that is already there, and a tools file has none.
        sys.modules.pop(name, None)
        return ModuleSpec(name, self)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        index = self._index_by_module_name.get(spec.name)
        return NativeModule(spec.name) if index is None else self._files[index].module

    def exec_module(self, module: ModuleType) -> None:
        """Do nothing: a file has run already, and a native module cannot."""

    def _show_packages(self, packages: set[str]) -> None:
        for package in sorted(packages - self._visible_packages):
            self._visible_packages.add(package)
            sys.modules.update(self._hidden_modules.get(package, {}))
            sys.path.append(package)
        importlib.invalidate_caches()

    def _hide_packages(self) -> bool:
        has_imported = False
        for package in self._visible_packages:
            names = [name for name, module in list(sys.modules.items()) if _belongs(module, package)]
            has_imported |= bool(names - self._hidden_modules.get(package, {}).keys())
            self._hidden_modules[package] = {name: sys.modules.pop(name) for name in names}
        sys.path[:] = [entry for entry in sys.path if entry not in self._visible_packages]
        self._visible_packages.clear()
        return has_imported


def _belongs(module: object, package: str) -> bool:
    # Ordinary attribute access would make a lazy module load.
    attributes = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
    return str(attributes.get("__file__")).startswith(package + os.sep)
