"""Finds a tools file's syntax error without running it."""

import ast
import tempfile
import warnings
from pathlib import Path

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError

from .bytecode import LIBRARY, compile_library, run_pyodide

_COMPILE_IN_PYODIDE = """
import ast, pathlib, traceback
folder = pathlib.Path("/check")
source = (folder / "source").read_text("utf-8")
try:
    compile(source, {name!r}, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
except (SyntaxError, RecursionError, MemoryError) as error:
    report = "".join(traceback.format_exception_only(error))
    (folder / "report").write_text(report, "utf-8", "backslashreplace")
"""


def syntax_error(path: Path) -> str | None:
    """Return why a page cannot compile this file, or `None` if it can."""
    try:
        source = sources.decode(path.read_bytes(), str(path))
        sources.requirements(source, str(path))
    except AuthorError as error:
        return str(error)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The page's Python may be later than this one, and accept more.
        return _syntax_error_in_pyodide(source, str(path))
    return None


def _syntax_error_in_pyodide(source: str, name: str) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "source").write_text(source, "utf-8")
        mounts = {LIBRARY: compile_library(), "/check": folder}
        run_pyodide(_COMPILE_IN_PYODIDE.format(name=name), mounts)
        report = folder / "report"
        return f"{name} does not compile:\n{report.read_text('utf-8').rstrip()}" if report.exists() else None
