"""In a worker, sends what Python prints to the console of the page that it works for."""

import io
import sys
from weakref import WeakKeyDictionary

from ..core import current
from ..core.current import ConsoleLevel, Page
from . import console


class _ConsoleStream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, level: ConsoleLevel) -> None:
        self._level: ConsoleLevel = level
        # Each page has its own unfinished line, so that it never ends up in another page's console.
        self._unfinished: WeakKeyDictionary[Page | _ConsoleStream, str] = WeakKeyDictionary()

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        owner = scope.page if (scope := current.scope()) else self
        *lines, self._unfinished[owner] = (self._unfinished.get(owner, "") + text).split("\n")
        for line in lines:
            console.write(self._level, line)
        return len(text)


def install() -> None:
    """The levels are those that Pyodide uses on the page's thread."""
    sys.stdout, sys.stderr = _ConsoleStream("log"), _ConsoleStream("warn")
