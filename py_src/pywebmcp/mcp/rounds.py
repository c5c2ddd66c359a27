"""Asking for input by `input_required`.

The work is not run again for each round: it waits, under a random state that stands for nothing but that
wait. So its side effects happen once, and a state that was altered finds nothing.
"""

from collections.abc import Callable
from os import urandom
from typing import TYPE_CHECKING, Any

from ..core.call import Done, Json
from ..core.errors import ClientError
from . import asking
from .exchange import Exchange, Request
from .revisions import INVALID_PARAMS, ProtocolError

if TYPE_CHECKING:
    from .session import Session

METHODS = ("tools/call", "prompts/get", "resources/read")
PATIENCE_SECONDS = 600


def _subject(request: Request) -> tuple[Any, ...]:
    params = request.params
    return request.method, params.get("name"), params.get("uri"), params.get("arguments") or {}


def _responses(request: Request) -> Json:
    responses: Json = request.take("inputResponses", dict, {})
    for key in responses:
        request.take(key, dict, source=responses)
    return dict(responses)


class Rounds:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._session = exchange.session
        self._given = _responses(exchange.request)
        self._asked: dict[str, tuple[Json, Done]] = {}
        self._count = 0
        self._state = ""
        self._stop_timer: Callable[[], object] = lambda: None
        self._outcome: list[Any] = []
        """Holds the outcome if the work ends while the client is away."""

    def ask(self, method: str, params: Json, done: Done, key: str | None) -> Callable[[], None] | None:
        call = self._exchange.request.call
        if not (call and call.running):
            raise ClientError(f"{method} cannot be sent after the call has ended.")
        self._count += 1
        name = key or f"input-{self._count}"
        if name in self._asked:
            raise ClientError(f'Two requests for input have the key "{name}".')
        if asking.is_answer(method, answer := self._given.pop(name, None)):
            done(answer)
            return None
        self._asked[name] = {"method": method, "params": params}, done
        # Whatever else is asked in the same turn goes in the same round.
        self._session.server.later(0, self._send_round)
        return lambda: self._fail(name)

    def _fail(self, name: str) -> None:
        if asked := self._asked.pop(name, None):
            asked[1](ClientError(f"{asked[0]['method']} was cancelled."))

    def _send_round(self) -> None:
        if not self._asked or not self._session.is_open(self._exchange.request):
            return
        self._state = urandom(16).hex()
        self._session.suspended[self._state] = self
        self._stop_timer = self._session.server.later(PATIENCE_SECONDS, self.abandon)
        requests = {name: request for name, (request, _) in self._asked.items()}
        result = {"resultType": "input_required", "inputRequests": requests, "requestState": self._state}
        self._session.answer(self._exchange.request, {"result": result})

    def _leave(self) -> None:
        self._stop_timer()
        self._session.suspended.pop(self._state, None)

    def end(self, *outcome: Any) -> None:
        """The work has ended: with an outcome, or by being cancelled."""
        self._outcome = list(outcome)
        for name in list(self._asked):
            self._fail(name)

    def abandon(self) -> None:
        self._leave()
        if call := self._exchange.request.call:
            call.cancel()

    def resume(self, request: Request) -> None:
        if _subject(request) != _subject(self._exchange.request):
            raise ProtocolError(INVALID_PARAMS, "The requestState belongs to another request.")
        responses = _responses(request)
        answers = {name: responses[name] for name in self._asked if name in responses}
        for name, answer in answers.items():
            if not asking.is_answer(method := self._asked[name][0]["method"], answer):
                raise ProtocolError(INVALID_PARAMS, f"inputResponses.{name} is not a result of {method}.")
        self._leave()
        request.call = self._exchange.request.call
        self._exchange.request = request
        if self._outcome:
            self._session.conclude(self._exchange, self._outcome[0])
        for name, answer in answers.items():
            if asked := self._asked.pop(name, None):
                asked[1](answer)
        if self._asked:
            self._session.server.later(0, self._send_round)


def resume(session: "Session", request: Request) -> None:
    """Go on with the work that a repeated request names."""
    if not (rounds := session.suspended.get(request.take("requestState", str))):
        raise ProtocolError(INVALID_PARAMS, "The requestState is unknown, already used or expired.")
    rounds.resume(request)
