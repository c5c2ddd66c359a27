"""The failures that the runtime tells apart, named for whose mistake they are."""

from typing import Any


class AuthorError(Exception):
    """The page's author registered, configured or returned something that cannot be used."""


class DeclarationsRefused(AuthorError):
    """A source ran to its end, without the declarations that were refused. The console has each of them."""


class SourceFailed(AuthorError):
    """A source's top level raised an exception, which the message explains."""

    def __init__(self, message: str, class_name: str, line: int | None) -> None:
        super().__init__(message)
        self.class_name = class_name
        self.line = line


class CallerError(Exception):
    """The caller asked for something that cannot be given."""


class InvalidArguments(CallerError):
    """The arguments do not fit the schema of a tool, prompt or resource."""


class NotFound(CallerError):
    """No tool or prompt has that name."""


class ResourceNotFound(NotFound):
    """No resource or template matches that URI."""

    def __init__(self, uri: str) -> None:
        super().__init__(f"Unknown resource: {uri}")
        self.uri = uri


class LimitExceeded(CallerError):
    """A message or a call passes one of the stated limits."""


class ExecutionError(Exception):
    """A tool, resource or prompt failed while it ran. The message goes to the caller as it is."""


class OutOfMemory(ExecutionError):
    """It failed with a `MemoryError`."""


class ClientError(Exception):
    """The client could not be sent a request, or answered with an error."""


class MissingCapability(ClientError):
    """The client did not declare the capability that a request for input needs."""

    def __init__(self, message: str, required: dict[str, Any]) -> None:
        super().__init__(message)
        self.required = required


class ProtocolError(Exception):
    """The JSON-RPC error that answers a request."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.data = data

    def to_json(self) -> dict[str, Any]:
        """Return the `error` member of a response."""
        error: dict[str, Any] = {"code": self.code, "message": self.message}
        if self.data is not None:
            error["data"] = self.data
        return error
