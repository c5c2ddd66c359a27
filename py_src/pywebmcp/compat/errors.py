"""The libraries' exceptions that pywebmcp lacks, and the message for what a page does not have."""

import re
from types import SimpleNamespace
from typing import Any

_REASONS = {
    r"auth(?!or\b)|token": "A page has no authentication of its own: tools act as the user who opened it.",
    r"http|sse|route|_app\b|fastapi|openapi|headers": "A page serves no HTTP routes, apps or requests.",
    r"middleware": "A page runs no middleware.",
    r"client(?!_)|proxy": "A page is a server, and has no MCP client.",
    r"lowlevel|stdio|\.Server$": "A page runs MCPServer and FastMCP, but not the low-level server.",
}


def unavailable(name: str) -> str:
    reasons = (reason for pattern, reason in _REASONS.items() if re.search(pattern, name, re.IGNORECASE))
    reason = next(reasons, "A page has only the part of the library that declares and runs functions.")
    return (
        f"{name} is not available in a page. {reason} "
        'Remove it, or put it under `if sys.platform != "emscripten":`.'
    )


class NamesMissingMembers:
    """Explains an attribute that the real class may have."""

    def __getattr__(self, name: str) -> Any:
        raise MissingMember(unavailable(f"{type(self).__name__}.{name}"))


class MissingMember(AttributeError):
    """Its message holds nothing private, so a caller may read it."""


class PromptError(Exception):
    """The prompt cannot be made. The agent reads the message."""


class MCPError(Exception):
    """A JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code, self.message, self.data = code, message, data
        self.error = SimpleNamespace(code=code, message=message, data=data)


class McpError(MCPError):
    """The same in version 1 of the SDK, where it takes an `ErrorData`."""

    def __init__(self, error: Any) -> None:
        super().__init__(error.code, error.message, error.data)
