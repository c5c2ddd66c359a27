"""Delays lists while the page says, with `waitForToolsUntil`, that it is still registering tools."""

import logging
from collections.abc import Callable

from .environment import Later

log = logging.getLogger("pywebmcp.WebModelContext")

TIMEOUT_SECONDS = 5
"""Half of the time that MCP-B's 2.2 client gives a request."""


class Readiness:
    def __init__(self, later: Later) -> None:
        self._later = later
        self._pending_waits: set[int] = set()
        self._callbacks: list[Callable[[], None]] = []
        self._cancel_timer: Callable[[], object] = lambda: None

    def wait_started(self, wait_id: int) -> None:
        self._pending_waits.add(wait_id)

    def wait_ended(self, wait_id: int) -> None:
        self._pending_waits.discard(wait_id)
        if self._callbacks and not self._pending_waits:
            self._cancel_timer()
            self._run_callbacks()

    def when_ready(self, callback: Callable[[], None]) -> None:
        if not self._pending_waits:
            callback()
            return
        if not self._callbacks:
            self._cancel_timer = self._later(TIMEOUT_SECONDS, self._give_up)
        self._callbacks.append(callback)

    def _give_up(self) -> None:
        log.warning("Gave up on waitForToolsUntil after %d seconds.", TIMEOUT_SECONDS)
        self._pending_waits.clear()
        self._run_callbacks()

    def _run_callbacks(self) -> None:
        callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()
