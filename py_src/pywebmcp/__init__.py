"""One script tag makes a web page an MCP server, with Python behind it."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import page
    from .authoring.content import (
        AssistantMessage,
        Audio,
        EmbeddedResource,
        Image,
        Message,
        ResourceLink,
        UserMessage,
    )
    from .authoring.context import AcceptedElicitation, CancelledElicitation, Context, DeclinedElicitation
    from .authoring.decorators import (
        notify_resource_updated,
        prompt,
        remove_prompt,
        remove_resource,
        remove_tool,
        resource,
        tool,
    )
    from .authoring.errors import ResourceError, ResourceNotFoundError, ToolError
    from .core.errors import ClientError

__all__ = [
    "AcceptedElicitation",
    "AssistantMessage",
    "Audio",
    "CancelledElicitation",
    "ClientError",
    "Context",
    "DeclinedElicitation",
    "EmbeddedResource",
    "Image",
    "Message",
    "ResourceError",
    "ResourceLink",
    "ResourceNotFoundError",
    "ToolError",
    "UserMessage",
    "install",
    "notify_resource_updated",
    "page",
    "prompt",
    "remove_prompt",
    "remove_resource",
    "remove_tool",
    "resource",
    "tool",
]

# Lightest first: the last two import pydantic, which a page with no Python tools never fetches.
_EXPORTING_MODULES = (
    "core.errors",
    "authoring.errors",
    "authoring.content",
    "authoring.context",
    "authoring.decorators",
)


def install() -> None:
    """Serve the page from this interpreter, behind a script tag that has `data-webmcp-boot="host"`."""
    if sys.platform != "emscripten":
        raise RuntimeError(
            "pywebmcp.install() attaches to a web page, so it runs only in Pyodide. "
            "Tools can be imported and called here without it."
        )
    import_module(".browser.install", __name__).install()


def __dir__() -> list[str]:
    return __all__


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "page":
            return import_module(".page", __name__)
        modules = (import_module(f".{path}", __name__) for path in _EXPORTING_MODULES)
        value = globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
        return value
