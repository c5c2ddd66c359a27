"""Notices a document that will never answer: it is frozen, or its Python does not finish starting."""

import asyncio
import time
from collections.abc import Callable

from playwright.async_api import JSHandle

from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import RequestInterrupted

_CHECK_SECONDS = 0.25
_MAX_SECONDS_TO_STOP = 5


class PageFrozen(RequestInterrupted):
    """The page stayed busy after a request was cancelled."""


class Watchdog:
    """`is_paused` tells whether the page has a reason to run no script, such as an open dialog."""

    def __init__(self, handle: JSHandle, timeout: float, is_paused: Callable[[], bool]) -> None:
        self._handle = handle
        self._timeout = timeout
        self._is_paused = is_paused
        self._open_requests = 0
        self._cancellations = 0
        """How many requests have been cancelled since the page last ran a script of ours."""
        self._has_work = asyncio.Event()
        self._start_deadline: float | None = None

    def request_began(self) -> None:
        self._open_requests += 1
        self._has_work.set()

    def request_ended(self, *, was_cancelled: bool) -> None:
        self._open_requests -= 1
        self._cancellations += was_cancelled

    async def run(self) -> None:
        """Checks the page while requests wait for it. Ends by raising `PageError` or Playwright's error."""
        while True:
            await self._has_work.wait()
            await asyncio.sleep(_CHECK_SECONDS)
            if self._open_requests or self._cancellations:
                await self._check()
            else:
                self._has_work.clear()
                self._start_deadline = None

    async def _check(self) -> None:
        cancellations, busy_since = self._cancellations, time.monotonic()
        probe = asyncio.create_task(self._handle.evaluate(client.IS_STARTING))
        try:
            while not (await asyncio.wait([probe], timeout=_CHECK_SECONDS))[0]:
                self._check_start()
                # A tool may keep the page busy for as long as its caller waits, and so may Python's start.
                if not self._cancellations or self._start_deadline or self._is_paused():
                    busy_since = time.monotonic()
                elif time.monotonic() - busy_since > min(self._timeout / 2, _MAX_SECONDS_TO_STOP):
                    raise PageFrozen(
                        "The page stayed frozen after a request was cancelled, so its tab was replaced."
                    )
        finally:
            probe.cancel()
        self._cancellations -= cancellations
        if probe.result():
            self._start_deadline = self._start_deadline or time.monotonic() + client.start_limit(
                self._timeout
            )
            self._check_start()
        else:
            self._start_deadline = None

    def _check_start(self) -> None:
        if self._start_deadline and time.monotonic() > self._start_deadline:
            raise client.start_timed_out(self._timeout, "--timeout")
