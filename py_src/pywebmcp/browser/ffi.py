"""The quirks of the FFI, in one place.

Data crosses as JSON text: the FFI's own conversion turns `null` into `jsnull`, drops keys that hold `None`,
and makes large integers BigInts.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import lru_cache
from typing import Any

import js
from pyodide.ffi import JsBuffer, JsException
from pyodide.ffi.wrappers import clear_timeout, set_timeout

from ..core.call import Call
from ..core.errors import AuthorError
from ..core.limits import decode, encode

log = logging.getLogger("pywebmcp")

# The event loop holds its tasks weakly.
_tasks: set[asyncio.Future[None]] = set()


class Rejection(Exception):
    """Reaches the page as the error of that name."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name

    def to_js(self) -> Any:
        if self.name in ("Error", "TypeError"):
            return getattr(js, self.name).new(str(self))
        return js.DOMException.new(str(self), self.name)


def to_js(value: Any) -> Any:
    return js.JSON.parse(encode(value, "The value"))


def from_js(value: Any) -> Any:
    return decode(js.JSON.stringify(value) or "null", "The value")


def unpack(detail: Any) -> Any:
    """Give long text, which the loader passes as bytes, as text again."""
    return detail.to_bytes().decode() if isinstance(detail, JsBuffer) else detail


def member(target: Any, name: str) -> Any:
    """Give a member of a JavaScript object, or `None` if it is missing."""
    return getattr(target, name, None)


def has(target: Any, name: str) -> bool:
    """Say whether a JavaScript object has a member that is neither undefined nor null."""
    return target is not None and bool(js.Boolean(js.Reflect.get(target, name)))


async def settled(value: Any) -> Any:
    """Await what may or may not be a promise."""
    return await value if isinstance(value, Awaitable) else value


def spawn(work: Coroutine[Any, Any, None]) -> None:
    _tasks.add(task := asyncio.ensure_future(work))
    task.add_done_callback(_tasks.discard)


def finish_with(call: Call, work: Awaitable[Any]) -> None:
    async def finish() -> None:
        try:
            outcome = await work
        except Exception as error:
            outcome = error
        call.finish(outcome)

    spawn(finish())


def later(seconds: float, work: Callable[[], None]) -> Callable[[], object]:
    """Run `work` in a later task, and give the function that stops it."""
    if not seconds:
        return asyncio.get_event_loop().call_soon(work).cancel
    # The loop's own timers keep their proxy until they are due, even when cancelled.
    timer = set_timeout(work, int(seconds * 1000))
    return lambda: clear_timeout(timer)


@lru_cache(maxsize=256)
def _regexp(pattern: str) -> Any:
    # Unicode mode is what JSON Schema means, but it refuses needless escapes, which people do write.
    for flags in ("u", ""):
        try:
            return js.RegExp.new(pattern, flags)
        except JsException:
            continue
    raise AuthorError(f"{pattern!r} is not a regular expression")


def search(pattern: str, text: str) -> bool:
    return bool(_regexp(pattern).test(text))
