"""The file that is running, and the first reason found not to record it."""

import sys
import traceback
from dataclasses import dataclass
from typing import NoReturn

from ..messages import Problem


class Stopped(BaseException):
    """Ends a file that cannot be recorded. It is not an `Exception`, so that few files catch it."""


@dataclass
class Attempt:
    url: str = ""
    problem: Problem | None = None

    def line(self) -> int | None:
        """Return the line of the file that is running, or that led to the code that is."""
        frames = traceback.walk_stack(sys._getframe())
        return next((line for frame, line in frames if frame.f_code.co_filename == self.url), None)

    def reject(self, reason: str, line: int | None) -> None:
        self.problem = self.problem or {"type": "not_recorded", "reason": reason, "line": line}

    def stop(self, reason: str) -> NoReturn:
        """Reject the file at its current line. The reason stays even if the file catches the exception."""
        self.reject(reason, self.line())
        raise Stopped(reason)


attempt = Attempt()
