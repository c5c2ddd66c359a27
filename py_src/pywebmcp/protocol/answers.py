"""Turns the outcome of a request into its `result` or `error` message, and back. Errors keep their type."""

from typing import Any, Literal

from ..core import errors
from ..core.limits import decode, encode_exact
from .messages import Answer, ErrorInfo, ErrorName

# Subclasses come before their bases.
_ERROR_TYPES: dict[ErrorName, type[Exception]] = {
    "InvalidArguments": errors.InvalidArguments,
    "NotFound": errors.NotFound,
    "LimitExceeded": errors.LimitExceeded,
    "CallerError": errors.CallerError,
    "AuthorError": errors.AuthorError,
    "ClientError": errors.ClientError,
    "OutOfMemory": errors.OutOfMemory,
}


class StandardError(Exception):
    """Reaches the page as the JavaScript error that the WebMCP standard names."""

    def __init__(self, name: Literal["TypeError", "UnknownError"], message: str) -> None:
        super().__init__(message)
        self.name = name


def describe_error(error: Exception) -> ErrorInfo:
    message = str(error)
    match error:
        case StandardError():
            return {"name": error.name, "message": message}
        case errors.ProtocolError():
            return {"name": "ProtocolError", "message": message, "data": error.to_json()}
        case errors.ResourceNotFound():
            return {"name": "ResourceNotFound", "message": message, "data": error.uri}
        case errors.MissingCapability():
            return {"name": "MissingCapability", "message": message, "data": error.required}
    for name, error_type in _ERROR_TYPES.items():
        if isinstance(error, error_type):
            return {"name": name, "message": message}
    return {"name": "ExecutionError", "message": message}


def restore_error(info: ErrorInfo) -> Exception:
    match info["name"]:
        case "ProtocolError":
            return errors.ProtocolError(**info["data"])
        case "ResourceNotFound":
            return errors.ResourceNotFound(info["data"])
        case "MissingCapability":
            return errors.MissingCapability(info["message"], info["data"])
        case name:
            return _ERROR_TYPES.get(name, errors.ExecutionError)(info["message"])


def to_answer(request_id: int, outcome: Any, subject: str = "The result") -> Answer:
    """Return the message for a JSON value or an exception. A value that cannot be sent becomes an error."""
    if not isinstance(outcome, Exception):
        try:
            return {"type": "result", "id": request_id, "json": encode_exact(outcome, subject)}
        except (errors.LimitExceeded, TypeError, ValueError) as error:
            outcome = errors.ExecutionError(str(error))
    return {"type": "error", "id": request_id, "error": describe_error(outcome)}


def to_outcome(answer: Answer, subject: str = "The result") -> Any:
    """Return the JSON value or the exception that a message carries."""
    if answer["type"] == "error":
        return restore_error(answer["error"])
    try:
        return decode(answer.get("json", "null"), subject)
    except errors.LimitExceeded as error:
        return errors.ExecutionError(str(error))
