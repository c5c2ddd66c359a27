"""The browser that the bridge drives, as a source of blank tabs."""

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext, Page, Playwright
from playwright.async_api import Error as PlaywrightError

from pywebmcp.host.bridge import chrome


class Browser:
    def __init__(self, playwright: Playwright, launch: chrome.Launch, timeout: float) -> None:
        self._playwright = playwright
        self._launch = launch
        self._timeout = timeout
        self._context: BrowserContext | None = None

    async def new_tab(self, replacing: Page | None) -> Page:
        """Returns a blank tab, and closes the one that it replaces. Raises `TimeoutError` or `PageError`."""
        unused: list[Page] = []
        if self._context is None:
            self._context = await chrome.start(self._playwright, self._launch)
            self._context.on("close", lambda _: setattr(self, "_context", None))
            unused = self._context.pages
        # Playwright never returns if a tab crashes while it is being created.
        async with asyncio.timeout(self._timeout):
            page = unused[0] if unused else await self._context.new_page()
            if replacing:
                await replacing.close()
        return page

    async def close(self) -> None:
        if self._context:
            # An orderly close writes the profile's cookies to disk.
            with suppress(PlaywrightError):
                await self._context.close()
