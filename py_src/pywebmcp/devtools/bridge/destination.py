"""Finds out where a call led, and reads that page."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.bridge import addresses, client_compat
from pywebmcp.devtools.bridge.document import Document
from pywebmcp.devtools.bridge.follower import NothingAvailable
from pywebmcp.devtools.bridge.tab import Tab
from pywebmcp.devtools.client.messages import PageError, RequestFailed
from pywebmcp.devtools.client.navigation import READ_SCRIPT, Navigation, PageText, read_options
from pywebmcp.devtools.client.navigation_tracker import REQUEST_SECONDS, Position


async def after_call(tab: Tab, document: Document, before: Position) -> Navigation | None:
    """The page that the tab has moved to since `before`, or None if it stays."""
    tracker = tab.tracker
    with suppress(TimeoutError):
        async with asyncio.timeout(REQUEST_SECONDS):
            if await document.is_leaving():
                await tab.wait_until(lambda: tracker.requests > before.requests or document.is_gone)
    try:
        await tab.wait_for_navigation()
    except PageError as error:
        return Navigation(tab.shown_url(tracker.pending_url or tracker.url), problem=str(error))
    if not tab.is_open or tab.tracker is not tracker:
        return None
    if document.is_gone or tracker.commits > before.commits:
        return (await read(tab))[0]
    if tracker.url == before.url:
        return None
    return replace((await read(tab))[0], status=None, redirected_from=None)


async def read(tab: Tab, text_offset: int | None = None) -> tuple[Navigation, PageText]:
    """The tab's page, once it has loaded. A page that cannot be read gives a `problem`, not an exception."""
    names: list[str] = []
    problem = None
    try:
        _, tools = await tab.list_entries(
            "tools/list", "tools", lambda tools: bool(tools) or tab.tracker.is_error_page
        )
        names = list(client_compat.offer(tools).real_names)
    except NothingAvailable as error:
        problem = None if tab.is_allowed(tab.url) else str(error)
    except PageError as error:
        problem = None if tab.tracker.network_error else str(error)
    except RequestFailed:
        problem = "It failed to list its tools."
    text = await _read_text(tab, text_offset)
    navigation = text.navigation(tab.shown_url(tab.url), tab.tracker, names, problem)
    return replace(navigation, redirected_from=tab.shown_redirect_source()), text


async def _read_text(tab: Tab, text_offset: int | None) -> PageText:
    if tab.is_open and tab.is_allowed(origin := addresses.origin_of(tab.page.url)):
        with suppress(PlaywrightError, TimeoutError):
            async with asyncio.timeout(tab.settings.timeout):
                text = PageText.parse(await tab.page.evaluate(READ_SCRIPT, read_options(text_offset)))
            # The tab may have moved meanwhile.
            if addresses.origin_of(tab.page.url) == origin:
                return text
    return PageText()
