"""Finds the tasks and timers that a file leaves running. They could declare more after its record ends."""

import asyncio
from collections.abc import Callable
from typing import Any

from .attempt import attempt

# A task that has been awaited can leave a short chain of asyncio's own callbacks.
MAX_SETTLING_TURNS = 10


class BackgroundWork:
    def __init__(self) -> None:
        self._tasks: dict[asyncio.Task[Any], int | None] = {}
        self._timers: dict[asyncio.Handle, int | None] = {}
        """Both map to the line that started the work."""
        self._abandoned: list[asyncio.Task[Any]] = []
        loop: Any = asyncio.get_running_loop()
        self._create_task, self._call_later = loop.create_task, loop.call_later
        # In Pyodide's loop, `call_soon` and `call_at` also go through `call_later`.
        loop.create_task, loop.call_later = self._track_task, self._track_timer

    async def finish(self) -> None:
        """Reject the file if it left work running, and keep that work from running during later files."""
        for task, line in self._tasks.items():
            if not task.done():
                attempt.reject("its top level leaves an asyncio task running. Await the task.", line)
                # Collecting the task would run its `finally` blocks.
                self._abandoned.append(task)
        for _ in range(MAX_SETTLING_TURNS):
            if self._timers and not attempt.problem:
                await asyncio.sleep(0)
        for handle, line in self._timers.items():
            if not handle.cancelled():
                attempt.reject("its top level leaves a timer running. Start it in a function.", line)
                handle.cancel()
        self._tasks.clear()
        self._timers.clear()

    def _track_task(self, *args: Any, **options: Any) -> asyncio.Task[Any]:
        task: asyncio.Task[Any] = self._create_task(*args, **options)
        self._tasks[task] = attempt.line()
        return task

    def _track_timer(
        self, delay: float, callback: Callable[..., object], *args: Any, **options: Any
    ) -> asyncio.Handle:
        def run() -> None:
            self._timers.pop(handle, None)
            callback(*args)

        handle: asyncio.Handle = self._call_later(delay, run, **options)
        self._timers[handle] = attempt.line()
        return handle
