"""Showing a page's words in a terminal without letting them command it."""

import logging
import re


def harmless(text: str) -> str:
    """The text with control characters, but for tab and newline, written as escapes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"pywebmcp: {record.levelname.lower()}: {harmless(record.getMessage())}"


def log_to_stderr(*, errors: bool) -> None:
    """A command that ends with the error prints it itself, and so wants no `errors` here."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(lambda record: errors or record.levelno < logging.ERROR)
    log = logging.getLogger("pywebmcp")
    log.addHandler(handler)
    log.propagate = False
