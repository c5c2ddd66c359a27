"""A request from a client, from its arrival until its response."""

from collections.abc import Callable
from typing import Any

from ..core.call import Call, Json
from ..core.errors import ProtocolError
from .jsonrpc import INVALID_PARAMS, RequestId
from .revisions import Revision

Write = Callable[[str], None]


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
