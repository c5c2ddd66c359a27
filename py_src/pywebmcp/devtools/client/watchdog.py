"""Limits the wait for a document, and tells a slow answer from a frozen page and from Python's start."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pywebmcp.devtools.client.concurrency import BackgroundTasks
from pywebmcp.devtools.client.messages import PageError, Timeout

_CHECK_SECONDS = 0.25


@dataclass
class Watchdog:
    timeout: Timeout
    ask_if_starting: Callable[[], Awaitable[object]]
    """Asks the page whether its Python is starting. A page that runs no script does not answer."""
    stalled_error: Callable[[], PageError | None]
    """The error for a page that runs no script, or None if it has a reason, such as an open dialog."""
    is_waiting_for_client: Callable[[], bool]
    last_message_time: float = 0
    _is_starting: bool = False
    _probes: BackgroundTasks = field(default_factory=BackgroundTasks)

    async def wait(self, work: asyncio.Future[Any], *, is_limited: bool = True) -> bool:
        """Whether `work` ends in time. Raises `PageError` if the page is frozen or Python never starts."""
        since = last_seen_started = time.monotonic()

        def seconds_left() -> float:
            start = max(since, self.last_message_time) if self.timeout.restarts_at_message else since
            return start + self.timeout.seconds - time.monotonic()

        while not (await asyncio.wait([work], timeout=_CHECK_SECONDS))[0]:
            probe = self._probes.start(self._probe())
            limit = max(seconds_left(), 0) + self.timeout.frozen_seconds if is_limited else None
            await asyncio.wait([work, probe], timeout=limit, return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                break
            if not probe.done():
                if error := self.stalled_error():
                    raise error
                return False
            if self._is_starting:
                since = time.monotonic()
                if since - last_seen_started > self.timeout.start_seconds:
                    raise self.timeout.start_error()
            elif is_limited and seconds_left() < 0 and not self.is_waiting_for_client():
                return False
            else:
                last_seen_started = time.monotonic()
        self._is_starting = False  # Nothing keeps it up to date between two waits.
        return True

    async def stays_frozen(self) -> bool:
        """Whether the page runs no script, although nothing is asked of it."""
        probe = self._probes.start(self._probe())
        while not (await asyncio.wait([probe], timeout=self.timeout.frozen_seconds))[0]:
            if not self._is_starting and self.stalled_error():
                return True
        return False

    async def _probe(self) -> None:
        self._is_starting = bool(await self.ask_if_starting())
