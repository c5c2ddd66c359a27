"""The sending side of a session: it keeps the open requests, and gives each at most one response."""

import logging
from collections.abc import Callable
from typing import Any

from ..core import limits
from ..core.call import Json
from ..core.errors import ExecutionError, LimitExceeded
from . import error_responses
from .jsonrpc import RequestId
from .request import Request, Write

log = logging.getLogger("pywebmcp.MCPBridge")


class Connection:
    def __init__(self, send: Write, server_info: Json) -> None:
        self.open_requests: dict[RequestId, Request] = {}
        self._send = send
        self._server_info = server_info

    def is_open(self, request: Request) -> bool:
        return self.open_requests.get(request.id) is request

    def run_handler(self, request: Request, handler: Callable[[Request], Json | None]) -> None:
        """Respond with what a handler returns or raises. One that returns None responds later by itself."""
        try:
            outcome: Any = handler(request)
        except Exception as error:
            outcome = error
        if outcome is not None:
            self.respond(request, outcome)

    def respond(self, request: Request, outcome: Any) -> None:
        """Respond with a final result or an exception, in the form that the request's revision needs."""
        if isinstance(outcome, Exception):
            body = error_responses.response_body(request, outcome)
        else:
            body = {"result": outcome}
        if "result" in body:
            body["result"] = request.revision.adapt_result(request.method, body["result"], self._server_info)
        self.send_response(request, body)

    def send_response(self, request: Request, body: Json) -> None:
        """Send `{"result": …}` or `{"error": …}` as it is, unless the request is no longer open."""
        if not self.is_open(request):
            return
        try:
            text = limits.encode({"jsonrpc": "2.0", "id": request.id, **body}, "The answer")
        except (LimitExceeded, TypeError, ValueError) as error:
            self.respond(request, ExecutionError(str(error)))
            return
        del self.open_requests[request.id]
        log.debug("Answered %s, id %r", request.method, request.id)
        request.write(text)

    def notify(self, method: str, params: Json | None) -> None:
        self.send_message({"method": method} if params is None else {"method": method, "params": params})

    def send_message(self, message: Json) -> None:
        self._send(limits.encode({"jsonrpc": "2.0", **message}, "The message"))
