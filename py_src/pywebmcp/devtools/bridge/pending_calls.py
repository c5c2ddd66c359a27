"""Passes a page's requests to a modern client as `input_required` results, while its calls keep running."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pywebmcp.devtools.client.messages import Json, RequestFailed
from pywebmcp.mcp.input_required import Later, SuspendedCalls, is_retry
from pywebmcp.mcp.jsonrpc import INVALID_REQUEST

RequestT = TypeVar("RequestT")


@dataclass
class _InputRequest:
    request: Json
    response: asyncio.Future[Json]


@dataclass(eq=False)
class PendingCall(Generic[RequestT]):
    """One call in the page, which can span several of the client's requests."""

    request: RequestT | None
    """The client's request that waits for the call, or None while the call is suspended."""
    task: asyncio.Task[Json] = field(init=False)
    inputs: dict[str, _InputRequest] = field(default_factory=dict)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the task ends or an input request is added."""

    def input_requests(self) -> dict[str, Json]:
        return {key: each.request for key, each in self.inputs.items() if not each.response.done()}


def _call_later(seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
    return asyncio.get_running_loop().call_later(seconds, callback).cancel


class PendingCalls(Generic[RequestT]):
    def __init__(self, later: Later = _call_later) -> None:
        self._calls: list[PendingCall[RequestT]] = []
        self._suspended: SuspendedCalls[PendingCall[RequestT]] = SuspendedCalls(later, self._remove)

    @property
    def newest_request(self) -> RequestT | None:
        """The newest request that is waiting for the page."""
        return next((call.request for call in reversed(self._calls) if call.request is not None), None)

    async def run(
        self,
        method: str,
        params: Json,
        request: RequestT,
        start: Callable[[PendingCall[RequestT]], Coroutine[Any, Any, Json]],
    ) -> Json:
        """Starts or resumes a call. Returns its result, or `input_required` as soon as it needs input."""
        if is_retry(params):
            call, responses = self._suspended.resume(method, params)
            call.request = request
            for key, response in responses.items():
                call.inputs.pop(key).response.set_result(response)
        else:
            call = PendingCall(request)
            call.task = asyncio.create_task(start(call))
            call.task.add_done_callback(lambda _: call.changed.set())
            self._calls.append(call)
        try:
            while not call.task.done():
                if call.input_requests():
                    call.request = None
                    return self._suspended.suspend(call, method, params)
                call.changed.clear()
                await call.changed.wait()
            return call.task.result()
        finally:
            if call.request is not None:
                self._remove(call)

    async def request_input(self, method: str, params: Json) -> Json:
        """Sends the page's request to the client through a running call, and returns the client's result."""
        response: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._assign(secrets.token_hex(4), _InputRequest({"method": method, "params": params}, response))
        return await response

    def _assign(self, key: str, input_request: _InputRequest) -> None:
        # The page does not say which call a request belongs to. Any call can deliver it, because the response
        # is matched by key. Choose the newest, and prefer one that is not suspended.
        running = [call for call in self._calls if not call.task.done()]
        if running:
            call = max(reversed(running), key=lambda call: call.request is not None)
            call.inputs[key] = input_request
            call.changed.set()
        else:
            method = input_request.request["method"]
            message = f"This client takes {method} only while it waits for a tool, prompt or resource."
            input_request.response.set_exception(RequestFailed(INVALID_REQUEST, message))

    def _remove(self, call: PendingCall[RequestT]) -> None:
        """Cancels the call if it is still running. Otherwise its input requests move to another call."""
        self._calls.remove(call)
        was_running = call.task.cancel()
        if not was_running and not call.task.cancelled():
            call.task.exception()  # Otherwise asyncio warns that the exception was never retrieved.
        for key, input_request in call.inputs.items():
            if input_request.response.done():
                continue
            if was_running:
                message = f"The client gave up the request that carried {input_request.request['method']}."
                input_request.response.set_exception(RequestFailed(INVALID_REQUEST, message))
            else:
                self._assign(key, input_request)
