"""Runs an author's function for a call, and reports a failure to the caller and the console."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from ..core.advice import advice_for
from ..core.call import Call
from ..core.errors import CallerError, ClientError, ExecutionError, OutOfMemory, ResourceNotFound
from ..core.tasks import spawn
from . import tracebacks
from .errors import ResourceError, ResourceNotFoundError, ToolError
from .results import InvalidResult

_log = logging.getLogger("pywebmcp")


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
            task = spawn(finish_later(value))
            call.on_cancel(task.cancel)
            if inspect.iscoroutine(value):
                # A task that is cancelled before its first step never awaits it.
                task.add_done_callback(lambda _: value.close())
            return
        outcome = convert(value)
    except BaseException as error:
        if isinstance(error, asyncio.CancelledError) and not call.running:
            return
        outcome = describe(error)
    call.finish(outcome)


def failure(error: BaseException, message: str) -> ExecutionError:
    """Return what the caller gets in place of an author's exception."""
    return (OutOfMemory if isinstance(error, MemoryError) else ExecutionError)(message)


def log_failure(label: str, error: BaseException) -> None:
    _log.error("%s failed.\n%s", label, tracebacks.render(error))


def report_invalid_result(label: str, error: InvalidResult) -> ExecutionError:
    _log.error("%s returned %s", label, error)
    return ExecutionError(f"{label} returned {error}")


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
        return report_invalid_result(label, error)
    log_failure(label, error)
    # An unexpected message can hold the page's private data, so it stays in the console.
    advice = advice_for(error) or "The page's console has the traceback."
    return failure(error, f"{label} failed with {type(error).__name__}. {advice}")
