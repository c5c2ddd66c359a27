"""Answers what the page asks through the loader: its calls, reads and questions for the client."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyodide.ffi import create_proxy

from ..core.call import Call, Caller
from ..core.errors import CallerError, ExecutionError, InvalidArguments, LimitExceeded, NotFound
from ..core.limits import decode
from ..core.registry import Entry
from ..core.results import text_result
from ..mcp.session import find_client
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
        self._calls: set[Call] = set()
        self._operations: dict[str, Callable[[Any, Any, Call], None]] = {
            "start": lambda params, held, call: ffi.finish_with(call, runtime.python.check()),
            "python": lambda source, held, call: ffi.finish_with(call, runtime.python.run(source)),
            "refresh": lambda params, held, call: call.finish(None),
            "call": self._call,
            "test": self._test,
            "execute": self._execute,
            "run": self._run,
            "read": lambda params, held, call: self._pipeline.read_resource(params[0], call),
            "get": self._get,
            "ask": self._ask,
        }

    def receive(self, text: str, resolve: Any, reject: Any, signal: Any, abort: Any, held: Any) -> None:
        """Take a request, with its promise's two ends and the loader's entry that it is bound to.

        `abort` is the loader's listener on `signal`.
        """
        operation = ""

        def answer(outcome: Any) -> None:
            if signal:
                signal.removeEventListener("abort", abort)
            if not isinstance(outcome, Exception):
                try:
                    resolve(None if outcome is None and operation != "execute" else ffi.to_js(outcome))
                    return
                except (LimitExceeded, TypeError, ValueError) as error:
                    outcome = error
            if not isinstance(outcome, ffi.Rejection):
                outcome = ffi.Rejection("UnknownError" if operation in _STANDARD else "Error", str(outcome))
            reject(outcome.to_js())

        def end(*outcome: Any) -> None:
            if listener and call in self._calls:
                signal.removeEventListener("abort", listener)
                ffi.later(0, listener.destroy)
            self._calls.discard(call)
            if outcome:
                answer(outcome[0])

        try:
            operation, params = decode(text, "The call")
            # The standard starts a call whose caller has already given up. Nothing else does.
            if signal and signal.aborted and operation != "execute":
                return
            # A question holds no place: the calls that it would wait behind may be waiting for it.
            call = Call(Caller(), end) if operation == "ask" else self._pipeline.begin(Caller(), end)
        except LimitExceeded as error:
            answer(error)
            return
        self._calls.add(call)
        call.on_cancel(end)
        if listener := signal and create_proxy(lambda event: call.cancel()):
            signal.addEventListener("abort", listener)
        call.start(lambda: self._operations[operation](params, held, call))
        if signal and signal.aborted:
            call.cancel()

    def interrupt(self, reason: str) -> None:
        for call in list(self._calls):
            call.abort(ExecutionError(reason))

    def _with_tool(self, name: Any, held: Any, call: Call, then: Callable[[Entry | None], None]) -> None:
        """A call is bound to the tool that had the name when it was made, if the loader held one."""
        if not isinstance(name, str):
            raise CallerError("A call needs the name of a tool.")
        if held:
            then(self._runtime.entries.entry(held))
        else:
            self._pipeline.with_tool(name, call, then)

    def _call(self, params: Any, held: Any, call: Call) -> None:
        name, arguments = params
        inner = call.child(as_result)
        given = {} if arguments is None else arguments

        def start(entry: Entry | None) -> None:
            inner.start(lambda: self._pipeline.call_tool(entry, name, given, inner))

        self._with_tool(name, held, call, start)

    def _test(self, params: Any, held: Any, call: Call) -> None:
        name, text = params
        try:
            arguments = decode(text, "The call") if isinstance(text, str) else text
        except ValueError as error:
            raise InvalidArguments(f'The arguments for "{name}" are not JSON: {error}') from None
        self._call([name, arguments], held, call.child(standard.as_text))

    def _execute(self, params: Any, held: Any, call: Call) -> None:
        name, arguments = standard.read_call(params)
        runtime = self._runtime
        entry = runtime.entries.entry(held) if held else self._pipeline.registry.get("tool", name)
        if not entry:
            raise NotFound(f"Unknown tool: {name}")
        standard.execute(runtime, entry, arguments, call)

    def _run(self, arguments: Any, held: Any, call: Call) -> None:
        """The browser calls a tool whose callback is Python."""
        if not (declared := self._runtime.entries.declared(held.js_id)):
            raise ExecutionError("The tool was removed.")
        inner = call.child(as_result)
        inner.start(lambda: declared[0].handlers["execute"](arguments or {}, inner))

    def _get(self, params: Any, held: Any, call: Call) -> None:
        name, arguments = params
        entry = self._runtime.entries.entry(held) if held else self._pipeline.registry.get("prompt", name)
        self._pipeline.get_prompt(entry, name, arguments or {}, call)

    def _ask(self, params: Any, held: Any, call: Call) -> None:
        number, method, question, key = params
        caller = self._runtime.entries.caller(number) if number else self._any_client(method)
        if withdraw := caller.send_request(method, question, call.finish, None if key is None else str(key)):
            call.on_cancel(withdraw)

    def _any_client(self, method: str) -> Caller:
        return find_client(method, (call.caller for call in self._pipeline.calls), self._runtime.sessions())
