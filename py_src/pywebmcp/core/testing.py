"""What the testing API keeps: mocks, and a bounded history of calls."""

import logging
import time
from collections import deque
from typing import Any

from .limits import MAX_HISTORY, MAX_HISTORY_CHARACTERS, encode

log = logging.getLogger("pywebmcp.ModelContextTesting")


class Recorder:
    def __init__(self) -> None:
        self.mocks: dict[str, str] = {}
        """Responses as JSON text, by tool name."""
        self._calls: deque[str] = deque()
        self._size = 0

    def set_mock(self, name: str, response: str | None) -> None:
        if response is None:
            self.mocks.pop(name, None)
        else:
            self.mocks[name] = response

    def record(self, name: str, arguments: Any) -> None:
        log.debug('Recorded a call to "%s"', name)
        call = {"toolName": name, "arguments": arguments, "timestamp": int(time.time() * 1000)}
        self._calls.append(text := encode(call, "The call"))
        self._size += len(text)
        while len(self._calls) > MAX_HISTORY or (
            self._size > MAX_HISTORY_CHARACTERS and len(self._calls) > 1
        ):
            self._size -= len(self._calls.popleft())

    def history(self) -> str:
        """Return the calls as JSON text, oldest first."""
        return f"[{','.join(self._calls)}]"

    def clear_history(self) -> None:
        self._calls.clear()
        self._size = 0
