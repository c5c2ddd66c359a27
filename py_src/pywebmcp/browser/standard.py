"""The polyfill's `executeTool`: no validation, the result as text, and the standard's events."""

from typing import TYPE_CHECKING, Any

from ..core.call import Call
from ..core.errors import CallerError, Failure
from ..core.registry import Entry
from ..core.results import standard_text, text_result
from . import ffi

if TYPE_CHECKING:
    from .runtime import Runtime


def as_text(outcome: Any) -> Any:
    return outcome if isinstance(outcome, Exception) else standard_text(outcome)


def execute(runtime: "Runtime", entry: Entry, arguments: Any, call: Call) -> None:
    if not isinstance(arguments, dict | list):
        raise CallerError("A tool's input must be an object.")
    fire, name = runtime.loader.fire, entry.key

    def done(outcome: Any) -> None:
        if isinstance(outcome, Exception) and entry.source == "python":
            # As when the browser calls it: a rejection would lose the message.
            outcome = text_result(str(outcome), is_error=True)
        elif isinstance(outcome, Exception) and entry.source == "page":
            outcome = Failure(f'The tool "{name}" failed: {outcome}')
        ffi.later(0, lambda: call.finish(as_text(outcome)))

    inner = Call(call.caller, done)

    def cancel() -> None:
        inner.cancel()
        if entry.source != "form":
            ffi.later(0, lambda: fire("toolcancel", name))

    def start() -> None:
        if entry.source != "form":
            ffi.later(0, lambda: fire("toolactivated", name))
        inner.attempt(lambda: runtime.pipeline.execute(entry, name, arguments, inner))

    # The callback starts in a later task, even if the caller has given up by then.
    ffi.later(0, start)
    call.on_cancel(lambda: ffi.later(0, cancel))
