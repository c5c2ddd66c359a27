"""The client of the revisions that have a handshake, to which the server can send requests of its own."""

from collections.abc import Callable
from os import urandom
from typing import Any

from ..core.call import Caller, Done, Json
from ..core.errors import ClientError, LimitExceeded
from ..core.limits import MAX_CALLS
from . import asking
from .revisions import LATEST_LEGACY


class Client(Caller):
    def __init__(self, write: Callable[[Json], None]) -> None:
        self.revision = LATEST_LEGACY
        self.declared: Json | None = None
        """Its capabilities, once it has sent `initialize`."""
        self._write = write
        self._waiting: dict[str, tuple[str, Done]] = {}

    def capabilities(self) -> Json:
        return self.declared or {}

    def send_request(
        self, method: str, params: Json, done: Done, key: str | None = None
    ) -> Callable[[], None] | None:
        try:
            return self.send(method, asking.prepare(method, params, self.capabilities(), self.revision), done)
        except ClientError as error:
            done(error)
            return None

    def send(self, method: str, params: Json, done: Done) -> Callable[[], None]:
        """Send a request, and give the function that takes it back."""
        if len(self._waiting) >= MAX_CALLS:
            raise ClientError(f"{MAX_CALLS} requests wait for the client, which is the limit.")
        # A client can outlive the page, so a counter could give it one id for two requests.
        request_id = f"pywebmcp-{urandom(8).hex()}"
        self._waiting[request_id] = method, done
        try:
            self._write({"id": request_id, "method": method, "params": params})
        except (LimitExceeded, TypeError, ValueError) as error:
            del self._waiting[request_id]
            raise ClientError(str(error)) from None

        def withdraw() -> None:
            if self._waiting.pop(request_id, None):
                self._write({"method": "notifications/cancelled", "params": {"requestId": request_id}})
                done(ClientError(f"{method} was cancelled."))

        return withdraw

    def answered(self, request_id: Any, result: Any, error: Any) -> None:
        if not isinstance(request_id, str) or request_id not in self._waiting:
            return
        method, done = self._waiting.pop(request_id)
        if asking.is_answer(method, result):
            done(result)
        else:
            cause = error.get("message") if isinstance(error, dict) else "its answer has the wrong shape"
            done(ClientError(f"The client did not answer {method}: {cause}"))

    def abandon(self, reason: str) -> None:
        for request_id in list(self._waiting):
            self.answered(request_id, None, {"message": reason})
