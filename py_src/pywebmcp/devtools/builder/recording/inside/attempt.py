"""The file that is running, and the first reason found not to record it."""

import sys
import traceback
from dataclasses import dataclass
from typing import NoReturn

from ..messages import NotRecorded, not_recorded


class Stopped(BaseException):
    """Ends a file that cannot be recorded. It is not an `Exception`, so that few files catch it."""


@dataclass
class Attempt:
    url: str = ""
    last_new_line: int | None = None
    problem: NotRecorded | None = None

    def begin(self, url: str) -> None:
        self.url, self.last_new_line, self.problem = url, None, None

    def line(self) -> int | None:
        """Return the line of the file that is running, or that led to the code that is."""
        frames = traceback.walk_stack(sys._getframe())
        return next(
            (line for frame, line in frames if frame.f_code.co_filename == self.url), self.last_new_line
        )

    def reject(self, reason: str, line: int | None) -> None:
        self.problem = self.problem or not_recorded(reason, line)

    def stop(self, reason: str) -> NoReturn:
        """Reject the file at its current line. The reason stays even if the file catches the exception."""
        self.reject(reason, self.line())
        raise Stopped(reason)


attempt = Attempt()
