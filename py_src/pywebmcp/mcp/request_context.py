"""One request's handle on its client: progress, logging and server-to-client requests."""

from collections.abc import Callable
from math import inf
from typing import Any

from ..core.call import Caller, Done, Json, check_progress, is_number
from ..core.errors import AuthorError, ClientError
from . import client_requests
from .connection import Connection
from .jsonrpc import is_id
from .legacy_client import LegacyClient
from .request import Request
from .revisions import META_PREFIX

LOG_LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
TRACE_ID_KEY = "pywebmcp/traceId"


def not_running_error(method: str) -> ClientError:
    return ClientError(f"{method} can be sent only while a tool, prompt or resource is running.")


class RequestContext(Caller):
    is_client = True

    def __init__(self, request: Request, connection: Connection, client: LegacyClient) -> None:
        self.request = request
        self.client = client
        if isinstance(trace_id := request.meta.get(TRACE_ID_KEY), str):
            self.trace_id = trace_id
        self._connection = connection
        self._last_progress = -inf
        self._cancel_functions: list[Callable[[], None]] = []

    def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        check_progress(progress)
        token = self.request.meta.get("progressToken")
        if is_id(token) and progress > self._last_progress and self._connection.is_open(self.request):
            self._last_progress = progress
            params = {"progressToken": token, "progress": progress}
            if is_number(total):
                params["total"] = total
            if message is not None:
                params["message"] = str(message)
            self._connection.notify("notifications/progress", params)

    def log(self, level: str, data: Any, logger: str | None = None) -> None:
        if level not in LOG_LEVELS:
            raise AuthorError(f"{level!r} is not a log level. The levels are {', '.join(LOG_LEVELS)}.")
        request = self.request
        modern = request.revision.modern
        threshold = request.meta.get(f"{META_PREFIX}logLevel") if modern else self.client.log_level
        if threshold in LOG_LEVELS[: LOG_LEVELS.index(level) + 1] and self._connection.is_open(request):
            params = {"level": level, "data": data}
            if logger is not None:
                params["logger"] = str(logger)
            if self.trace_id is not None:
                params["_meta"] = {TRACE_ID_KEY: self.trace_id}
            self._connection.notify("notifications/message", params)

    def capabilities(self) -> Json:
        declared = self.request.meta.get(f"{META_PREFIX}clientCapabilities")
        return declared if isinstance(declared, dict) else self.client.capabilities()

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            params = client_requests.prepare(method, params, self.capabilities(), self.request.revision)
            return self._send_prepared(method, params, done, key)
        except ClientError as error:
            done(error)
            return None

    def _send_prepared(
        self, method: str, params: Json, done: Done, key: str | None
    ) -> Callable[[], None] | None:
        if self.request.revision.modern or not self._connection.is_open(self.request):
            raise not_running_error(method)
        cancel = self.client.send_prepared(method, params, done)
        self._cancel_functions.append(cancel)
        return cancel

    def finish(self, outcome: Any) -> None:
        """The call has ended with a result or an exception."""
        self.close()
        self._connection.respond(self.request, outcome)

    def close(self) -> None:
        """The call has ended or was cancelled: cancel the requests that it sent to the client."""
        # This breaks a reference cycle, so the arguments are freed at once and not at the next collection.
        self.request.call = None
        for cancel in self._cancel_functions:
            cancel()
