"""The public API for testing a site's tools. It needs Playwright, and does not run in the page."""

from pywebmcp.host.client import PageError, RequestFailed
from pywebmcp.host.testing import ToolFailed, ToolResult, WebMCP

__all__ = ["PageError", "RequestFailed", "ToolFailed", "ToolResult", "WebMCP"]
