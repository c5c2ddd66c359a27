"""The rules of `input_required`, which the page's server and the bridge both follow.

From MCP 2026-07-28 a server cannot send requests. It responds with the input that it needs and a
`requestState`, and the client retries the request with both. Here a retry does not run the call again: the
call stays suspended, so its side effects happen once. The state is a random, single-use key to that call,
and holds nothing that a client could tamper with.
"""

from collections.abc import Callable
from dataclasses import dataclass
from os import urandom
from typing import Any, Generic, Protocol, TypeVar

from ..core.call import Json
from ..core.errors import ProtocolError
from . import client_requests
from .jsonrpc import INVALID_PARAMS

METHODS = ("tools/call", "prompts/get", "resources/read")
"""The methods that may respond with `input_required`."""
IDENTIFYING_PARAMS = ("name", "uri", "arguments")
"""The parameters that a retry must repeat."""
RESULT_TYPE = "input_required"
TIMEOUT_SECONDS = 600

Later = Callable[[float, Callable[[], None]], Callable[[], object]]
"""Runs a function after some seconds. Returns a function that cancels the timer."""


class Suspendable(Protocol):
    def input_requests(self) -> dict[str, Json]:
        """Return the call's unanswered requests by key, each as `{"method": …, "params": …}`."""


CallT = TypeVar("CallT", bound=Suspendable)


def is_retry(params: Json) -> bool:
    return params.get("requestState") is not None


def input_responses(method: str, params: Json) -> dict[str, Json]:
    """Return a copy of a request's `inputResponses`. Raises `ProtocolError` if they are malformed."""
    responses = params.get("inputResponses")
    if responses is None:
        return {}
    if not isinstance(responses, dict):
        raise ProtocolError(INVALID_PARAMS, f"{method} needs an object as inputResponses.")
    for key, response in responses.items():
        if not isinstance(response, dict):
            raise ProtocolError(INVALID_PARAMS, f"{method} needs an object as inputResponses.{key}.")
    return dict(responses)


def _identity(method: str, params: Json) -> list[Any]:
    # Empty arguments are the same as none.
    return [method, *(params.get(name) or None for name in IDENTIFYING_PARAMS)]


@dataclass
class _Suspension(Generic[CallT]):
    call: CallT
    identity: list[Any]
    cancel_timer: Callable[[], object]


class SuspendedCalls(Generic[CallT]):
    """The calls that wait for their client's retry. `abandon` cancels one whose retry will not come."""

    def __init__(self, later: Later, abandon: Callable[[CallT], None]) -> None:
        self._later = later
        self._abandon = abandon
        self._by_state: dict[str, _Suspension[CallT]] = {}

    def suspend(self, call: CallT, method: str, params: Json) -> Json:
        """Keep a call for the retry of its request. Returns the `input_required` result to send."""
        state = urandom(16).hex()
        cancel_timer = self._later(TIMEOUT_SECONDS, lambda: self._abandon(self._remove(state)))
        self._by_state[state] = _Suspension(call, _identity(method, params), cancel_timer)
        return {"resultType": RESULT_TYPE, "inputRequests": call.input_requests(), "requestState": state}

    def resume(self, method: str, params: Json) -> tuple[CallT, dict[str, Json]]:
        """Return the call that a retry names, and the responses to its input requests.

        An invalid retry raises `ProtocolError`, and does not use up the state.
        """
        state = params["requestState"]
        if not isinstance(state, str) or not (suspension := self._by_state.get(state)):
            problem = "The requestState is unknown, already used or expired. Start again without it."
            raise ProtocolError(INVALID_PARAMS, problem)
        if suspension.identity != _identity(method, params):
            raise ProtocolError(INVALID_PARAMS, "The requestState belongs to another request.")
        requests = suspension.call.input_requests()
        given = input_responses(method, params)
        responses = {key: given[key] for key in requests if key in given}
        for key, response in responses.items():
            if not client_requests.is_result(expected := requests[key]["method"], response):
                raise ProtocolError(INVALID_PARAMS, f"inputResponses.{key} is not a result of {expected}.")
        return self._remove(state), responses

    def abandon_all(self) -> None:
        while self._by_state:
            self._abandon(self._remove(next(iter(self._by_state))))

    def _remove(self, state: str) -> CallT:
        suspension = self._by_state.pop(state)
        suspension.cancel_timer()
        return suspension.call
