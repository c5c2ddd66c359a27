"""Lets an author's synchronous code wait, as `asyncio.run` and `time.sleep` do.

JSPI can suspend only what the event loop started, and not a plain call from JavaScript.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import TypeVar

from pyodide.ffi import can_run_sync, run_sync

from ..core import advice, current
from ..protocol.messages import ToToolHost
from . import pyodide_internals

T = TypeVar("T")

_on_resume: ContextVar[Callable[[], object]] = ContextVar("on_resume", default=lambda: None)

_HINTS = {
    "can't start new thread": (
        "Python in a page has no threads. Call the function directly, or use asyncio.gather to overlap waits."
    ),
    "WebAssembly stack switching not supported": (
        "This browser has no JSPI, so a plain function cannot wait for a coroutine. Await it in `async def`."
    ),
    "Cannot stack switch": (
        "A callback from JavaScript cannot wait for a coroutine. Await it in `async def`."
    ),
}


def install() -> None:
    pyodide_internals.replace_run_sync(wait)
    advice.finders.append(_find_advice)


def wait(awaitable: Awaitable[T]) -> T:
    """Suspend until the awaitable is done. Cancelling the running call cancels it."""
    scope = current.scope()
    if not (scope and scope.call and scope.call.running and can_run_sync()):
        return run_sync(awaitable)
    future = asyncio.ensure_future(awaitable)
    scope.call.on_cancel(future.cancel)
    run_sync(asyncio.wait([future]))
    if scope.call.running or scope.call.was_cancelled:
        _on_resume.get()()
    return future.result()


def start_calls_on_loop(
    receive: Callable[[ToToolHost], None], on_running: Callable[[int], object]
) -> Callable[[ToToolHost], None]:
    """Wrap `receive`. `on_running` gets a call's id when that takes the thread, also after a wait."""
    waiting: dict[int, asyncio.Handle] = {}

    def start(request_id: int, message: ToToolHost) -> None:
        del waiting[request_id]
        _on_resume.set(lambda: on_running(request_id))
        on_running(request_id)
        receive(message)

    def receive_or_schedule(message: ToToolHost) -> None:
        if message["type"] == "invoke" or message["type"] == "call_python":
            waiting[message["id"]] = asyncio.get_event_loop().call_soon(start, message["id"], message)
        elif message["type"] == "cancel" and message["id"] in waiting:
            waiting.pop(message["id"]).cancel()
        else:
            while message["type"] == "disconnect" and waiting:
                waiting.popitem()[1].cancel()
            receive(message)

    return receive_or_schedule


def _find_advice(error: BaseException) -> str | None:
    text = str(error) if type(error) is RuntimeError else ""
    return next((hint for start, hint in _HINTS.items() if text.startswith(start)), None)
