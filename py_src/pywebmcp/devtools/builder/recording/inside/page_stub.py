"""Stands in for what only a browser has. A file may import it, and stops if it needs a real value."""

import builtins
import sys
from collections.abc import Callable, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from pywebmcp.core import current
from pywebmcp.core.call import Done

from .attempt import attempt

PAGE_MODULES = ("js", "pyodide_js", "pyodide", "micropip")
PYODIDE_MODULES = ("code", "ffi", "http")
# Python looks these up on the type, so `__getattribute__` does not see them.
CONVERSIONS = """
    bool str repr format bytes int float index eq ne len iter next contains await aiter aenter aexit
    enter exit instancecheck
"""
OPERATIONS = """
    call setattr delattr dir round lt le gt ge getitem setitem delitem neg abs invert matmul rmatmul
    add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow and rand or ror
"""


def use_page(name: str) -> NoReturn:
    attempt.stop(f"its top level uses the page ({name}). Move that into a function.")


def install() -> None:
    sys.modules.update({name: _PageModule(name) for name in PAGE_MODULES})
    vars(sys.modules["pyodide"]).update({name: _PageModule(f"pyodide.{name}") for name in PYODIDE_MODULES})
    builtins.__import__ = _allow_from_imports(builtins.__import__)
    current.set_only_page(_AbsentPage())


class _AbsentPage:
    """What `pywebmcp.page` talks to."""

    is_shared = False

    def write_console(self, level: current.ConsoleLevel, text: str) -> None:
        print(text)

    def request(self, action: current.PageAction, json: str, done: Done) -> NoReturn:
        use_page(f"page.{action}")

    def navigate(self, url: str, after_request: int | None) -> NoReturn:
        use_page("page.navigate")


class _PageModule(ModuleType):
    def __getattr__(self, name: str) -> NoReturn:
        # `inspect` and `warnings` ask every module for attributes such as `__file__`.
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        use_page(f"{self.__name__}.{name}")

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        use_page(f"{self.__name__}.{name}")

    __delattr__ = __setattr__

    def __dir__(self) -> NoReturn:
        use_page(self.__name__)


class NativeModule(ModuleType):
    """A package whose wheel is for the browser, and that this machine has not installed."""

    def __getattr__(self, name: str) -> object:
        return getattr(_native_value(self.__name__.partition(".")[0]), name)


def _page_value(name: str) -> object:
    return _placeholder(f"getattribute {CONVERSIONS} {OPERATIONS}", lambda *args, **kwargs: use_page(name))


def _native_value(package: str) -> object:
    """Return a value that the top level may compute with, so long as nothing reads the result."""

    def stop(*args: object) -> NoReturn:
        attempt.stop(f"it needs the real {package}. Install that here too, or use it only inside functions.")

    def attribute(self: object, name: str) -> object:
        if "pydantic" in name:
            stop()
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    operations = {f"__{name}__": lambda self, *args, **kwargs: self for name in OPERATIONS.split()}
    return _placeholder(CONVERSIONS, stop, __getattr__=attribute, **operations)


def _placeholder(refused: str, refuse: Callable[..., NoReturn], **methods: object) -> object:
    methods |= {f"__{name}__": refuse for name in refused.split()}
    return type("Placeholder", (), {**methods, "__hash__": object.__hash__})()


def _allow_from_imports(original: Callable[..., Any]) -> Callable[..., Any]:
    """A module cannot tell `from js import x` from `js.x`, but `__import__` can."""

    def import_(
        name: str,
        globals: object = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        package = name.partition(".")[0]
        if level or package not in PAGE_MODULES:
            return original(name, globals, locals, fromlist, level)
        if not fromlist:
            return sys.modules[package]
        if "*" in fromlist:
            use_page(name)
        return SimpleNamespace(**{member: _page_value(f"{name}.{member}") for member in fromlist})

    return import_
