"""A time limit for a call of Playwright's synchronous API that has none, such as `evaluate`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` if the one Playwright call in the block takes longer.

    That API runs each call as a task on an event loop in this thread, so a timer on the loop can cancel it.
    """
    loop = asyncio.get_running_loop()
    earlier_tasks = asyncio.all_tasks(loop)
    tasks: set[asyncio.Task[Any]] = set()
    # This runs before the call's first step, so it finds no task that an event handler starts.
    finder = loop.call_soon(lambda: tasks.update(asyncio.all_tasks(loop) - earlier_tasks))
    timer = loop.call_later(seconds, lambda: [task.cancel() for task in tasks])
    try:
        yield
    except asyncio.CancelledError:
        raise TimeoutError from None
    finally:
        finder.cancel()
        timer.cancel()
