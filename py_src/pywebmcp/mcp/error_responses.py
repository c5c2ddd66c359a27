"""Turns an exception into a JSON-RPC error, or into an `isError` tool result that the model can read."""

import logging

from ..core.call import Json
from ..core.errors import (
    AuthorError,
    CallerError,
    ClientError,
    ExecutionError,
    InvalidArguments,
    LimitExceeded,
    MissingCapability,
    ProtocolError,
    ResourceNotFound,
)
from ..core.results import text_result
from .jsonrpc import INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, MISSING_CAPABILITY
from .request import Request

log = logging.getLogger("pywebmcp.MCPBridge")


def _protocol_error(request: Request, error: Exception) -> ProtocolError | None:
    """Return the JSON-RPC error for an exception, or None if it becomes a tool result."""
    revision, message = request.revision, str(error)
    match error:
        case ProtocolError():
            return error
        case MissingCapability() if revision.modern:
            return ProtocolError(MISSING_CAPABILITY, message, {"requiredCapabilities": error.required})
        case ResourceNotFound():
            return ProtocolError(revision.unknown_resource_code, message, {"uri": error.uri})
        case LimitExceeded():
            return ProtocolError(INVALID_REQUEST, message)
        case InvalidArguments() if request.method == "tools/call" and revision.invalid_arguments_are_results:
            return None
        case CallerError():
            return ProtocolError(INVALID_PARAMS, message)
    if not isinstance(error, AuthorError | ExecutionError | ClientError):
        log.error("%s failed unexpectedly.", request.method, exc_info=error)
    return None if request.method == "tools/call" else ProtocolError(INTERNAL_ERROR, message)


def response_body(request: Request, error: Exception) -> Json:
    """Return `{"error": …}` or `{"result": …}`."""
    if protocol_error := _protocol_error(request, error):
        return {"error": protocol_error.to_json()}
    return {"result": text_result(str(error), is_error=True)}
