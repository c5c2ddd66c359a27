"""Sends our logging to the browser's console: warnings always, and the rest if `WEBMCP_DEBUG` names it."""

import logging
from functools import cache

import js
from pyodide.ffi import JsException

from ..core import current
from ..core.current import ConsoleLevel
from ..core.options import split_list
from . import ffi

NAMESPACES = ("WebModelContext", "NativeAdapter", "MCPBridge", "ModelContextTesting")


def write(level: ConsoleLevel, text: str) -> None:
    """Write to the console of the page that the running code works for, or else to this thread's."""
    if scope := current.scope():
        scope.page.write_console(level, text)
    else:
        getattr(js.console, level)(text)


def log_problem(level: ConsoleLevel, text: str) -> None:
    """Write a warning or an error, and have the loader keep it for the inspector."""
    write(level, f"pywebmcp: {text}")
    # The loader keeps by itself what reaches the console through a page's channel.
    if not current.scope() and (loader := ffi.member(js.globalThis, "__pywebmcp")):
        loader.rememberProblem(text)


class _Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record)
        if record.levelno >= logging.ERROR:
            log_problem("error", text)
        elif record.levelno >= logging.WARNING:
            log_problem("warn", text)
        else:
            write("log", f"[{record.name.removeprefix('pywebmcp.')}] {text}")


def _debug_namespaces() -> list[str]:
    try:
        return split_list(js.localStorage.getItem("WEBMCP_DEBUG") or "")
    except (JsException, AttributeError):
        # Storage is refused to third-party and sandboxed frames.
        return []


@cache
def install() -> None:
    logger = logging.getLogger("pywebmcp")
    logger.addHandler(_Console())
    logger.setLevel(logging.WARNING)
    logger.propagate = False
    enabled = _debug_namespaces()
    for name in NAMESPACES:
        if "*" in enabled or name in enabled:
            logger.getChild(name).setLevel(logging.DEBUG)
