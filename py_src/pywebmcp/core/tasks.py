"""Starts asyncio tasks that nothing awaits."""

import asyncio
from collections.abc import Awaitable, Coroutine
from typing import Any

from .call import Call

# The event loop holds its tasks weakly.
_tasks: set[asyncio.Future[None]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Future[None]:
    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


def finish_with(call: Call, work: Awaitable[Any]) -> asyncio.Future[None]:
    """Finish a call with what the work returns or raises."""

    async def finish() -> None:
        try:
            outcome = await work
        except Exception as error:
            outcome = error
        call.finish(outcome)

    return spawn(finish())
