"""Writes a page's text to a terminal with control characters escaped, so that it cannot control it."""

import io
import logging
import re
import sys

from pywebmcp.devtools.client.redaction import redact_urls_in


def escape_controls(text: str) -> str:
    """Escapes every control character except tab and newline."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


def escape_unencodable_output() -> None:
    """Makes stdout and stderr write an escape, such as `\\u2713`, for a character that they cannot encode."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = redact_urls_in(record.getMessage())
        return f"pywebmcp: {record.levelname.lower()}: {escape_controls(message)}"


def log_to_stderr(*, include_errors: bool) -> None:
    """`list` and `call` print their error as they exit, so they exclude errors here to avoid a repeat."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    handler.addFilter(lambda record: include_errors or record.levelno < logging.ERROR)
    log = logging.getLogger("pywebmcp")
    log.addHandler(handler)
    log.propagate = False
