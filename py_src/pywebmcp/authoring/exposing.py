"""Runs a function for the page's `WebMCP.callPython`."""

from collections.abc import Callable
from typing import Any

from ..core import exposed
from ..core.call import Call
from . import execution, modules, page_values
from .errors import ToolError


def expose(function: Callable[..., Any]) -> None:
    name = getattr(function, "__name__", "")
    if not callable(function) or not name.isidentifier():
        raise TypeError(f"Put @page.expose, without parentheses, above a def. It was given {function!r}.")

    def describe(error: BaseException) -> Exception:
        # The caller is the page's own code, so nothing is hidden from it.
        if not isinstance(error, ToolError):
            execution.log_failure(name, error)
        return execution.failure(error, f"{type(error).__name__}: {error}")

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
