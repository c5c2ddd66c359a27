"""The polyfill's `executeTool`: no validation, the result as text, and the standard's events."""

from typing import Any

from ..core.call import Call
from ..core.errors import ExecutionError
from ..core.limits import decode
from ..core.pipeline import Pipeline
from ..core.registry import Entry
from ..core.results import standard_text, text_result
from ..protocol.answers import StandardError
from ..protocol.messages import ExecuteTool
from .environment import FireEvent, Later
from .invocations import TextCaller


def as_text(outcome: Any) -> Any:
    return outcome if isinstance(outcome, Exception) else standard_text(outcome)


def read_input(request: ExecuteTool) -> Any:
    """Return the tool's input, or raise the error that Chromium gives for it."""
    arguments = decode(request["json"], "The call")
    if request["inputType"] == "string":
        # Chromium took JSON text at first, and callers still send it.
        try:
            arguments = decode(arguments, "The call")
        except ValueError as error:
            raise StandardError(
                "TypeError", f'The input for "{request["name"]}" is not JSON: {error}'
            ) from None
    if not isinstance(arguments, dict | list):
        # An object such as a Date passes Web IDL's check, and fails only once it is serialised.
        was_object = request["inputType"] == "object" and arguments is not None
        raise StandardError(
            "UnknownError" if was_object else "TypeError", "A tool's input must be an object."
        )
    return arguments


class StandardExecutor:
    """Runs each step in a task of its own, in Chromium's order: callback, `toolactivated`, result."""

    def __init__(self, pipeline: Pipeline, later: Later, fire_event: FireEvent) -> None:
        self._pipeline = pipeline
        self._later = later
        self._fire_event = fire_event

    def execute(self, entry: Entry, arguments: Any, call: Call) -> None:
        # A form fires its own events, once it has been filled.
        fires_events = entry.source != "form"

        def finish(outcome: Any) -> None:
            self._later(0, lambda: call.finish(as_text(_explain_failure(entry, outcome))))

        def start() -> None:
            if fires_events:
                self._later(0, lambda: self._fire_event("toolactivated", entry.key))
            execution.start(lambda: self._pipeline.execute(entry, entry.key, arguments, execution))

        def cancel() -> None:
            execution.cancel()
            if fires_events:
                self._later(0, lambda: self._fire_event("toolcancel", entry.key))

        execution = Call(TextCaller(), finish)
        # The callback starts even if the caller has given up by then.
        self._later(0, start)
        # Two tasks later, so that it follows `toolactivated` even if the call is cancelled at once.
        call.on_cancel(lambda: self._later(0, lambda: self._later(0, cancel)))


def _explain_failure(entry: Entry, outcome: Any) -> Any:
    if isinstance(outcome, Exception) and entry.source == "python":
        # The browser's own agent gets the same, because Chromium drops the message of a rejection.
        return text_result(str(outcome), is_error=True)
    if isinstance(outcome, Exception) and entry.source == "page":
        return ExecutionError(f'The tool "{entry.key}" failed: {outcome}')
    return outcome
