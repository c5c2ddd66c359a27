"""Runs an author's function for a call, and reports a failure to the caller and the console."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from ..core.advice import advice_for
from ..core.call import Call
from ..core.errors import CallerError, ClientError, ExecutionError, OutOfMemory, ResourceNotFound
from . import tracebacks
from .errors import ResourceError, ResourceNotFoundError, ToolError
from .results import InvalidResult

_log = logging.getLogger("pywebmcp")

# The event loop holds its tasks weakly.
_tasks: set[asyncio.Future[None]] = set()


def run(
    label: str, call: Call, start: Callable[[], Any], convert: Callable[[Any], Any], uri: str | None = None
) -> None:
    """Finish `call` with what `start` returns, converted. A task is created only for an awaitable.

    `uri` is the resource that is being read, if any.
    """
    finish(call, start, convert, lambda error: _error_for_caller(error, label, uri))


def finish(
    call: Call,
    start: Callable[[], Any],
    convert: Callable[[Any], Any],
    describe: Callable[[BaseException], Exception],
) -> None:
    """Do the same as `run`, with `describe` choosing what the caller learns of a failure."""

    async def finish_later(awaitable: Awaitable[Any]) -> None:
        try:
            outcome = convert(await awaitable)
        except BaseException as error:
            if isinstance(error, asyncio.CancelledError) and not call.running:
                raise
            outcome = describe(error)
        call.finish(outcome)

    try:
        value = start()
        if inspect.isawaitable(value):
            call.on_cancel(_start_task(finish_later(value), value).cancel)
            return
        outcome = convert(value)
    except BaseException as error:
        if isinstance(error, asyncio.CancelledError) and not call.running:
            return
        outcome = describe(error)
    call.finish(outcome)


def _start_task(work: Awaitable[None], awaitable: Awaitable[Any]) -> asyncio.Future[None]:
    def release(task: asyncio.Future[None]) -> None:
        _tasks.discard(task)
        if inspect.iscoroutine(awaitable):
            awaitable.close()  # A task cancelled before its first step never awaits it.

    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(release)
    return task


def _error_for_caller(error: BaseException, label: str, uri: str | None) -> Exception:
    if isinstance(error, BaseExceptionGroup):
        # A TaskGroup wraps what its tasks raise.
        expected, unexpected = error.split((ToolError, ResourceError, ClientError))
        if expected and not unexpected:
            return _error_for_caller(expected.exceptions[0], label, uri)
    if isinstance(error, CallerError | ClientError):
        return error
    if uri and isinstance(error, ResourceNotFoundError):
        return ResourceNotFound(uri)
    if isinstance(error, ToolError | ResourceError):
        return ExecutionError(str(error) or f"{label} failed.")
    if isinstance(error, InvalidResult):
        _log.error("%s returned %s", label, error)
        return ExecutionError(f"{label} returned {error}")
    _log.error("%s failed.\n%s", label, tracebacks.render(error))
    # An unexpected message can hold the page's private data, so it stays in the console.
    failure = OutOfMemory if isinstance(error, MemoryError) else ExecutionError
    advice = advice_for(error) or "The page's console has the traceback."
    return failure(f"{label} failed with {type(error).__name__}. {advice}")
