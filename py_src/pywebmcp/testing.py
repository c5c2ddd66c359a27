"""The public API for testing a site's tools. It does not run in the page. `WebMCP` needs Playwright."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pywebmcp.host.client import PageError, RequestFailed
from pywebmcp.host.fake_page import FakePage
from pywebmcp.host.navigation import Navigation

if TYPE_CHECKING:
    from pywebmcp.host.testing import ToolFailed, ToolResult, WebMCP
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("pywebmcp.host.testing"), name)


__all__ = ["FakePage", "Navigation", "PageError", "RequestFailed", "ToolFailed", "ToolResult", "WebMCP"]
