"""The client in the revisions that have a handshake: what it has declared, and the requests sent to it."""

from collections.abc import Callable
from os import urandom
from typing import Any

from ..core.call import Caller, Done, Json
from ..core.errors import ClientError, LimitExceeded
from ..core.limits import MAX_CALLS
from . import client_requests
from .revisions import LATEST_LEGACY, REVISIONS, Revision
from .saved_session import SavedClient


class LegacyClient(Caller):
    is_client = True

    def __init__(self, send_message: Callable[[Json], None]) -> None:
        self.revision = LATEST_LEGACY
        self.log_level = "debug"
        self.initialized = False
        self._capabilities: Json = {}
        self._send_message = send_message
        self._pending: dict[str, tuple[str, Done]] = {}

    def initialize(self, revision: Revision, capabilities: Json) -> None:
        self.revision = revision
        self._capabilities = capabilities
        self.initialized = True

    def save(self) -> SavedClient:
        return {
            "version": self.revision.version,
            "initialized": self.initialized,
            "capabilities": self._capabilities,
            "log_level": self.log_level,
        }

    def restore(self, saved: SavedClient) -> None:
        if saved["initialized"]:
            self.initialize(REVISIONS[saved["version"]], saved["capabilities"])
        self.log_level = saved["log_level"]

    def capabilities(self) -> Json:
        return self._capabilities

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            params = client_requests.prepare(method, params, self._capabilities, self.revision)
            return self.send_prepared(method, params, done)
        except ClientError as error:
            done(error)
            return None

    def send_prepared(self, method: str, params: Json, done: Done) -> Callable[[], None]:
        """Send a request that `client_requests.prepare` has checked. Returns a function that cancels it."""
        if len(self._pending) >= MAX_CALLS:
            raise ClientError(f"{MAX_CALLS} requests wait for the client, which is the limit.")
        # A client can outlive the page, so a counter could give it the same id twice.
        request_id = f"pywebmcp-{urandom(8).hex()}"
        self._pending[request_id] = method, done
        try:
            self._send_message({"id": request_id, "method": method, "params": params})
        except (LimitExceeded, TypeError, ValueError) as error:
            del self._pending[request_id]
            raise ClientError(str(error)) from None

        def cancel() -> None:
            if self._pending.pop(request_id, None):
                self._send_message({"method": "notifications/cancelled", "params": {"requestId": request_id}})
                done(ClientError(f"{method} was cancelled."))

        return cancel

    def receive_response(self, request_id: Any, result: Any, error: Any) -> None:
        """Settle a pending request. Any other id is ignored."""
        if not isinstance(request_id, str) or request_id not in self._pending:
            return
        method, done = self._pending.pop(request_id)
        if client_requests.is_result(method, result):
            done(result)
        else:
            cause = error.get("message") if isinstance(error, dict) else "its answer has the wrong shape"
            done(ClientError(f"The client did not answer {method}: {cause}"))

    def fail_request(self, request_id: Any, reason: str) -> None:
        self.receive_response(request_id, None, {"message": reason})

    def fail_all_requests(self, reason: str) -> None:
        for request_id in list(self._pending):
            self.fail_request(request_id, reason)
