"""The polyfill's `executeTool`: no validation, the result as text, and the standard's events."""

from functools import partial
from typing import TYPE_CHECKING, Any

import js

from ..core.call import Call, Caller, Json
from ..core.errors import ExecutionError, NotFound
from ..core.limits import decode
from ..core.registry import Entry
from ..core.results import standard_text, text_result
from . import events, ffi

if TYPE_CHECKING:
    from .runtime import Runtime


class TextCaller(Caller):
    """The page, when it wants a result as JavaScript writes it."""


def as_text(outcome: Any) -> Any:
    return outcome if isinstance(outcome, Exception) else standard_text(outcome)


def _origin_of(address: str) -> str:
    return str(js.URL.new(address).origin) if js.URL.canParse(address) else "null"


def read_call(given: Json) -> tuple[str, Any]:
    """Give the name and the input of what the loader's `executeTool` was called with, or refuse it."""
    if not given.keys() >= {"name", "description", "origin", "closed"}:
        raise ffi.Rejection("TypeError", "executeTool takes a tool from getTools().")
    name, arguments = str(given["name"]), given.get("input")
    if given["type"] == "string":
        # Chromium took JSON text at first, and callers still send it.
        try:
            arguments = decode(given["input"], "The call")
        except ValueError as error:
            raise ffi.Rejection("TypeError", f'The input for "{name}" is not JSON: {error}') from None
    if not isinstance(arguments, dict | list):
        serialised = given["type"] == "object" and arguments is not None
        raise ffi.Rejection(
            "UnknownError" if serialised else "TypeError", "A tool's input must be an object."
        )
    origin = _origin_of(str(given["origin"]))
    if origin == "null" and js.location.protocol != "file:":
        raise ffi.Rejection("NotSupportedError", f'The tool "{name}" has an opaque origin.')
    if given["closed"]:
        raise ffi.Rejection("InvalidStateError", f'The frame of the tool "{name}" was removed.')
    if not given["found"] or origin not in (js.origin, js.location.origin):
        raise NotFound(f'The tool "{name}" is not in a frame of this origin that has the script.')
    return name, arguments


def execute(runtime: "Runtime", entry: Entry, arguments: Any, call: Call) -> None:
    fire, name = partial(events.fire, runtime.loader), entry.key

    def done(outcome: Any) -> None:
        if isinstance(outcome, Exception) and entry.source == "python":
            # As when the browser calls it: a rejection would lose the message.
            outcome = text_result(str(outcome), is_error=True)
        elif isinstance(outcome, Exception) and entry.source == "page":
            outcome = ExecutionError(f'The tool "{name}" failed: {outcome}')
        ffi.later(0, lambda: call.finish(as_text(outcome)))

    inner = Call(TextCaller(), done)

    def cancel() -> None:
        inner.cancel()
        if entry.source != "form":
            ffi.later(0, lambda: fire("toolcancel", name))

    def start() -> None:
        if entry.source != "form":
            ffi.later(0, lambda: fire("toolactivated", name))
        inner.start(lambda: runtime.pipeline.execute(entry, name, arguments, inner))

    # The callback starts in a later task, even if the caller has given up by then.
    ffi.later(0, start)
    call.on_cancel(lambda: ffi.later(0, cancel))
