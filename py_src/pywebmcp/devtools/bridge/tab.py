"""One browser tab as requests see it: its current document, across navigations, crashes and error pages."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Playwright, async_playwright

from pywebmcp.devtools.bridge.document import Agent, Document
from pywebmcp.devtools.bridge.follower import DocumentFollower, NothingAvailable
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import Json, PageError, RequestFailed, RequestInterrupted
from pywebmcp.devtools.client.navigation_tracker import NavigationTracker


class Tab:
    def __init__(self, playwright: Playwright, settings: Settings, agent: Agent) -> None:
        self.settings = settings
        self.notes: list[str] = []
        """What the bridge did to the tab unasked. The next result takes them."""
        self._follower = DocumentFollower(playwright, settings, agent, self._add_note)
        self._browser_page = self._follower.browser_page
        self._reports_in_progress = 0
        self.side_effects = self._browser_page.side_effects
        self.is_allowed = self._browser_page.is_allowed
        self.shown_url = self._browser_page.shown_url
        self.shown_redirect_source = self._browser_page.shown_redirect_source
        self.goto = self._browser_page.goto
        self.wait_until = self._browser_page.wait_until

    @property
    def page(self) -> Page:
        return self._browser_page.page

    @property
    def tracker(self) -> NavigationTracker:
        return self._browser_page.tracker

    @property
    def url(self) -> str:
        return self._browser_page.url

    @property
    def is_open(self) -> bool:
        return self._browser_page.is_open and self._follower.is_running

    @property
    def has_failed(self) -> bool:
        """Whether the browser or the page has failed, and no request has brought it back."""
        return not self._follower.is_running

    def nothing_available(self, reason: str) -> NothingAvailable:
        return NothingAvailable(f"{self._browser_page.redirect_note()} {reason}".lstrip())

    async def close(self) -> None:
        await self._follower.close()

    async def document(self) -> Document:
        """The current document, once it is ready for requests. Raises `PageError` if there is none."""
        for _ in range(client.MAX_REDIRECTS):
            self._follower.restart_if_failed()
            await self.wait_for_navigation()
            while not self._follower.ready.is_set():
                await self._follower.ready.wait()
            current, self._follower.has_had_request = self._follower.current, True
            if isinstance(current, PageError):
                raise current.with_traceback(None)
            assert current is not None
            try:
                current.check_connection(self.url)
            except PageError as error:
                raise self.nothing_available(str(error)) from None
            try:
                await current.sync_agent()
            except RequestInterrupted:
                await self._wait_for_unload(current)
            else:
                return current
        raise client.too_many_redirects(self.url)

    async def ensure_open(self) -> None:
        """Waits until there is a page, of whatever kind. Raises `PageError` if none can be opened."""
        if not (self.is_open and self._follower.has_had_request):
            try:
                await self.document()
            except PageError:
                if not self.is_open:
                    raise

    async def wait_for_navigation(self) -> None:
        """Waits until a navigation that has begun is over. Raises `PageError` if that takes too long."""
        try:
            async with asyncio.timeout(self.settings.timeout):
                await self.wait_until(
                    lambda: (
                        not self.is_open or self._follower.is_first_document or not self.tracker.pending_url
                    )
                )
        except TimeoutError:
            raise client.still_loading(self.settings.timeout, "--timeout") from None

    @asynccontextmanager
    async def reporting(self) -> AsyncIterator[None]:
        """Keeps the tab on an error page while a call reads it."""
        self._reports_in_progress += 1
        try:
            yield
        finally:
            self._reports_in_progress -= 1
            self._browser_page.changed.set()

    async def leave_error_page(self) -> None:
        """Opens `settings.url` again if the tab shows an error page that has no tools."""
        if not (self._follower.has_had_request and self.is_open and self.tracker.is_error_page):
            return
        position = self.tracker.position()
        with suppress(PageError, RequestFailed):
            if (await self.list_entries("tools/list", "tools", bool))[1]:
                return
        await self.wait_until(lambda: not self._reports_in_progress)
        if not self.is_open or self._follower.is_first_document or self.tracker.position() != position:
            return  # Another request has moved the tab.
        self._add_note(
            "The tab showed an error page with no tools, so the bridge opened the first page again."
        )
        self._follower.is_first_document = True
        self._follower.ready.clear()
        with suppress(PlaywrightError):
            # With a fragment, the browser would only scroll if the tab is at that address already.
            is_same_page = self.url.partition("#")[0] == self.settings.url.partition("#")[0]
            await self.goto(self.url.partition("#")[0] if is_same_page else self.settings.url)
        if self.tracker.commits == position.commits and not self.tracker.pending_url:
            self._follower.is_first_document = False
            self._follower.ready.set()

    async def list_entries(
        self, method: str, key: str, is_enough: Callable[[list[Json]], bool] = lambda _: True
    ) -> tuple[Document, list[Json]]:
        """A whole list, and the document that returned it.

        If the list is not enough, a new document has `GRACE_SECONDS` to register more.
        """
        interruptions = 0
        while interruptions < client.MAX_REDIRECTS:
            document = await self.document()
            document.tools_changed.clear()
            try:
                entries = await document.list_all(method, key)
            except RequestInterrupted:
                interruptions += 1  # Listing has no side effects, so it is safe to retry.
                await self._wait_for_unload(document)
                continue
            if is_enough(entries):
                return document, entries
            try:
                async with asyncio.timeout_at(self._follower.grace_deadline):
                    await document.tools_changed.wait()
            except TimeoutError:
                return document, entries
        raise client.too_many_redirects(self.url)

    async def _wait_for_unload(self, document: Document) -> None:
        # Some runtimes fail their requests at `beforeunload`, before their document is gone.
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                while not document.is_gone:
                    document.tools_changed.clear()
                    await document.tools_changed.wait()

    def _add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


@asynccontextmanager
async def open_tab(settings: Settings, agent: Agent) -> AsyncIterator[Tab]:
    """A tab that starts to open at once, and whose browser ends with the block."""
    async with async_playwright() as playwright:
        tab = Tab(playwright, settings, agent)
        try:
            yield tab
        finally:
            await tab.close()
