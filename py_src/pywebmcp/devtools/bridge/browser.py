"""The browser that the bridge drives, as a source of blank tabs."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress

from playwright.async_api import BrowserContext, Page, Playwright
from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.bridge import chrome
from pywebmcp.devtools.client.concurrency import BackgroundTasks

log = logging.getLogger("pywebmcp")

_ATTEMPTS = 3
_SECONDS_BETWEEN_ATTEMPTS = 2
_SECONDS_BEFORE_RESTART = 10
_CLOSE_TAB_SECONDS = 5


class Browser:
    def __init__(self, playwright: Playwright, launch: chrome.Launch, timeout: float) -> None:
        self._playwright = playwright
        self._launch = launch
        self._timeout = timeout
        self._context: BrowserContext | None = None
        self._attachment = AsyncExitStack()
        self._tab: Page | None = None
        self._tasks = BackgroundTasks(PlaywrightError)

    async def new_tab(self) -> Page:
        """Returns a blank tab, and closes the last one. Raises `TimeoutError` or `PageError`."""
        self._tab = await self._replace_tab()
        return self._tab

    async def _replace_tab(self) -> Page:
        if context := self._context:
            can_restart = not self._launch.attach
            try:
                limit = min(self._timeout, _SECONDS_BEFORE_RESTART) if can_restart else self._timeout
                page = await self._open_tab(context, limit)
            except (TimeoutError, PlaywrightError):
                if self._context and not can_restart:
                    raise
                await self._abandon()
            else:
                await self._close_replaced(page)
                return page
        context = await self._connect()
        return context.pages[0] if context.pages else await self._open_tab(context, self._timeout)

    async def close(self) -> None:
        await self._attachment.aclose()
        if self._context and not self._launch.attach:
            # An orderly close writes the profile's cookies to disk.
            with suppress(PlaywrightError):
                await self._context.close()
        self._tasks.cancel()

    async def _connect(self) -> BrowserContext:
        if self._launch.attach:
            from pywebmcp.devtools.bridge.attach import attached_context

            await self._attachment.aclose()
            context = await self._attachment.enter_async_context(
                attached_context(self._playwright, self._launch.attach, self._timeout)
            )
        else:
            context = await chrome.start(self._playwright, self._launch)

        def on_close(_: BrowserContext) -> None:
            if self._context is context:
                self._context = None

        context.on("close", on_close)
        self._context = context
        return context

    async def _abandon(self) -> None:
        """Closes a browser that opens no tabs. Playwright kills it if it has not gone after 30 s."""
        context, self._context = self._context, None
        if context and context.browser:
            log.warning("The browser opened no tab, so it is started again.")
            closing = self._tasks.start(context.browser.close())
            if self._launch.profile:
                await asyncio.wait([closing])  # It holds the profile's lock.

    async def _open_tab(self, context: BrowserContext, seconds: float) -> Page:
        """Returns the first tab that works.

        Chrome can give a tab a renderer that has died unnoticed. Playwright then waits for that tab for ever,
        which looks the same as a slow machine. So a further attempt starts while the earlier ones go on.
        """
        attempts: list[asyncio.Task[Page]] = []
        winner = None
        try:
            async with asyncio.timeout(seconds):
                while not winner:
                    if len(attempts) < _ATTEMPTS:
                        attempts.append(self._tasks.start(self._try_tab(context)))
                    pending = [each for each in attempts if not each.done()]
                    if not pending:
                        return attempts[-1].result()  # All have failed, so this raises.
                    await asyncio.wait(
                        pending, timeout=_SECONDS_BETWEEN_ATTEMPTS, return_when=asyncio.FIRST_COMPLETED
                    )
                    winner = next((each for each in attempts if each.done() and not each.exception()), None)
            return winner.result()
        finally:
            for attempt in attempts:
                if attempt is not winner:
                    self._tasks.start(_close_when_open(attempt))

    async def _try_tab(self, context: BrowserContext) -> Page:
        page = await context.new_page()
        try:
            await page.evaluate("0")
            if self._launch.attach:
                # These apply to this tab alone. Without focus, Chrome slows a background tab's timers.
                session = await context.new_cdp_session(page)
                await session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
                if self._launch.headed:
                    await page.bring_to_front()
                if self._launch.ignores_https_errors:
                    await session.send("Security.setIgnoreCertificateErrors", {"ignore": True})
        except PlaywrightError:
            self._tasks.start(page.close())
            raise
        return page

    async def _close_replaced(self, page: Page) -> None:
        # Popups can keep a frozen renderer alive. In a visible browser, they are the user's to close.
        others = [self._tab] if self._launch.headed else page.context.pages
        closing = [self._tasks.start(each.close()) for each in others if each and each is not page]
        if closing:
            await asyncio.wait(closing, timeout=_CLOSE_TAB_SECONDS)


async def _close_when_open(attempt: asyncio.Task[Page]) -> None:
    await (await attempt).close()
