"""Runs an author's source as a module. If it fails, undoes its declarations and names the line."""

import ast
import linecache
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from importlib.util import find_spec
from types import ModuleType

from ..core.catalogue import Declaration, catalogue
from ..core.errors import AuthorError
from . import tracebacks

_Undo = Callable[[], None]

# Sources may await, so several can be running at once.
_undo_steps: ContextVar[list[_Undo]] = ContextVar("undo_steps")
_files: dict[str, ModuleType] = {}


def declare(declaration: Declaration) -> None:
    replaced = catalogue.declarations.get((declaration.kind, declaration.key))
    catalogue.add(declaration)

    def undo() -> None:
        catalogue.remove(declaration.kind, declaration.key)
        if replaced:
            catalogue.add(replaced)

    on_failure(undo)


def on_failure(undo: _Undo) -> None:
    """Call `undo` if the source that is running fails."""
    _undo_steps.get([]).append(undo)


async def run_file(source: str, url: str) -> None:
    """Run a tools file, which later code can import by its file's name unless a library has that name."""
    name = url.partition("#")[0].partition("?")[0].rpartition("/")[2].partition(".")[0]
    if not name.isidentifier() or (name not in _files and (name in sys.modules or find_spec(name))):
        name = f"_tools_{len(_files)}"
    module = sys.modules[name] = _files[name] = ModuleType(name)
    module.__file__ = url
    try:
        await run(source, url, module)
    except AuthorError:
        sys.modules.pop(name, None)
        raise


async def run(source: str, filename: str, module: ModuleType) -> None:
    """Run `source`, which may use `await` at its top level, or raise `AuthorError`."""
    # Tracebacks read source here. An entry without a modification time is never invalidated.
    linecache.cache[filename] = (len(source), None, [f"{line}\n" for line in source.split("\n")], filename)
    undo_steps: list[_Undo] = []
    token = _undo_steps.set(undo_steps)
    try:
        code = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        if coroutine := eval(code, vars(module)):
            await coroutine
    except (Exception, SystemExit) as error:
        for undo in reversed(undo_steps):
            undo()
        raise AuthorError(_explain(error, filename)) from None
    finally:
        _undo_steps.reset(token)


def _explain(error: BaseException, filename: str) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines: list[int | None] = [line for frame, line in frames if frame.f_code.co_filename == filename]
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
    place = f"{filename}, line {lines[-1]}" if lines else filename
    if isinstance(error, AuthorError):
        return f"{place}: {error}"
    if isinstance(error, ModuleNotFoundError):
        cause += (
            ". Name a package in the file's `# /// script` block, "
            "or a file of your own earlier in data-webmcp-python."
        )
    return f"{place}: {cause}\n{tracebacks.render(error)}"
