"""Runs an author's source as a module. If it fails, undoes its declarations and names the line."""

import ast
import linecache
import logging
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.util import find_spec
from types import ModuleType
from urllib.parse import urlsplit

from ..core import advice, current
from ..core.catalogue import Declaration, catalogue
from ..core.errors import AuthorError, DeclarationsRefused, SourceFailed
from . import tracebacks

_log = logging.getLogger("pywebmcp")
_Undo = Callable[[], None]
_LastStep = Callable[[ModuleType], None]
_UNNAMED_PATH_ERRORS = ("unable to open database file", "no host given")
_PATH_ADVICE = (
    "A tools file's __file__ is a URL, and no files lie beside it. Put the data in a package, "
    "build with --package, and read it with importlib.resources."
)


@dataclass
class _Run:
    filename: str
    scope: current.Scope | None
    has_ended: bool = False
    undo_steps: list[_Undo] = field(default_factory=list)
    last_steps: list[_LastStep] = field(default_factory=list)
    declaration_errors: list[str] = field(default_factory=list)


# Sources may await, so several can be running at once.
_run: ContextVar[_Run | None] = ContextVar("run", default=None)
_files: dict[str, ModuleType] = {}


def declare(declaration: Declaration) -> None:
    replaced = catalogue.declarations.get((declaration.kind, declaration.key))

    def undo() -> None:
        catalogue.remove(declaration.kind, declaration.key)
        if replaced:
            catalogue.add(replaced)

    try:
        catalogue.add(declaration)
    except AuthorError:
        undo()
        raise
    on_failure(undo)


def on_failure(undo: _Undo) -> None:
    """Call `undo` if the source that is running fails."""
    if running := _at_top_level():
        running.undo_steps.append(undo)


def at_end(step: _LastStep) -> None:
    """Call `step` with the module of the source that is running, after its last line."""
    if running := _at_top_level():
        running.last_steps.append(step)


@contextmanager
def skip_if_refused() -> Iterator[None]:
    """Surround a declaration. At a source's top level, report its `AuthorError` and go on."""
    try:
        yield
    except AuthorError as error:
        if not (running := _at_top_level()):
            raise
        frames = traceback.walk_stack(sys._getframe())
        line = next((line for frame, line in frames if frame.f_code.co_filename == running.filename), None)
        running.declaration_errors.append(f"{_place(running.filename, line)}: {error}")
        _log.error("%s", running.declaration_errors[-1])


def import_name(url: str) -> str | None:
    """Return the name that later code imports a tools file by: its file's, unless a library has that."""
    name = url.partition("#")[0].partition("?")[0].rpartition("/")[2].partition(".")[0]
    if not name.isidentifier() or (name not in _files and (name in sys.modules or find_spec(name))):
        return None
    return name


async def run_file(source: str, url: str) -> None:
    name = import_name(url) or f"_tools_{len(_files)}"
    module = sys.modules[name] = _files[name] = ModuleType(name)
    module.__file__ = url
    try:
        await run(source, url, module)
    except DeclarationsRefused:
        raise
    except AuthorError:
        sys.modules.pop(name, None)
        raise


def _find_path_advice(error: BaseException) -> str | None:
    """Explain a path that was made from a tools file's `__file__`. `pathlib` drops one of its slashes."""
    urls = [vars(module).get("__file__", "") for module in _files.values()]
    if isinstance(error, FileNotFoundError):
        path = f"{error.filename}/".replace("://", ":/")
        is_from_file = any(f":/{urlsplit(url).netloc}/" in path for url in urls)
    else:
        # SQLite does not name the path, nor does urllib, to which pandas passes it.
        names = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)}
        is_from_file = any(arg in _UNNAMED_PATH_ERRORS for arg in error.args if isinstance(arg, str)) and any(
            "__file__" in line for url in urls if url in names for line in linecache.getlines(url)
        )
    return _PATH_ADVICE if is_from_file else None


advice.finders.append(_find_path_advice)


async def run(source: str, filename: str, module: ModuleType) -> None:
    """Run `source`, which may use `await` at its top level, or raise `AuthorError`.

    After `DeclarationsRefused`, the source has run to its end and its other declarations stay.
    """
    # Tracebacks read source here. An entry without a modification time is never invalidated.
    linecache.cache[filename] = (len(source), None, [f"{line}\n" for line in source.split("\n")], filename)
    running = _Run(filename, current.scope())
    token = _run.set(running)
    try:
        code = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        if coroutine := eval(code, vars(module)):
            await coroutine
        for step in running.last_steps:
            step(module)
    except GeneratorExit:
        raise
    except BaseException as error:
        # That includes the `CancelledError` from awaiting a task that was cancelled.
        for undo in reversed(running.undo_steps):
            undo()
        line = _failing_line(error, filename)
        raise SourceFailed(_explain(error, filename, line), type(error).__name__, line) from None
    finally:
        running.has_ended = True
        _run.reset(token)
    if running.declaration_errors:
        raise DeclarationsRefused("\n".join(running.declaration_errors))


def _at_top_level() -> _Run | None:
    """Return the source that is running. Its later tasks and the calls that it causes are not part of it."""
    running = _run.get()
    return running if running and not running.has_ended and running.scope is current.scope() else None


def _place(filename: str, line: int | None) -> str:
    return f"{filename}, line {line}" if line else filename


def _failing_line(error: BaseException, filename: str) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


def _explain(error: BaseException, filename: str, line: int | None) -> str:
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == filename:
        cause = f"{type(error).__name__}: {error.msg}"
    place = _place(filename, line)
    if isinstance(error, AuthorError):
        return f"{place}: {error}"
    if isinstance(error, ModuleNotFoundError):
        cause += (
            ". Name a package in the file's `# /// script` block, "
            "or a file of your own earlier in data-webmcp-python."
        )
    return f"{place}: {cause}\n{tracebacks.render(error)}"
