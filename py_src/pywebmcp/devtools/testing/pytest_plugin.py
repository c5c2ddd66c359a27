"""The `webmcp` fixture. Every pytest run loads this plugin, so it imports Playwright only on use."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from pywebmcp.devtools.testing.fixture import WebMCP


@pytest.fixture
def webmcp(page: "Page") -> "WebMCP":
    """An MCP client for pytest-playwright's `page`: `webmcp.call("add_todo", text="milk")`."""
    from pywebmcp.devtools.testing.fixture import WebMCP

    return WebMCP(page)
