"""A provider's end of its channel: it registers declarations with the loader, and answers calls to them."""

from collections.abc import Callable
from itertools import count
from typing import Any, assert_never

from ..core.call import Call, Caller, Done, Json, check_progress, is_number
from ..core.catalogue import Declaration
from ..core.errors import AuthorError, ClientError, ExecutionError, LimitExceeded
from ..core.limits import check_calls_in_flight, decode, encode
from .answers import to_answer, to_outcome
from .messages import Answer, FromProvider, Invoke, ToProvider

Send = Callable[[FromProvider], None]


class Provider:
    """The `Registrar` of the tool host, and of the forms."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._next_id = count(1).__next__
        self._declarations: dict[int, Declaration] = {}
        self._registration_ids: dict[Declaration, int] = {}
        self._refusals: dict[int, str] = {}
        self._calls: dict[int, Call] = {}
        self._client_requests = _ClientRequests(send)

    def register(self, declaration: Declaration) -> None:
        """Register it, or raise `AuthorError` with the loader's reason."""
        registration_id = self._next_id()
        self._send(
            {
                "type": "register",
                "registrationId": registration_id,
                "kind": declaration.kind,
                "completes": "complete" in declaration.handlers,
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
                self._client_requests.receive(message)
            case "registration_refused":
                self._refusals[message["registrationId"]] = message["message"]
            case _:
                assert_never(message)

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
            declaration.handlers[message["callback"]](decode(message["json"], "The call"), call)

        if capabilities is None:
            caller = Caller()
        else:
            caller = _RemoteClient(call_id, capabilities, self._send, self._client_requests)
        call = self._calls[call_id] = Call(caller, answer)
        call.start(run)


class _ClientRequests:
    """The requests to MCP clients that wait for an answer."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._next_id = count(1).__next__
        self._waiting: dict[int, Done] = {}

    def send(self, call_id: int, method: str, params: str, done: Done, key: str | None) -> Callable[[], None]:
        """Send a request, and return the function that cancels it."""
        request_id = self._next_id()
        self._waiting[request_id] = done
        self._send(
            {
                "type": "client_request",
                "id": request_id,
                "callId": call_id,
                "method": method,
                "key": key,
                "json": params,
            }
        )

        def cancel() -> None:
            if self._waiting.pop(request_id, None):
                self._send({"type": "cancel", "id": request_id})
                done(ClientError(f"{method} was cancelled."))

        return cancel

    def receive(self, answer: Answer) -> None:
        if done := self._waiting.pop(answer["id"], None):
            done(to_outcome(answer, "The client's answer"))


class _RemoteClient(Caller):
    """The MCP client behind one call, reached through the loader and the server."""

    is_client = True

    def __init__(self, call_id: int, capabilities: Json, send: Send, requests: _ClientRequests) -> None:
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
        self._send({"type": "progress", "callId": self._call_id, "json": encode(report, "The message")})

    def log(self, level: str, data: Any, logger: str | None = None) -> None:
        report = {"level": level, "data": data, "logger": None if logger is None else str(logger)}
        self._send({"type": "log", "callId": self._call_id, "json": encode(report, "The message")})

    def capabilities(self) -> Json:
        return self._capabilities

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            text = encode(params, "The message")
        except (LimitExceeded, TypeError, ValueError) as error:
            done(ClientError(str(error)))
            return None
        return self._requests.send(self._call_id, method, text, done, key)
