"""One endpoint of the server, for clients of every revision: JSON text in, JSON text out."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..core import limits
from ..core.call import Call, Json
from ..core.errors import ExecutionError, LimitExceeded
from ..core.pipeline import Pipeline
from . import failures, revisions, rounds
from .client import Client
from .exchange import Exchange, Request, RequestId, is_id
from .methods import METHODS
from .revisions import INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR, ProtocolError
from .subscriptions import Subscriptions, tag

log = logging.getLogger("pywebmcp.MCPBridge")

Write = Callable[[str], None]


@dataclass(frozen=True)
class Server:
    """What the sessions of one page share."""

    pipeline: Pipeline
    info: Json
    later: Callable[[float, Callable[[], None]], Callable[[], object]]
    """Runs a function after some seconds, and gives the function that stops it."""


class _Batch:
    """Gathers the answers to a batch, and sends them together. An empty text stands for no answer."""

    def __init__(self, size: int, write: Write) -> None:
        self._size, self._write = size, write
        self._answers: list[str] = []

    def write(self, text: str) -> None:
        self._answers.append(text)
        if len(self._answers) == self._size and any(self._answers):
            self._write(f"[{','.join(filter(None, self._answers))}]")


class Session:
    def __init__(self, server: Server, send: Write) -> None:
        self.server = server
        self.client = Client(self._send_message)
        self.subscriptions: Subscriptions = Subscriptions(self.notify)
        self.log_level = "debug"
        self.suspended: dict[str, rounds.Rounds] = {}
        self._send = send
        self._open: dict[RequestId, Request] = {}

    def receive(self, text: str) -> None:
        try:
            message = limits.decode(text, "The message")
        except LimitExceeded as error:
            request_id = limits.peek_id(text)
            self.client.answered(request_id, None, {"message": str(error)})
            self._refuse(request_id, ProtocolError(INVALID_REQUEST, str(error)), self._write)
            return
        except ValueError as error:
            self._refuse(None, ProtocolError(PARSE_ERROR, f"The message is not JSON: {error}"), self._write)
            return
        if isinstance(message, list) and message and self.client.revision.batches:
            batch = _Batch(len(message), self._write)
            for item in message:
                self._dispatch(item, batch.write)
        else:
            self._dispatch(message, self._write)

    def _dispatch(self, message: Any, write: Write) -> None:
        """Act on one message. `write` is called once for it: with the answer, or with an empty text."""
        fields: Json = message if isinstance(message, dict) else {}
        request_id, method = fields.get("id"), fields.get("method")
        params = {} if fields.get("params") is None else fields["params"]
        log.debug("Received %s, id %r", method, request_id)
        if method is None and ("result" in fields or "error" in fields):
            self.client.answered(request_id, fields.get("result"), fields.get("error"))
            write("")
        elif fields.get("jsonrpc") != "2.0" or not isinstance(method, str):
            problem = 'A request is an object with "jsonrpc": "2.0" and a string as method.'
            self._refuse(request_id, ProtocolError(INVALID_REQUEST, problem), write)
        elif "id" not in fields:
            if method == "notifications/cancelled" and isinstance(params, dict):
                self._cancelled(params.get("requestId"))
            write("")
        else:
            try:
                request = self._admit(request_id, method, params, write)
            except ProtocolError as error:
                self._refuse(request_id, error, write)
            else:
                self.respond(request, lambda: self._start(request))

    def _admit(self, request_id: Any, method: str, params: Any, write: Write) -> Request:
        if not is_id(request_id):
            raise ProtocolError(INVALID_REQUEST, "A request's id is a string or an integer.")
        if request_id in self._open:
            # Every client on a channel hears every answer, so a result would be taken by the wrong one too.
            self._cancelled(request_id)
            problem = f"Two requests in flight have the id {request_id!r}. Give each client its own ids."
            raise ProtocolError(INVALID_REQUEST, problem)
        if not isinstance(params, dict) or not isinstance(meta := params.get("_meta") or {}, dict):
            raise ProtocolError(INVALID_PARAMS, "params and params._meta must be objects.")
        revision = revisions.of_request(method, meta, self.client.revision)
        if method not in METHODS or method in revision.lacks_methods:
            raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {method}")
        self.subscriptions.legacy |= not revision.modern
        request = self._open[request_id] = Request(request_id, method, params, revision, write)
        return request

    def _start(self, request: Request) -> Json | None:
        if request.revision.modern and request.method in rounds.METHODS and "requestState" in request.params:
            rounds.resume(self, request)
            return None
        return METHODS[request.method](self, request)

    def _cancelled(self, request_id: Any) -> None:
        if is_id(request_id) and (request := self._open.pop(request_id, None)):
            self.subscriptions.listeners.pop(request_id, None)
            request.write("")
            if request.call:
                request.call.cancel()
        else:
            self.client.answered(request_id, None, {"message": "it cancelled the request"})

    def begin(self, request: Request) -> Call:
        """Give the call whose outcome answers a request."""
        exchange = Exchange(self, request)
        if request.revision.modern and request.method in rounds.METHODS:
            exchange.rounds = rounds.Rounds(exchange)

        def end(*outcome: Any) -> None:
            exchange.end()
            if exchange.rounds:
                exchange.rounds.end(*outcome)
            if outcome:
                self.conclude(exchange, outcome[0])
            # Without these cycles, a request's arguments are freed at once and not at the next collection.
            exchange.request.call = exchange.rounds = None

        request.call = self.server.pipeline.begin(exchange, end)
        request.call.on_cancel(end)
        return request.call

    def conclude(self, exchange: Exchange, outcome: Any) -> None:
        failed = isinstance(outcome, Exception) or outcome.get("isError")
        if failed and exchange.missing and str(exchange.missing) in str(outcome):
            outcome = exchange.missing
        self._reply(exchange.request, outcome)

    def respond(self, request: Request, work: Callable[[], Json | None]) -> None:
        """Answer with what the work gives or raises. If it gives nothing, the answer comes later."""
        try:
            outcome: Any = work()
        except Exception as error:
            outcome = error
        if outcome is not None:
            self._reply(request, outcome)

    def _reply(self, request: Request, outcome: Any) -> None:
        body = failures.tell(request, outcome) if isinstance(outcome, Exception) else {"result": outcome}
        if "result" in body:
            body = {"result": request.revision.finish(request.method, body["result"], self.server.info)}
        self.answer(request, body)

    def is_open(self, request: Request) -> bool:
        return self._open.get(request.id) is request

    def answer(self, request: Request, body: Json) -> None:
        if not self.is_open(request):
            return
        try:
            text = limits.encode({"jsonrpc": "2.0", "id": request.id, **body}, "The answer")
        except (LimitExceeded, TypeError, ValueError) as error:
            self._reply(request, ExecutionError(str(error)))
            return
        del self._open[request.id]
        log.debug("Answered %s, id %r", request.method, request.id)
        request.write(text)

    def _refuse(self, request_id: Any, error: ProtocolError, write: Write) -> None:
        if is_id(request_id) or self.client.revision.errors_without_id:
            address = {"id": request_id} if is_id(request_id) else {}
            write(limits.encode({"jsonrpc": "2.0", **address, "error": error.error}, "The answer"))
        else:
            write("")

    def notify(self, method: str, params: Json | None) -> None:
        self._send_message({"method": method} if params is None else {"method": method, "params": params})

    def _send_message(self, message: Json) -> None:
        self._send(limits.encode({"jsonrpc": "2.0", **message}, "The message"))

    def _write(self, text: str) -> None:
        if text:
            self._send(text)

    def interrupt(self, reason: str) -> None:
        """Answer all that is being worked on with a failure, and stop the work. The session goes on."""
        for request in list(self._open.values()):
            if request.id not in self.subscriptions.listeners:
                self._reply(request, ExecutionError(reason))
                if request.call:
                    request.call.cancel()
        for waiting in list(self.suspended.values()):
            waiting.abandon()
        self.client.abandon(reason)

    def close(self, reason: str) -> None:
        self.interrupt(reason)
        for request in list(self._open.values()):
            self._reply(request, tag(request.id))
        self.subscriptions = Subscriptions(self.notify)
