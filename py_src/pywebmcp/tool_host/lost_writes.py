"""Warns each page once when its tools write a file, since Python's files are only in memory.

This wraps the functions that open files. An audit hook would slow other code: every `id()` calls it.
"""

import builtins
import io
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any
from weakref import WeakSet

from ..core import current

log = logging.getLogger("pywebmcp")

SCRATCH_FOLDERS = ("/tmp/", "/dev/")
"""The folders of `page.storage` are in the first."""
_CACHE_FOLDERS = frozenset({".cache", ".matplotlib", "__pycache__"})
_INSTALLERS = ("micropip.", "pyodide._package_loader", "pywebmcp.browser.deferred_modules")

_warned: WeakSet[current.Page] = WeakSet()


# Each of these takes a function's arguments, and returns the path that it writes, if any.


def _opened(file: Any, mode: str = "r", *_: Any, **__: Any) -> Any:
    return file if mode.strip("rbt") else None


def _opened_with_flags(path: Any, flags: int, *_: Any, dir_fd: int | None = None, **__: Any) -> Any:
    return path if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT) and dir_fd is None else None


def _renamed(src: Any, dst: Any, *, dst_dir_fd: int | None = None, **_: Any) -> Any:
    return dst if dst_dir_fd is None else None


def _connected(database: Any, *_: Any, **__: Any) -> Any:
    path, query = os.fsdecode(database), ""
    if path.startswith("file:"):
        path, _mark, query = path.removeprefix("file:").partition("?")
    is_unwritten = {"mode=ro", "mode=memory", "immutable=1", "vfs=memdb"} & set(query.split("&"))
    return None if is_unwritten or path == ":memory:" else path


def install() -> None:
    for module in (builtins, io):
        _watch(module, "open", _opened)
    _watch(os, "open", _opened_with_flags)
    for name in ("rename", "replace"):
        _watch(os, name, _renamed)
    # `sqlite3` takes `connect` from here when it is imported. A page's own Pyodide may lack it.
    with suppress(ImportError):
        _watch(import_module("_sqlite3"), "connect", _connected)
    for name in sys.modules.keys() & {"sqlite3", "sqlite3.dbapi2"}:
        _watch(sys.modules[name], "connect", _connected)


class _Watched:
    """Like a built-in function, this gets no `self` as a class's attribute, and is pickled by name."""

    def __init__(self, module: ModuleType, name: str, written_path: Callable[..., Any]) -> None:
        self._function, self._name, self._written_path = getattr(module, name), name, written_path
        update_wrapper(self, self._function)
        self.__module__ = module.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self._function(*args, **kwargs)
        if (path := self._written_path(*args, **kwargs)) and not isinstance(path, int):
            _warn_if_lost(os.fsdecode(path))
        return result

    def __reduce__(self) -> str:
        return self._name


def _watch(module: ModuleType, name: str, written_path: Callable[..., Any]) -> None:
    setattr(module, name, _Watched(module, name, written_path))


def _warn_if_lost(path: str) -> None:
    scope = current.scope()
    # Code that no request started is the page's own, in an interpreter that it shares with the tools.
    if not scope or scope.request_id is None or scope.page in _warned:
        return
    path = os.path.abspath(path)
    if f"{path}/".startswith(SCRATCH_FOLDERS) or _CACHE_FOLDERS & set(path.split("/")) or _is_installing():
        return
    _warned.add(scope.page)
    log.warning(
        "%s is only in memory, and will be gone at the next reload. To keep a file, write it inside "
        "`async with page.storage(name) as folder`. Put scratch files in the temporary folder.",
        path,
    )


def _is_installing() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not frame.f_globals.get("__name__", "").startswith(_INSTALLERS):
        frame = frame.f_back
    return frame is not None
