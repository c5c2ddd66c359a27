"""The quirks of the FFI, in one place.

Data crosses as JSON text: the FFI's own conversion turns `null` into `jsnull`, drops keys that hold `None`,
and makes large integers BigInts.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any

import js
from pyodide.ffi import JsException
from pyodide.ffi.wrappers import clear_timeout, set_timeout

from ..core.errors import AuthorError
from ..core.limits import decode, encode_exact


def to_js(value: Any) -> Any:
    return js.JSON.parse(encode_exact(value, "The value"))


def from_js(value: object) -> Any:
    return decode(js.JSON.stringify(value) or "null", "The value")


def member(target: object, name: str) -> Any:
    """Return a member of a JavaScript object, whatever its name."""
    return js.Reflect.get(target, name)


def has(target: object, name: str) -> bool:
    """Say whether a JavaScript object has a member that is truthy in JavaScript, where `[]` and `{}` are."""
    return target is not None and js.Boolean(member(target, name))


async def resolve(value: object) -> Any:
    """Await what may or may not be a promise."""
    return await value if isinstance(value, Awaitable) else value


def later(seconds: float, work: Callable[[], object]) -> Callable[[], object]:
    """Run `work` in a later task, and return the function that cancels it."""
    if not seconds:
        return asyncio.get_event_loop().call_soon(work).cancel
    # The loop's own timers keep their proxy until they are due, even when cancelled.
    timer = set_timeout(work, int(seconds * 1000))
    return lambda: clear_timeout(timer)


@lru_cache(maxsize=256)
def _regexp(pattern: str) -> js.RegExp:
    # JSON Schema means Unicode mode, but that refuses needless escapes, which people do write.
    for flags in ("u", ""):
        try:
            return js.RegExp.new(pattern, flags)
        except JsException:
            continue
    raise AuthorError(f"{pattern!r} is not a regular expression")


def search(pattern: str, text: str) -> bool:
    return _regexp(pattern).test(text)
