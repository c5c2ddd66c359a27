"""Holds lists back while the page says, with `waitForToolsUntil`, that its tools are still coming."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import js

from . import ffi

log = logging.getLogger("pywebmcp.WebModelContext")

PATIENCE_SECONDS = 5
"""Half of what MCP-B's 2.2 client gives a request."""


def when_ready(waits: Any, then: Callable[[], None]) -> None:
    """Go on once the loader's set of pending promises is empty."""
    if waits.size:
        ffi.spawn(_wait(waits, then))
    else:
        then()


async def _wait(waits: Any, then: Callable[[], None]) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while waits.size:
                await asyncio.shield(js.Promise.all(waits))
    except TimeoutError:
        if waits.size:
            log.warning("Gave up on waitForToolsUntil after %d seconds.", PATIENCE_SECONDS)
        waits.clear()
    then()
