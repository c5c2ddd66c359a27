"""Answers what the page asks through the loader: its calls, reads and questions for the client."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..core.call import Call, Caller
from ..core.errors import CallerError, ClientError, Failure, InvalidArguments, LimitExceeded, NotFound
from ..core.limits import decode, encode
from ..core.registry import Entry
from ..core.results import text_result
from ..mcp.exchange import Exchange
from . import ffi, standard

if TYPE_CHECKING:
    from .runtime import Runtime

_STANDARD = ("execute", "test")
"""These reject as the browser does, with an UnknownError."""


def as_result(outcome: Any) -> Any:
    """A tool that fails, or is given the wrong arguments, still has a result."""
    if isinstance(outcome, Exception) and not isinstance(outcome, NotFound | LimitExceeded):
        return text_result(str(outcome), is_error=True)
    return outcome


class Requests:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._pipeline = runtime.pipeline
        self._settle = runtime.loader.settle
        self._calls: dict[int, Call] = {}
        self._operations: dict[str, Callable[[Any, Any, Call], None]] = {
            "start": lambda params, record, call: ffi.finish_with(call, runtime.python.check()),
            "python": lambda source, record, call: ffi.finish_with(call, runtime.python.run(source)),
            "refresh": lambda params, record, call: call.finish(None),
            "call": self._call,
            "test": self._test,
            "execute": self._execute,
            "run": self._run,
            "read": lambda params, record, call: self._pipeline.read_resource(params[0], call),
            "get": self._get,
            "ask": self._ask,
        }

    def receive(self, number: int, text: str) -> None:
        try:
            operation, params, record = decode(text, "The call")

            def done(outcome: Any) -> None:
                self._calls.pop(number, None)
                self._answer(number, outcome, operation)

            # A question holds no place: the calls that it would wait behind may be waiting for it.
            call = Call(Caller(), done) if operation == "ask" else self._pipeline.begin(Caller(), done)
        except LimitExceeded as error:
            self._answer(number, error, "")
            return
        self._calls[number] = call
        call.attempt(lambda: self._operations[operation](params, record, call))

    def _answer(self, number: int, outcome: Any, operation: str) -> None:
        if not isinstance(outcome, Exception):
            try:
                nothing = outcome is None and operation != "execute"
                self._settle(number, "", "" if nothing else encode(outcome, "The result"))
                return
            except (LimitExceeded, TypeError, ValueError) as error:
                outcome = error
        self._settle(number, "UnknownError" if operation in _STANDARD else "Error", str(outcome))

    def cancel(self, number: int) -> None:
        if call := self._calls.pop(number, None):
            call.cancel()

    def interrupt(self, reason: str) -> None:
        for number in list(self._calls):
            self.cancel(number)
            self._settle(number, "UnknownError", reason)

    def _with_tool(self, name: Any, record: Any, call: Call, then: Callable[[Entry | None], None]) -> None:
        """A call is bound to the tool that had the name when it was made, if the loader held one."""
        if not isinstance(name, str):
            raise CallerError("A call needs the name of a tool.")
        if record:
            then(self._runtime.entries.entry(record))
        else:
            self._pipeline.with_tool(name, call, then)

    def _call(self, params: Any, record: Any, call: Call) -> None:
        name, arguments = params
        inner = call.step(as_result)
        given = {} if arguments is None else arguments

        def start(entry: Entry | None) -> None:
            inner.attempt(lambda: self._pipeline.call_tool(entry, name, given, inner))

        self._with_tool(name, record, call, start)

    def _test(self, params: Any, record: Any, call: Call) -> None:
        name, text = params
        try:
            arguments = decode(text, "The call") if isinstance(text, str) else text
        except ValueError as error:
            raise InvalidArguments(f'The arguments for "{name}" are not JSON: {error}') from None
        self._call([name, arguments], record, call.step(standard.as_text))

    def _execute(self, params: Any, record: Any, call: Call) -> None:
        name, arguments = params
        runtime = self._runtime
        entry = runtime.entries.entry(record) if record else self._pipeline.registry.get("tool", name)
        if not entry:
            raise NotFound(f"Unknown tool: {name}")
        standard.execute(runtime, entry, arguments, call)

    def _run(self, arguments: Any, record: Any, call: Call) -> None:
        """The browser calls a tool whose callback is Python."""
        if not (declared := self._runtime.entries.declared(record[0])):
            raise Failure("The tool was removed.")
        inner = call.step(as_result)
        inner.attempt(lambda: declared[0].handlers["execute"](arguments or {}, inner))

    def _get(self, params: Any, record: Any, call: Call) -> None:
        name, arguments = params
        entry = self._runtime.entries.entry(record) if record else self._pipeline.registry.get("prompt", name)
        self._pipeline.get_prompt(entry, name, arguments or {}, call)

    def _ask(self, params: Any, record: Any, call: Call) -> None:
        number, method, question, key = params
        caller = self._runtime.entries.caller(number) if number else self._any_client(method)
        if withdraw := caller.ask(method, question, call.finish, None if key is None else str(key)):
            call.on_cancel(withdraw)

    def _any_client(self, method: str) -> Caller:
        """Find the client to ask: the one whose call is running, or else the only one."""
        callers = [call.caller for call in self._pipeline.calls]
        clients: set[Caller] = {
            caller if caller.request.revision.modern else caller.session.client
            for caller in callers
            if isinstance(caller, Exchange)
        } or {session.client for session in self._runtime.sessions() if session.client.declared is not None}
        if len(clients) > 1:
            raise ClientError(f"{method} could be for more than one caller. Use execute's second argument.")
        if not clients:
            raise ClientError(f"{method} needs an MCP client, and none is connected.")
        return clients.pop()
