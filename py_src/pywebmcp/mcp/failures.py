"""How each failure is told to a client: as a JSON-RPC error, or as a tool's result for the model to read."""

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
    ResourceNotFound,
)
from ..core.results import text_result
from . import revisions
from .exchange import Request
from .revisions import ProtocolError

log = logging.getLogger("pywebmcp.MCPBridge")


def _protocol_error(request: Request, error: Exception) -> ProtocolError | None:
    revision, message = request.revision, str(error)
    match error:
        case ProtocolError():
            return error
        case MissingCapability() if revision.modern:
            return ProtocolError(
                revisions.MISSING_CAPABILITY, message, {"requiredCapabilities": error.required}
            )
        case ResourceNotFound():
            return ProtocolError(revision.unknown_resource, message, {"uri": error.uri})
        case LimitExceeded():
            return ProtocolError(revisions.INVALID_REQUEST, message)
        case InvalidArguments() if request.method == "tools/call" and revision.invalid_arguments_are_results:
            return None
        case CallerError():
            return ProtocolError(revisions.INVALID_PARAMS, message)
    if not isinstance(error, AuthorError | ExecutionError | ClientError):
        log.error("%s failed unexpectedly.", request.method, exc_info=error)
    return None if request.method == "tools/call" else ProtocolError(revisions.INTERNAL_ERROR, message)


def tell(request: Request, error: Exception) -> Json:
    """Give the `result` or `error` member of the response."""
    refusal = _protocol_error(request, error)
    return {"error": refusal.error} if refusal else {"result": text_result(str(error), is_error=True)}
