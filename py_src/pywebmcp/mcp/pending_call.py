"""The context of a call that asks for input by `input_required`, and so can span several requests."""

from collections.abc import Callable
from typing import Any

from ..core.call import Done, Json
from ..core.errors import ClientError
from . import client_requests
from .connection import Connection
from .input_required import Later, SuspendedCalls, input_responses
from .legacy_client import LegacyClient
from .request import Request
from .request_context import RequestContext, not_running_error


class PendingCall(RequestContext):
    """`request` is the call's latest request: the first one, or the last retry."""

    def __init__(
        self,
        request: Request,
        connection: Connection,
        client: LegacyClient,
        suspended: "SuspendedCalls[PendingCall]",
        later: Later,
    ) -> None:
        super().__init__(request, connection, client)
        self._suspended = suspended
        self._later = later
        self._early_responses = input_responses(request.method, request.params)
        """What the client sent with its first request, before it was asked."""
        self._unanswered: dict[str, tuple[Json, Done]] = {}
        self._request_count = 0
        self._outcome: Any = None
        """Kept for the retry if the call ends while it is suspended."""

    def input_requests(self) -> dict[str, Json]:
        return {key: request for key, (request, _) in self._unanswered.items()}

    def _send_prepared(
        self, method: str, params: Json, done: Done, key: str | None
    ) -> Callable[[], None] | None:
        if not (self.request.call and self.request.call.running):
            raise not_running_error(method)
        self._request_count += 1
        key = key or f"input-{self._request_count}"
        if key in self._unanswered:
            raise ClientError(f'Two requests for input have the key "{key}".')
        if client_requests.is_result(method, response := self._early_responses.pop(key, None)):
            done(response)
            return None
        self._unanswered[key] = {"method": method, "params": params}, done
        # The delay lets all the requests of one turn of the event loop share a result.
        self._later(0, self._suspend)
        return lambda: self._cancel_input_request(key)

    def _cancel_input_request(self, key: str) -> None:
        if key in self._unanswered:
            request, done = self._unanswered.pop(key)
            done(ClientError(f"{request['method']} was cancelled."))

    def _suspend(self) -> None:
        if self._unanswered and self._connection.is_open(self.request):
            result = self._suspended.suspend(self, self.request.method, self.request.params)
            self._connection.send_response(self.request, {"result": result})

    def resume(self, retry: Request, responses: dict[str, Json]) -> None:
        retry.call = self.request.call
        self.request = retry
        if self._outcome is not None:
            self._connection.respond(retry, self._outcome)
        for key, response in responses.items():
            # Delivering one response can cancel the other requests.
            if key in self._unanswered:
                _, done = self._unanswered.pop(key)
                done(response)
        if self._unanswered:
            self._later(0, self._suspend)

    def abandon(self) -> None:
        if self.request.call:
            self.request.call.cancel()

    def finish(self, outcome: Any) -> None:
        self._outcome = outcome
        super().finish(outcome)

    def close(self) -> None:
        super().close()
        for key in list(self._unanswered):
            self._cancel_input_request(key)
