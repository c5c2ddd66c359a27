"""A provider's end of its channel: it registers declarations with the loader, and answers calls to them."""

from collections.abc import Callable
from itertools import count
from typing import Any, assert_never

from ..core.call import Call, Caller, Done, Json, check_progress, is_number
from ..core.catalogue import Declaration
from ..core.errors import AuthorError, ClientError, ExecutionError, LimitExceeded
from ..core.limits import check_calls_in_flight, decode, encode, encode_exact
from .answers import to_answer
from .messages import FromProvider, Invoke, ToProvider
from .requests import OutgoingRequests

Send = Callable[[FromProvider], None]


class Provider:
    """The `Registrar` of the tool host, and of the forms."""

    def __init__(
        self,
        send: Send,
        *,
        run_call: Callable[[int, Call, Callable[[], object]], object] = lambda call_id, call, work: work(),
        on_late_refusal: Callable[[Declaration, str], None] = lambda declaration, reason: None,
    ) -> None:
        """In a worker, the loader's refusal comes after `register` has returned, to `on_late_refusal`."""
        self._send = send
        self._run_call = run_call
        self._on_late_refusal = on_late_refusal
        self._next_id = count(1).__next__
        self._declarations: dict[int, Declaration] = {}
        self._registration_ids: dict[Declaration, int] = {}
        self._refusals: dict[int, str] = {}
        self._calls: dict[int, Call] = {}
        self.requests = OutgoingRequests(send)

    def register(self, declaration: Declaration) -> None:
        """Register it, or raise `AuthorError` with the loader's reason."""
        registration_id = self._next_id()
        self._send(
            {
                "type": "register",
                "registrationId": registration_id,
                "kind": declaration.kind,
                "completes": "complete" in declaration.handlers,
                "place": declaration.place,
                "json": encode(declaration.descriptor, f'The {declaration.kind} "{declaration.key}"'),
            }
        )
        if refusal := self._refusals.pop(registration_id, None):
            raise AuthorError(refusal)
        self._declarations[registration_id] = declaration
        self._registration_ids[declaration] = registration_id

    def unregister(self, declaration: Declaration) -> None:
        if registration_id := self._registration_ids.pop(declaration, None):
            del self._declarations[registration_id]
            self._send({"type": "unregister", "registrationId": registration_id})

    def resource_updated(self, uri: str) -> None:
        self._send({"type": "resource_updated", "uri": uri})

    def receive(self, message: ToProvider) -> None:
        match message["type"]:
            case "invoke":
                self._invoke(message)
            case "cancel":
                if call := self._calls.pop(message["id"], None):
                    call.cancel()
            case "result" | "error":
                self.requests.receive(message)
            case "registration_refused":
                if declaration := self._declarations.pop(message["registrationId"], None):
                    del self._registration_ids[declaration]
                    self._on_late_refusal(declaration, message["message"])
                else:
                    self._refusals[message["registrationId"]] = message["message"]
            case _:
                assert_never(message)

    def close(self, error: Exception) -> None:
        """The loader is gone: cancel its calls, and fail the requests to it."""
        while self._calls:
            self._calls.popitem()[1].cancel()
        self.requests.fail_all(error)

    def _invoke(self, message: Invoke) -> None:
        call_id, name, capabilities = message["id"], message["name"], message["capabilities"]

        def answer(outcome: Any) -> None:
            del self._calls[call_id]
            self._send(to_answer(call_id, outcome, f'The result of "{name}"'))

        def run() -> None:
            # The browser's own agent does not pass through the server, which counts all other calls.
            check_calls_in_flight(len(self._calls) - 1)
            if not (declaration := self._declarations.get(message["registrationId"] or 0)):
                raise ExecutionError(f'"{name}" was removed.')
            if declaration.timeout is not None:
                self._send({"type": "time_limit", "callId": call_id, "seconds": declaration.timeout})
            declaration.handlers[message["callback"]](decode(message["json"], "The call"), call)

        if capabilities is None:
            caller = Caller()
        else:
            caller = _RemoteClient(call_id, capabilities, self._send, self.requests)
        call = self._calls[call_id] = Call(caller, answer)
        self._run_call(call_id, call, lambda: call.start(run))


class _RemoteClient(Caller):
    """The MCP client behind one call, reached through the loader and the server."""

    is_client = True

    def __init__(self, call_id: int, capabilities: Json, send: Send, requests: OutgoingRequests) -> None:
        self._call_id = call_id
        self._capabilities = capabilities
        self._send = send
        self._requests = requests

    def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        # The server checks this too, but could not raise in the author's code.
        check_progress(progress)
        report = {
            "progress": progress,
            "total": total if is_number(total) else None,
            "message": None if message is None else str(message),
        }
        text = encode_exact(report, "The progress report")
        self._send({"type": "progress", "callId": self._call_id, "json": text})

    def log(self, level: str, data: Any, logger: str | None = None) -> None:
        report = {"level": level, "data": data, "logger": None if logger is None else str(logger)}
        self._send({"type": "log", "callId": self._call_id, "json": encode(report, "The message")})

    def capabilities(self) -> Json:
        return self._capabilities

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            text = encode_exact(params, "The message")
        except (LimitExceeded, TypeError, ValueError) as error:
            done(ClientError(str(error)))
            return None

        def send(request_id: int) -> None:
            self._send(
                {
                    "type": "client_request",
                    "id": request_id,
                    "callId": self._call_id,
                    "method": method,
                    "key": key,
                    "json": text,
                }
            )

        return self._requests.send(send, done, method)
