"""Tells an exception that this Python or this machine may have caused from one that a page would raise."""

import ast
import linecache
import platform
import re
import sys
import traceback
from importlib import import_module
from types import ModuleType

import pywebmcp

from ...syntax import PAGE_PYTHON, is_newer_syntax
from .confinement import AccessRefused

STANDARD_MODULES = sys.stdlib_module_names | {"annotationlib", "compression"}


def local_cause(error: BaseException, source: str, native_modules: list[str], page_pydantic: str) -> str:
    """Return why a page might not raise this, or "" if it would."""
    stack = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    subject = _subject(error)
    involved = {name.partition(".")[0] for name in [subject, *stack]}
    if isinstance(error, AccessRefused):
        return "The build lets a file use no sockets, and only its working folder."
    if isinstance(error, RuntimeError) and re.search("running event loop|loop is .*running", str(error)):
        return "Blocking on the event loop depends on the browser. Use `await`."
    for name in native_modules:
        # These are what Python raises for a placeholder, where it wants a real value.
        if name in involved or (name in sys.modules and isinstance(error, TypeError | AttributeError)):
            return f"The page's {name} runs only in a browser."
    if "pydantic" in involved and (version := import_module("pydantic").VERSION) != page_pydantic:
        return f"The build has pydantic {version}, and the page has {page_pydantic}."
    is_standard = subject.partition(".")[0] in STANDARD_MODULES - {"builtins"}
    if (is_standard and isinstance(error, ImportError)) or (
        sys.version_info[:2] != PAGE_PYTHON and (is_standard or _depends_on_version(error, source))
    ):
        page_python = ".".join(map(str, PAGE_PYTHON))
        return (
            f"The build runs Python {platform.python_version()}, and the page runs Pyodide's {page_python}."
        )
    return ""


def _subject(error: BaseException) -> str:
    """Return the module that lacks what was asked for."""
    if isinstance(error, AttributeError):
        owner = error.obj if isinstance(error.obj, type | ModuleType) else type(error.obj)
        return owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
    return error.name or "" if isinstance(error, ImportError) else ""


def _depends_on_version(error: BaseException, source: str) -> bool:
    if isinstance(error, SyntaxError):
        return is_newer_syntax(error, "".join(linecache.getlines(error.filename or "")))
    if isinstance(error, TypeError) and (call := re.search(r"(\w+)\(\).* keyword argument", str(error))):
        return call[1] not in pywebmcp.__all__ and f"def {call[1]}(" not in source
    frames = traceback.extract_tb(error.__traceback__)
    return "version_info" in source or "Python <" in str(error) or any(map(_is_in_annotation, frames))


def _is_in_annotation(frame: traceback.FrameSummary) -> bool:
    """From 3.14 on, an annotation is evaluated only when something reads it."""
    return sys.version_info < (3, 14) and any(
        (hint.lineno, hint.col_offset)
        <= (frame.lineno, frame.colno or 0)
        < (hint.end_lineno, hint.end_col_offset)
        for node in ast.walk(ast.parse("".join(linecache.getlines(frame.filename))))
        if (hint := getattr(node, "annotation", None) or getattr(node, "returns", None))
    )
