"""Stands in for the page. A file may import from it, and any other use stops the file."""

import builtins
import sys
from collections.abc import Callable, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from pywebmcp.core import current
from pywebmcp.core.call import Done

from .attempt import attempt

PAGE_MODULES = ("js", "pyodide_js")
# Python looks these up on the type, so `__getattribute__` does not see them.
SPECIAL_METHODS = """
    getattribute setattr delattr dir call bool str repr format bytes int float index round eq ne lt le gt ge
    len iter next contains getitem setitem delitem enter exit await aiter aenter aexit instancecheck neg abs
    add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow and rand or ror
"""
# Pyodide's `asyncio.run` and `run_until_complete` read this.
BLOCKING_CALL_SETTINGS = "pyodide_js._api.config"
REFUSED_AUDIT_EVENTS = {
    "builtins.input": "asks for input",
    "os.system": "runs a program",
    **dict.fromkeys(["socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"], "uses a socket"),
}


def use_page(name: str) -> NoReturn:
    if name == BLOCKING_CALL_SETTINGS:
        attempt.stop("its top level blocks on the event loop, which depends on the browser. Use `await`.")
    attempt.stop(f"its top level uses the page ({name}). Move that into a function.")


def install() -> None:
    for name in list(sys.modules):
        if name.partition(".")[0] in PAGE_MODULES:
            del sys.modules[name]
    sys.modules.update({name: _PageModule(name) for name in PAGE_MODULES})
    builtins.__import__ = _allow_from_imports(builtins.__import__)
    sys.addaudithook(_refuse_host_access)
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

    def __setattr__(self, name: str, value: object) -> NoReturn:
        use_page(f"{self.__name__}.{name}")

    def __delattr__(self, name: str) -> NoReturn:
        use_page(f"{self.__name__}.{name}")

    def __dir__(self) -> NoReturn:
        use_page(self.__name__)


def _page_value(name: str) -> object:
    def use(*args: object, **kwargs: object) -> NoReturn:
        use_page(name)

    methods = {f"__{method}__": use for method in SPECIAL_METHODS.split()}
    return type("PageValue", (), {**methods, "__hash__": object.__hash__})()


def _allow_from_imports(original: Callable[..., Any]) -> Callable[..., Any]:
    """A module cannot tell `from js import x` from `js.x`, but `__import__` can."""

    def import_(
        name: str,
        globals: object = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        if level or name.partition(".")[0] not in PAGE_MODULES or (name in PAGE_MODULES and not fromlist):
            return original(name, globals, locals, fromlist, level)
        if not fromlist or "*" in fromlist:
            use_page(name)
        return SimpleNamespace(**{member: _page_value(f"{name}.{member}") for member in fromlist})

    return import_


def _refuse_host_access(event: str, arguments: object) -> None:
    if event in REFUSED_AUDIT_EVENTS:
        attempt.stop(f"its top level {REFUSED_AUDIT_EVENTS[event]}, which the build does not allow.")
