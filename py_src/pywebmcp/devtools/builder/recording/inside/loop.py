"""An event loop that knows which tasks and timers a file leaves. They could declare more after its record."""

import asyncio
import selectors
from typing import Any

from .attempt import attempt


class _Selector(selectors.SelectSelector):
    def select(self, timeout: float | None = None) -> Any:
        # Without sockets and threads, only a timer could end the wait.
        if timeout is None:
            attempt.reject("its top level awaits something that never happens.", None)
            for task in asyncio.all_tasks():
                task.cancel()
        return super().select(timeout or 0)


class Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        super().__init__(_Selector())
        self._work: dict[asyncio.Task[Any] | asyncio.TimerHandle, int | None] = {}
        """With the line that started each."""

    def create_task(self, *args: Any, **options: Any) -> asyncio.Task[Any]:
        self._work[task := super().create_task(*args, **options)] = attempt.line()
        return task

    def call_at(self, when: float, callback: Any, *args: Any, **options: Any) -> asyncio.TimerHandle:  # type: ignore[override]
        def run() -> None:
            del self._work[timer]
            callback(*args)

        self._work[timer := super().call_at(when, run, **options)] = attempt.line()
        return timer

    def work_left(self) -> list[int | None]:
        """Return the line that started each task or timer that has yet to end."""
        return [
            line
            for work, line in self._work.items()
            if not (work.done() if isinstance(work, asyncio.Task) else work.cancelled())
        ]
