"""The browser's page behind a tab: opens it, and notices when it navigates, crashes or is closed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Playwright

from pywebmcp.devtools.bridge import addresses, chrome
from pywebmcp.devtools.bridge.browser import Browser
from pywebmcp.devtools.bridge.document import Agent
from pywebmcp.devtools.bridge.page_diagnostics import forward_diagnostics
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.bridge.side_effects import SideEffects
from pywebmcp.devtools.client.messages import PageError
from pywebmcp.devtools.client.navigation_tracker import NavigationTracker
from pywebmcp.devtools.client.redaction import redact_url

_CRASHED = "The tab crashed"
_CLOSED = "The tab was closed"
WILL_REOPEN = "The bridge opens the page again at the next request."


class BrowserPage:
    def __init__(
        self, playwright: Playwright, settings: Settings, agent: Agent, on_navigation: Callable[[], None]
    ) -> None:
        self.settings = settings
        self.tracker: NavigationTracker
        """Follows the current page. It exists once a page has been opened."""
        self._on_navigation = on_navigation
        self._origins = addresses.own_origins(settings.url) | settings.allowed_origins
        self._browser = Browser(playwright, settings.launch, settings.timeout)
        self.side_effects = SideEffects(agent, settings.launch, self._origins, settings.downloads)
        self._page: Page | None = None
        self.gone_cause: str | None = None
        """Why the page is gone: `_CRASHED` or `_CLOSED`."""
        self.navigated = asyncio.Event()
        """Set when a frame navigates, or the page is gone."""
        self.changed = asyncio.Event()
        """Set when something that `wait_until` may wait for has happened."""

    @property
    def page(self) -> Page:
        assert self._page is not None
        return self._page

    @property
    def is_open(self) -> bool:
        return self._page is not None and not self.gone_cause

    @property
    def url(self) -> str:
        """The address that the tab shows."""
        return self.tracker.url if self._page else self.settings.url

    def is_allowed(self, url: str) -> bool:
        return addresses.origin_of(url) in self._origins

    def shown_url(self, url: str) -> str:
        """What an agent may see of an address. At a sign-in service, even the path may hold a secret."""
        return redact_url(url) if self.is_allowed(url) else addresses.origin_of(url)

    def shown_redirect_source(self) -> str | None:
        """The address from which the server redirected the tab to its document, if it did."""
        return self.tracker.redirected_from and self.shown_url(self.tracker.redirected_from)

    def redirect_note(self) -> str:
        """A sentence on that redirect, or nothing."""
        source = self.shown_redirect_source()
        return f"The server redirected {source} to {self.shown_url(self.url)}." if source else ""

    async def close(self) -> None:
        await self.side_effects.finish_downloads(self.settings.timeout)
        await self._browser.close()

    async def goto(self, url: str) -> None:
        await self.page.goto(url, wait_until="commit", timeout=self.settings.timeout * 1000)

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        """Waits for a condition on the tab's navigations and documents."""
        while not condition():
            self.changed.clear()
            await self.changed.wait()

    def is_paused(self) -> bool:
        # The browser holds back our scripts while a navigation is pending.
        return self.side_effects.is_dialog_open or self.tracker.pending_url is not None

    async def has_navigated(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.navigated.wait(), 1)
        return self.navigated.is_set()

    async def open(self) -> Page:
        """Opens `settings.url` in a new page, which replaces the last one."""
        url = self.settings.url
        page = await self._blank_page()
        try:
            await self.goto(url)
        except PlaywrightError as error:
            if self.gone_cause == _CRASHED:
                raise tab_gone_error(_CRASHED) from None
            cause = chrome.reason(error).partition(" at ")[0]
            raise unreachable_error(url, cause) from None
        return page

    async def _blank_page(self) -> Page:
        previous, self._page = self._page, None
        try:
            page = await self._browser.new_tab(replacing=previous)
        except TimeoutError:
            raise tab_gone_error(f"The browser opened no tab in {self.settings.timeout:g} s") from None
        self._page, self.gone_cause = page, None
        self._watch(page)
        if self.settings.init_script:
            await page.add_init_script(self.settings.init_script)
        return page

    def _watch(self, page: Page) -> None:
        def on_gone(cause: str) -> None:
            if page is self._page:
                self.gone_cause = self.gone_cause or cause
                self.navigated.set()
                self.changed.set()

        def on_navigation() -> None:
            self._on_navigation()
            self.changed.set()

        self.tracker = NavigationTracker(page, on_navigation)
        page.on("crash", lambda _: on_gone(_CRASHED))
        page.on("close", lambda _: on_gone(_CLOSED))
        page.on("framenavigated", lambda _: self.navigated.set())
        self.side_effects.watch(page)
        forward_diagnostics(page, shows_output=self.settings.shows_output)


def tab_gone_error(cause: str) -> PageError:
    return PageError(f"{cause}. {WILL_REOPEN} If it happens again, watch it with --headed.")


def unreachable_error(url: str, cause: str) -> PageError:
    return PageError(f"{redact_url(url)} cannot be reached ({cause}). {chrome.unreachable_advice(cause)}")
