"""The libraries' exceptions that pywebmcp lacks, and the message for what a page does not have."""

import re
from types import SimpleNamespace
from typing import Any

_STAY_ON_SERVER = (
    "Run this file on your server, and name its address in data-webmcp-backend: there it can have a "
    "database, middleware, authentication and Depends. Visitors can read a tools file."
)
_SKIP = 'Put it under `if sys.platform != "emscripten":`.'

# Only code that starts a transport may be skipped. Any other could be what keeps a tool from its callers.
_EXPLANATIONS = {
    r"auth(?!or\b)|token": f"A page has no authentication: tools act as its visitor. {_STAY_ON_SERVER}",
    r"middleware": f"A page runs no middleware. {_STAY_ON_SERVER}",
    r"\.(custom_route|(sse|http|streamable_http)_app)$": f"A page serves no HTTP routes or apps. {_SKIP}",
    r"http|fastapi|openapi|headers": f"A page serves no HTTP requests. {_STAY_ON_SERVER}",
    r"client(?!_)|proxy": "A page is a server, and has no MCP client.",
    r"lowlevel|stdio|\.Server$": "A page runs MCPServer and FastMCP, but not the low-level server.",
    r"": f"A page has only the part of the library that declares and runs functions. {_STAY_ON_SERVER}",
}


def unavailable(name: str) -> str:
    text = next(text for pattern, text in _EXPLANATIONS.items() if re.search(pattern, name, re.IGNORECASE))
    return f"{name} is not available in a page. {text}"


class ExplainsMissingAttributes:
    """Explains an attribute that the real class may have."""

    def __getattr__(self, name: str) -> Any:
        raise MissingMember(unavailable(f"{type(self).__name__}.{name}"))


class MissingMember(AttributeError):
    """Its message holds nothing private, so a caller may read it."""


class PromptError(Exception):
    """The prompt cannot be made. The agent reads the message."""


class ValidationError(Exception):
    """FastMCP's error for arguments that a function finds invalid. The agent reads the message."""


class NotFoundError(Exception):
    """FastMCP's error for an unknown name. From a function, it is as unexpected as any other."""


class MCPError(Exception):
    """A JSON-RPC error. Version 1 of the SDK calls it `McpError`, and passes one `ErrorData`."""

    def __init__(self, code: Any = None, message: str = "", data: Any = None, *, error: Any = None) -> None:
        if not isinstance(code, int):
            error = error or code
            code, message, data = error.code, error.message, error.data
        super().__init__(message)
        self.code, self.message, self.data = code, message, data
        self.error = SimpleNamespace(code=code, message=message, data=data)
