"""Sampling and elicitation for MCP 2026-07-28, where a server asks by ending a request with `input_required`.

The page's call stays open while the client is away, so its side effects happen once. No I/O.
"""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pywebmcp.host.client import INVALID_PARAMS, INVALID_REQUEST, Json, RequestFailed

# Seconds that a call waits for a client that was asked for input.
PATIENCE = 600

Round = TypeVar("Round")


@dataclass
class _Question:
    request: Json
    answer: asyncio.Future[Json]


@dataclass(eq=False)
class Flight(Generic[Round]):
    """One call in the page, across the client's requests for it."""

    subject: tuple[Any, ...]
    round: Round | None
    """The client's request that waits for the call, or None while the client is away."""
    work: asyncio.Task[Json] = field(init=False)
    questions: dict[str, _Question] = field(default_factory=dict)
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Rounds(Generic[Round]):
    def __init__(self, patience: float = PATIENCE) -> None:
        self._patience = patience
        self._flights: list[Flight[Round]] = []
        self._away: dict[str, tuple[Flight[Round], asyncio.TimerHandle]] = {}

    @property
    def latest(self) -> Round | None:
        """The newest request that is waiting for the page."""
        return next((flight.round for flight in reversed(self._flights) if flight.round is not None), None)

    async def run(
        self,
        method: str,
        params: Json,
        this_round: Round,
        start: Callable[[Flight[Round]], Coroutine[Any, Any, Json]],
    ) -> Json:
        """Starts or resumes a call, and gives its result or the questions that it has now."""
        subject = (method, params.get("name"), params.get("uri"), params.get("arguments") or {})
        if params.get("requestState") is None:
            flight = Flight(subject, this_round)
            flight.work = asyncio.create_task(start(flight))
            flight.work.add_done_callback(lambda _: flight.news.set())
            self._flights.append(flight)
        else:
            flight = self._resume(params["requestState"], subject, params.get("inputResponses") or {})
            flight.round = this_round
        try:
            while not flight.work.done():
                if asked := {key: q.request for key, q in flight.questions.items() if not q.answer.done()}:
                    return {
                        "resultType": "input_required",
                        "inputRequests": asked,
                        "requestState": self._park(flight),
                    }
                flight.news.clear()
                await flight.news.wait()
            return flight.work.result()
        finally:
            if flight.round is not None:
                self._drop(flight)

    async def ask(self, method: str, params: Json) -> Json:
        """Puts the page's question to the client, through a call that is running."""
        question = _Question({"method": method, "params": params}, asyncio.get_running_loop().create_future())
        self._assign(secrets.token_hex(4), question)
        return await question.answer

    def _assign(self, key: str, question: _Question) -> None:
        # The page does not say which call asks. Any call can carry the question, as the answer finds its own
        # way back: take the newest, and rather one whose client is here.
        running = [flight for flight in self._flights if not flight.work.done()]
        if running:
            flight = max(reversed(running), key=lambda flight: flight.round is not None)
            flight.questions[key] = question
            flight.news.set()
        else:
            method = question.request["method"]
            message = f"This client takes {method} only while it waits for a tool, prompt or resource."
            question.answer.set_exception(RequestFailed(INVALID_REQUEST, message))

    def _park(self, flight: Flight[Round]) -> str:
        # The state is a random ticket, good once: there is nothing in it to tamper with.
        state = secrets.token_urlsafe(24)
        timer = asyncio.get_running_loop().call_later(
            self._patience, lambda: self._drop(self._away.pop(state)[0])
        )
        flight.round, self._away[state] = None, (flight, timer)
        return state

    def _resume(self, state: str, subject: tuple[Any, ...], answers: Json) -> Flight[Round]:
        if state not in self._away or self._away[state][0].subject != subject:
            raise RequestFailed(
                INVALID_PARAMS,
                "This requestState is unknown, used, expired or from another request. Start again.",
            )
        flight, timer = self._away.pop(state)
        timer.cancel()
        for key in answers.keys() & flight.questions.keys():
            if not (answer := flight.questions.pop(key).answer).done():
                answer.set_result(answers[key])
        return flight

    def _drop(self, flight: Flight[Round]) -> None:
        self._flights.remove(flight)
        is_abandoned = flight.work.cancel()
        if not is_abandoned and not flight.work.cancelled():
            flight.work.exception()  # A failure that nobody came back for is not worth asyncio's warning.
        for key, question in flight.questions.items():
            if question.answer.done():
                continue
            if is_abandoned:
                message = f"The client gave up the request that carried {question.request['method']}."
                question.answer.set_exception(RequestFailed(INVALID_REQUEST, message))
            else:
                self._assign(key, question)
