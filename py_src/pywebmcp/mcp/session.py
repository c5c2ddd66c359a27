"""One endpoint of the server, for clients of every revision: JSON text in, JSON text out."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..core import limits
from ..core.call import Caller, Json
from ..core.errors import ClientError, ExecutionError, LimitExceeded, ProtocolError
from ..core.pipeline import Pipeline
from . import revisions
from .connection import Connection
from .input_required import Later, SuspendedCalls
from .jsonrpc import INVALID_REQUEST, PARSE_ERROR, is_id
from .legacy_client import LegacyClient
from .methods import HANDLERS, SessionState, handle
from .pending_call import PendingCall
from .request import NOT_A_REQUEST, Request, Write, read_request
from .request_context import RequestContext
from .saved_session import STATEFUL_METHODS, SavedSession
from .subscriptions import Subscriptions, subscription_meta

log = logging.getLogger("pywebmcp.MCPBridge")


@dataclass(frozen=True)
class Server:
    """What the sessions of one page share."""

    pipeline: Pipeline
    info: Json
    later: Later
    instructions: Callable[[], str] = str
    when_instructions_known: Callable[[Callable[[], None]], None] = lambda callback: callback()
    """Runs its callback once the tools files, which may give instructions, have run."""


class _Batch:
    """Collects the responses to a batch and sends them together. An empty string means no response."""

    def __init__(self, size: int, write: Write) -> None:
        self._size, self._write = size, write
        self._responses: list[str] = []

    def write(self, text: str) -> None:
        self._responses.append(text)
        if len(self._responses) == self._size and any(self._responses):
            self._write(f"[{','.join(filter(None, self._responses))}]")


class Session:
    def __init__(self, server: Server, send: Write) -> None:
        self._send = send
        self.on_change: Callable[[], None] = lambda: None
        """Called when `save` would return something else."""
        self._connection = Connection(send, server.info)
        self.client = LegacyClient(self._connection.send_message)
        self.subscriptions = Subscriptions(self._connection.notify)
        self._state = SessionState(
            server.info,
            server.instructions,
            server.when_instructions_known,
            server.pipeline,
            self._connection,
            self.client,
            self.subscriptions,
            server.later,
            SuspendedCalls(server.later, PendingCall.abandon),
        )

    def receive(self, text: str) -> None:
        try:
            message = limits.decode(text, "The message")
        except LimitExceeded as error:
            request_id = limits.peek_id(text)
            # The message may be a response, and then the request that waits for it must fail too.
            self.client.fail_request(request_id, str(error))
            self._reject(request_id, ProtocolError(INVALID_REQUEST, str(error)), self._write)
            return
        except ValueError as error:
            self._reject(None, ProtocolError(PARSE_ERROR, f"The message is not JSON: {error}"), self._write)
            return
        if isinstance(message, list) and message and self.client.revision.batches:
            batch = _Batch(len(message), self._write)
            for item in message:
                self._dispatch(item, batch.write)
        else:
            self._dispatch(message, self._write)

    def save(self) -> SavedSession:
        return {"client": self.client.save(), "subscriptions": self.subscriptions.save()}

    def restore(self, saved: SavedSession) -> None:
        """Continue the session of a server that crashed."""
        self.client.restore(saved["client"])
        self.subscriptions.restore(saved["subscriptions"])
        for request_id, _ in saved["subscriptions"]["listeners"]:
            request = Request(request_id, "subscriptions/listen", {}, revisions.MODERN, self._write)
            self._connection.open_requests[request_id] = request
        # Nobody told the client of changes in between.
        for kind in ("tool", "resource", "prompt"):
            self.subscriptions.list_changed(kind)

    def interrupt(self, reason: str) -> None:
        """Fail every request in progress and cancel its call. The session and its subscriptions continue."""
        for request in list(self._connection.open_requests.values()):
            if not self.subscriptions.is_listening(request.id):
                self._connection.respond(request, ExecutionError(reason))
                if request.call:
                    request.call.cancel()
        self._state.suspended.abandon_all()
        self.client.fail_all_requests(reason)

    def close(self, reason: str) -> None:
        """Interrupt the session, and end its subscriptions."""
        self.interrupt(reason)
        # Only `subscriptions/listen` requests are still open.
        for request in list(self._connection.open_requests.values()):
            self._connection.respond(request, subscription_meta(request.id))
        self.subscriptions.clear()

    def _dispatch(self, message: Any, write: Write) -> None:
        """Handle one message. `write` is called once: with the response, or with an empty string."""
        fields: Json = message if isinstance(message, dict) else {}
        request_id, method, params = fields.get("id"), fields.get("method"), fields.get("params")
        log.debug("Received %s, id %r", method, request_id)
        if method is None and ("result" in fields or "error" in fields):
            self.client.receive_response(request_id, fields.get("result"), fields.get("error"))
            write("")
        elif fields.get("jsonrpc") != "2.0" or not isinstance(method, str):
            self._reject(request_id, ProtocolError(INVALID_REQUEST, NOT_A_REQUEST), write)
        elif "id" not in fields:
            if method == "notifications/cancelled" and isinstance(params, dict):
                self._cancel(params.get("requestId"))
            write("")
        else:
            try:
                request = self._open_request(fields, write)
            except ProtocolError as error:
                self._reject(request_id, error, write)
            else:
                self._connection.run_handler(request, partial(handle, self._state))
                if method in STATEFUL_METHODS:
                    self.on_change()

    def _open_request(self, message: Json, write: Write) -> Request:
        if is_id(request_id := message["id"]) and request_id in self._connection.open_requests:
            # Every client on a channel receives every response, so both would accept the first request's
            # result. Cancel that request, and let both receive this error.
            self._cancel(request_id)
            problem = f"Two requests in flight have the id {request_id!r}. Give each client its own ids."
            raise ProtocolError(INVALID_REQUEST, problem)
        request = read_request(message, self.client.revision, HANDLERS, write)
        if not request.revision.modern and not self.subscriptions.has_legacy_client:
            self.subscriptions.has_legacy_client = True
            self.on_change()
        self._connection.open_requests[request_id] = request
        return request

    def _cancel(self, request_id: Any) -> None:
        """Cancel the client's request with this id, or else ours to the client."""
        if is_id(request_id) and (request := self._connection.open_requests.pop(request_id, None)):
            if self.subscriptions.is_listening(request_id):
                self.subscriptions.stop_listening(request_id)
                self.on_change()
            request.write("")
            if request.call:
                request.call.cancel()
        else:
            self.client.fail_request(request_id, "it cancelled the request")

    def _reject(self, request_id: Any, error: ProtocolError, write: Write) -> None:
        """Respond to a message that is not a valid request, if the revision has a way to."""
        if is_id(request_id) or self.client.revision.errors_without_id:
            id_member = {"id": request_id} if is_id(request_id) else {}
            write(limits.encode({"jsonrpc": "2.0", **id_member, "error": error.to_json()}, "The answer"))
        else:
            write("")

    def _write(self, text: str) -> None:
        if text:
            self._send(text)


def find_client(method: str, running: Iterable[Caller], sessions: Iterable[Session]) -> Caller:
    """Choose the recipient of a request to the client that is not tied to a call.

    That is the client whose call is running, or else the only initialized one. `running` holds the callers
    of the running calls. Raises `ClientError` unless there is exactly one.
    """
    # A modern client can be reached only through one of its requests, so each of them counts separately.
    clients: set[Caller] = {
        caller if caller.request.revision.modern else caller.client
        for caller in running
        if isinstance(caller, RequestContext)
    }
    if not clients:
        clients = {session.client for session in sessions if session.client.initialized}
    if len(clients) > 1:
        raise ClientError(f"{method} could be for more than one caller. Use execute's second argument.")
    if not clients:
        raise ClientError(f"{method} needs an MCP client, and none is connected.")
    return clients.pop()
