"""A request from a client, from its arrival until its response."""

from collections.abc import Callable, Container
from typing import Any

from ..core.call import Call, Json
from ..core.errors import ProtocolError
from .jsonrpc import INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, RequestId, is_id
from .revisions import Revision, for_request

Write = Callable[[str], None]
NOT_A_REQUEST = 'A request is an object with "jsonrpc": "2.0" and a string as method.'


class Request:
    __slots__ = ("call", "id", "meta", "method", "params", "revision", "write")

    def __init__(self, id: RequestId, method: str, params: Json, revision: Revision, write: Write) -> None:
        self.id = id
        self.method = method
        self.params = params
        self.meta: Json = params.get("_meta") or {}
        self.revision = revision
        self.write = write
        """Called once: with the response, or with an empty string if the request gets none."""
        self.call: Call | None = None
        """The running call whose outcome will be the response."""

    def param(self, name: str, kind: type, default: Any = None, source: Json | None = None) -> Any:
        """Return a member of `params`, or of `source`. Raises `ProtocolError` if it has another type."""
        value = (self.params if source is None else source).get(name)
        if value is None:
            value = default
        if not isinstance(value, kind):
            expected = "a string" if kind is str else "an object"
            raise ProtocolError(INVALID_PARAMS, f"{self.method} needs {expected} as {name}.")
        return value

    def check_no_cursor(self) -> None:
        if self.params.get("cursor") is not None:
            raise ProtocolError(INVALID_PARAMS, "The list has one page, so no cursor is valid.")


def read_request(message: Json, negotiated: Revision, methods: Container[str], write: Write) -> Request:
    """Return the request in a message that has an id and a method, or raise `ProtocolError`."""
    method, params = message["method"], {} if message.get("params") is None else message["params"]
    if not is_id(message["id"]):
        raise ProtocolError(INVALID_REQUEST, "A request's id is a string or an integer.")
    if not isinstance(params, dict) or not isinstance(meta := params.get("_meta") or {}, dict):
        raise ProtocolError(INVALID_PARAMS, "params and params._meta must be objects.")
    revision = for_request(method, meta, negotiated)
    if method not in methods or method in revision.unsupported_methods:
        raise ProtocolError(METHOD_NOT_FOUND, f"Method not found: {method}")
    return Request(message["id"], method, params, revision, write)
