"""A provider's requests to the loader that wait for an answer."""

from collections.abc import Callable
from itertools import count

from ..core.call import Done
from ..core.errors import ClientError
from .answers import to_outcome
from .messages import Answer, Cancel


class OutgoingRequests:
    def __init__(self, send: Callable[[Cancel], None]) -> None:
        self._send = send
        self._next_id = count(1).__next__
        self._waiting: dict[int, Done] = {}

    def send(
        self, send_with_id: Callable[[int], None], done: Done, subject: str = "The request"
    ) -> Callable[[], None]:
        """Send a request, and return the function that cancels it. `done` gets its outcome."""
        request_id = self._next_id()
        self._waiting[request_id] = done
        send_with_id(request_id)

        def cancel() -> None:
            if self._waiting.pop(request_id, None):
                self._send({"type": "cancel", "id": request_id})
                done(ClientError(f"{subject} was cancelled."))

        return cancel

    def receive(self, answer: Answer) -> None:
        if done := self._waiting.pop(answer["id"], None):
            done(to_outcome(answer, "The answer"))

    def fail_all(self, error: Exception) -> None:
        while self._waiting:
            self._waiting.popitem()[1](error)
