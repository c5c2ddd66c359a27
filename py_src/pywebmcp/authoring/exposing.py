"""Runs a function for the page's `WebMCP.callPython`."""

import logging
from collections.abc import Callable
from typing import Any

from ..core import exposed
from ..core.call import Call
from ..core.errors import ExecutionError, OutOfMemory
from . import execution, modules, page_values, tracebacks
from .errors import ToolError

_log = logging.getLogger("pywebmcp")


def expose(function: Callable[..., Any]) -> None:
    name = getattr(function, "__name__", "")
    if not callable(function) or not name.isidentifier():
        raise TypeError(f"Put @page.expose, without parentheses, above a def. It was given {function!r}.")

    def describe(error: BaseException) -> Exception:
        # The caller is the page's own code, so nothing is hidden from it.
        if not isinstance(error, ToolError):
            _log.error("%s failed.\n%s", name, tracebacks.render(error))
        failure = OutOfMemory if isinstance(error, MemoryError) else ExecutionError
        return failure(f"{type(error).__name__}: {error}")

    def handle(arguments: Any, call: Call) -> None:
        execution.finish(
            call,
            lambda: function(*page_values.unpack(arguments)),
            lambda value: page_values.pack(value, f'The result of "{name}"'),
            describe,
        )

    def undo() -> None:
        exposed.functions.pop(name, None)
        if replaced:
            exposed.functions[name] = replaced

    replaced = exposed.functions.get(name)
    exposed.functions[name] = handle
    modules.on_failure(undo)
