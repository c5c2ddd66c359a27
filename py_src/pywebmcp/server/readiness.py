"""Delays a list, or a call to an unknown name, until the page has registered all that it is going to.

It waits first for the loader's own registrations, such as those of tools files (loader/readiness.js), and
then for the promises that the page gave `waitForToolsUntil`.
"""

import logging
from collections.abc import Callable
from itertools import count

from .environment import Later, Send

log = logging.getLogger("pywebmcp.WebModelContext")

TIMEOUT_SECONDS = 5
"""For `waitForToolsUntil`: half of the time that MCP-B's 2.2 client gives a request."""


class Readiness:
    def __init__(self, send: Send, later: Later) -> None:
        self._send = send
        self._later = later
        self._next_id = count(1).__next__
        self._awaiting_loader: dict[int, Callable[[], None]] = {}
        self._awaiting_page: list[Callable[[], None]] = []
        self._pending_waits: set[int] = set()
        self._cancel_timer: Callable[[], object] = lambda: None

    def when_ready(self, callback: Callable[[], None]) -> None:
        self.after_loader(lambda: self._after_page(callback))

    def after_loader(self, callback: Callable[[], None]) -> None:
        wait_id = self._next_id()
        self._awaiting_loader[wait_id] = callback
        self._send({"type": "registrations_wanted", "waitId": wait_id})

    def registrations_complete(self, wait_id: int) -> None:
        self._awaiting_loader.pop(wait_id)()

    def wait_started(self, wait_id: int) -> None:
        self._pending_waits.add(wait_id)

    def wait_ended(self, wait_id: int) -> None:
        self._pending_waits.discard(wait_id)
        if self._awaiting_page and not self._pending_waits:
            self._cancel_timer()
            self._run_callbacks()

    def _after_page(self, callback: Callable[[], None]) -> None:
        if not self._pending_waits:
            callback()
            return
        if not self._awaiting_page:
            self._cancel_timer = self._later(TIMEOUT_SECONDS, self._give_up)
        self._awaiting_page.append(callback)

    def _give_up(self) -> None:
        log.warning("Gave up on waitForToolsUntil after %d seconds.", TIMEOUT_SECONDS)
        self._pending_waits.clear()
        self._run_callbacks()

    def _run_callbacks(self) -> None:
        callbacks, self._awaiting_page = self._awaiting_page, []
        for callback in callbacks:
            callback()
