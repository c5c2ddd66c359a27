"""Describes why a tools file is not served: in full for the page's author, and in short for a caller."""

import re

from ..core.errors import AuthorError, SourceFailed
from ..protocol.messages import FileFailure


def _without_addresses(text: str) -> str:
    """Reduce each URL to its file's name. The rest could hold a token."""
    return re.sub(r"\w+://(?:[^\s?#]*/)?([^\s/?#:]*)\S*?(?=[:,]?(?:\s|$))", r"\1", text)


def _name(url: str) -> str:
    return "A data: URL" if url.startswith("data:") else re.split("[?#]", url)[0].rpartition("/")[2]


def download_failed(url: str, message: str) -> FileFailure:
    cause = _without_addresses(message.partition("\n")[0])
    summary = f"{_name(url)} was not loaded. {cause.removesuffix('.')}."
    return {"url": url, "kind": "download", "summary": summary, "detail": message}


def waiting(url: str, imported_url: str) -> FileFailure:
    summary = f"{_name(url)} waits for {_name(imported_url)}, which it imports."
    detail = f"{url} waits for {imported_url}, which it imports."
    return {"url": url, "kind": "waiting", "summary": summary, "detail": detail}


def overdue(url: str, seconds: float) -> FileFailure:
    cause = f"is still running after {seconds} seconds."
    detail = (
        f"{url} {cause} The page is served without waiting for it. Move long waits into a task or a tool."
    )
    return {"url": url, "kind": "overdue", "summary": f"{_name(url)} {cause}", "detail": detail}


def refused(url: str, message: str) -> FileFailure:
    summary = f"{_name(url)} has a declaration that was refused."
    return {"url": url, "kind": "refused", "summary": summary, "detail": message}


def raised(url: str, error: Exception) -> FileFailure:
    """The summary leaves out the exception's message, which could hold the page's private data."""
    if isinstance(error, SourceFailed):
        cause = f"raised {error.class_name}" + (f" at line {error.line}" if error.line else "")
    else:
        cause = "could not be read"
    detail = str(error) if isinstance(error, AuthorError) else f"{url}: {error}"
    return {"url": url, "kind": "error", "summary": f"{_name(url)} {cause}.", "detail": detail}
