"""The public API for testing a site's tools. It does not run in the page. `WebMCP` needs Playwright."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pywebmcp.devtools.client.messages import PageError, RequestFailed
from pywebmcp.devtools.client.navigation import Navigation
from pywebmcp.devtools.testing.fake_page import FakePage

if TYPE_CHECKING:
    from pywebmcp.devtools.testing.fixture import ToolFailed, ToolResult, WebMCP
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("pywebmcp.devtools.testing.fixture"), name)


__all__ = ["FakePage", "Navigation", "PageError", "RequestFailed", "ToolFailed", "ToolResult", "WebMCP"]
