"""One running request: its single outcome, its cancellation, and who made it."""

from collections.abc import Callable
from math import isfinite
from typing import Any, Literal

from .errors import AuthorError, ClientError

Json = dict[str, Any]
Done = Callable[[Any], None]
"""Takes an outcome: a value, or an `Exception`."""
Callback = Literal["validate", "execute", "read", "get", "complete"]
"""The functions that a tool, resource or prompt can have.

Only a Python tool has "validate". It checks the arguments, and returns those that it converted.
"""


def is_number(value: Any) -> bool:
    return (
        isfinite(value)
        if isinstance(value, float)
        else isinstance(value, int) and not isinstance(value, bool)
    )


def check_progress(progress: Any) -> None:
    if not is_number(progress):
        raise AuthorError(f"Progress must be a number, not {progress!r}.")


class Caller:
    """Whoever made a request. This base class is the page, which ignores reports and answers no requests."""

    is_client = False
    """Whether this is an MCP client."""
    trace_id: str | None = None
    """The client's name for the call, under which the loader keeps the call's tracebacks and warnings."""

    def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        """Report how far the work has come."""

    def log(self, level: str, data: Any, logger: str | None = None) -> None:
        """Send a log message at one of MCP's levels."""

    def capabilities(self) -> Json:
        """Return the MCP client capabilities that the caller declared."""
        return {}

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        """Send `sampling/createMessage`, `elicitation/create` or `roots/list`; `done` gets the answer.

        `key` names the request where the protocol has names for them. If the request can be cancelled,
        the function that does so is returned.
        """
        done(ClientError(f"{method} needs an MCP client, and this call did not come from one."))
        return None


class Call:
    """Ends once: by `finish`, which calls `done`, or by `cancel`, which calls the `on_cancel` callbacks."""

    __slots__ = ("_done", "_on_cancel", "caller", "was_cancelled")

    def __init__(self, caller: Caller, done: Done) -> None:
        self.caller = caller
        self.was_cancelled = False
        self._done: Done | None = done
        self._on_cancel: list[Callable[[], object]] = []

    @property
    def running(self) -> bool:
        return self._done is not None

    def finish(self, outcome: Any) -> None:
        """End the call with a value or an `Exception`. A call that has ended ignores this."""
        done, self._done = self._done, None
        self._on_cancel = []
        if done:
            done(outcome)

    def start(self, work: Callable[[], object]) -> None:
        """Start the work. If it raises, that is the outcome."""
        try:
            work()
        except Exception as error:
            self.finish(error)

    def cancel(self) -> None:
        self.was_cancelled |= self.running
        self._done = None
        callbacks, self._on_cancel = self._on_cancel, []
        for callback in callbacks:
            callback()

    def abort(self, error: Exception) -> None:
        """Cancel the work, and give `done` the error."""
        done = self._done
        self.cancel()
        if done:
            done(error)

    def on_cancel(self, callback: Callable[[], object]) -> None:
        if self.running:
            self._on_cancel.append(callback)

    def child(self, convert: Callable[[Any], Any]) -> "Call":
        """Return a call that is cancelled with this one, and whose outcome, converted, finishes it."""

        def done(outcome: Any) -> None:
            try:
                outcome = convert(outcome)
            except Exception as error:
                outcome = error
            self.finish(outcome)

        child = Call(self.caller, done)
        self.on_cancel(child.cancel)
        return child
