"""One browser tab, followed across navigations, and reopened after it crashes or is closed."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import (
    Page,
    Playwright,
    async_playwright,
)
from playwright.async_api import TimeoutError as PlaywrightTimeout

from pywebmcp.host import client
from pywebmcp.host.bridge import addresses, chrome
from pywebmcp.host.bridge.browser import Browser
from pywebmcp.host.bridge.document import Agent, Document
from pywebmcp.host.bridge.page_diagnostics import forward_diagnostics
from pywebmcp.host.bridge.side_effects import SideEffects
from pywebmcp.host.bridge.watchdog import PageFrozen
from pywebmcp.host.client import Json, PageError, RequestFailed, RequestInterrupted
from pywebmcp.host.navigation_tracker import NavigationTracker

log = logging.getLogger("pywebmcp")

# How long a new document has to register tools late, as after a fetch or a first render.
GRACE_SECONDS = 3
_MAX_FAILED_ATTEMPTS = 3
_CRASHED = "The tab crashed"
_CLOSED = "The tab was closed"
_WILL_REOPEN = "The bridge opens the page again at the next request."


@dataclass(frozen=True)
class Settings:
    url: str
    launch: chrome.Launch = field(default_factory=chrome.Launch)
    allowed_origins: frozenset[str] = frozenset()
    channel: str | None = None
    timeout: float = 30
    init_script: str | None = None
    """JavaScript that runs before each document's own scripts."""
    downloads: Path | None = None
    """The folder that keeps the page's downloads."""
    shows_output: bool = False
    """Whether what the page prints and logs goes to stderr."""


class NothingAvailable(PageError):
    """The tab works, but its document has no server, no tools, or an origin that is not allowed."""


class Tab:
    def __init__(self, playwright: Playwright, settings: Settings, agent: Agent) -> None:
        self.settings = settings
        self.notes: list[str] = []
        """What the bridge did to the tab unasked. The next result takes them."""
        self.tracker: NavigationTracker
        """Follows the current page. It exists once a page has been opened."""
        self._agent = agent
        self._origins = addresses.own_origins(settings.url) | settings.allowed_origins
        self._requests = client.RequestFactory()
        self._browser = Browser(playwright, settings.launch, settings.timeout)
        self.side_effects = SideEffects(agent, settings.launch, self._origins, settings.downloads)
        self._page: Page | None = None
        self._gone_cause: str | None = None
        """Why the page is gone: `_CRASHED` or `_CLOSED`."""
        self._navigated = asyncio.Event()
        """Set when a frame navigates, or the page is gone."""
        self._changed = asyncio.Event()
        """Set when something that `wait_until` may wait for has happened."""
        self._reports_in_progress = 0
        self._is_first_document = True
        """Whether the tab has shown nothing since the bridge last opened `settings.url`."""
        self._current: Document | PageError | None = None
        self._ready = asyncio.Event()
        """Set while `_current` describes what the tab shows."""
        self._commits_seen = 0
        """The tracker's count when `_current` was set."""
        self._grace_deadline = 0.0
        self._has_had_request = False
        self._follow_task = asyncio.create_task(self._follow_navigations())

    @property
    def page(self) -> Page:
        assert self._page is not None
        return self._page

    @property
    def is_open(self) -> bool:
        return self._page is not None and not self._gone_cause and not self._follow_task.done()

    @property
    def url(self) -> str:
        """The address that the tab shows."""
        return self.tracker.url if self._page else self.settings.url

    def is_allowed(self, url: str) -> bool:
        return addresses.origin_of(url) in self._origins

    def shown_url(self, url: str) -> str:
        """What an agent may see of an address. That of a sign-in service, for one, may hold a secret."""
        return url if self.is_allowed(url) else addresses.origin_of(url)

    async def close(self) -> None:
        self._follow_task.cancel()
        await asyncio.wait([self._follow_task])
        await self.side_effects.finish_downloads(self.settings.timeout)
        await self._browser.close()

    async def document(self) -> Document:
        """The current document, once it is ready for requests. Raises `PageError` if there is none."""
        for _ in range(client.MAX_REDIRECTS):
            if self._follow_task.done():
                self._ready.clear()
                self._follow_task = asyncio.create_task(self._follow_navigations())
            await self.wait_for_navigation()
            while not self._ready.is_set():
                await self._ready.wait()
            current, self._has_had_request = self._current, True
            if isinstance(current, PageError):
                raise current.with_traceback(None)
            assert current is not None
            try:
                current.check_connection(self.url)
            except PageError as error:
                raise NothingAvailable(str(error)) from None
            try:
                await current.sync_agent()
            except RequestInterrupted:
                await self._wait_for_unload(current)
            else:
                return current
        raise client.too_many_redirects(self.url)

    async def ensure_open(self) -> None:
        """Waits until there is a page, of whatever kind. Raises `PageError` if none can be opened."""
        if not (self.is_open and self._has_had_request):
            try:
                await self.document()
            except PageError:
                if not self.is_open:
                    raise

    async def goto(self, url: str) -> None:
        await self.page.goto(url, wait_until="commit", timeout=self.settings.timeout * 1000)

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        """Waits for a condition on the tab's navigations and documents."""
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def wait_for_navigation(self) -> None:
        """Waits until a navigation that has begun is over. Raises `PageError` if that takes too long."""
        try:
            async with asyncio.timeout(self.settings.timeout):
                await self.wait_until(
                    lambda: not self.is_open or self._is_first_document or not self.tracker.pending_url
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
            self._changed.set()

    async def leave_error_page(self) -> None:
        """Opens `settings.url` again if the tab shows an error page that has no tools."""
        if not (self._has_had_request and self.is_open and self.tracker.is_error_page):
            return
        position = self.tracker.position()
        with suppress(PageError, RequestFailed):
            if (await self.list_entries("tools/list", "tools", bool))[1]:
                return
        await self.wait_until(lambda: not self._reports_in_progress)
        if not self.is_open or self._is_first_document or self.tracker.position() != position:
            return  # Another request has moved the tab.
        self.notes = [
            "The tab showed an error page with no tools, so the bridge opened the first page again."
        ]
        self._is_first_document = True
        self._ready.clear()
        with suppress(PlaywrightError):
            # With a fragment, the browser would only scroll if the tab is at that address already.
            is_same_page = self.url.partition("#")[0] == self.settings.url.partition("#")[0]
            await self.goto(self.url.partition("#")[0] if is_same_page else self.settings.url)
        if self.tracker.commits == position.commits and not self.tracker.pending_url:
            self._is_first_document = False
            self._ready.set()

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
                async with asyncio.timeout_at(self._grace_deadline):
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

    async def _follow_navigations(self) -> None:
        try:
            page = await self._open()
            failed_attempts = 0
            while True:
                try:
                    error = await self._serve_document(page)
                except PageFrozen as frozen:
                    log.warning("%s", frozen)
                    self.notes = [f"{frozen} The bridge opened the first page again."]
                    page, error = await self._open(), None
                # Playwright raises at each navigation. An error without one means that the page blocks us.
                failed_attempts = 0 if error is None or await self._has_navigated() else failed_attempts + 1
                if error and failed_attempts == _MAX_FAILED_ATTEMPTS:
                    raise PageError(f"{page.url} blocks the bridge: {chrome.reason(error)}.")
        except Exception as cause:
            failure = cause if isinstance(cause, PageError) else PageError(f"The browser failed: {cause}")
            # No change is announced: a client that then listed again would reopen a crashing page for ever.
            self._current = failure
            self._ready.set()
            self._changed.set()
            log.error("%s", failure)

    async def _has_navigated(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._navigated.wait(), 1)
        return self._navigated.is_set()

    async def _open(self) -> Page:
        url, self._is_first_document = self.settings.url, True
        page = await self._blank_page()
        try:
            await self.goto(url)
        except PlaywrightError as error:
            if self._gone_cause == _CRASHED:
                raise _tab_gone_error(_CRASHED) from None
            cause = chrome.reason(error).partition(" at ")[0]
            raise _unreachable_error(url, cause) from None
        return page

    async def _blank_page(self) -> Page:
        previous, self._page = self._page, None
        try:
            page = await self._browser.new_tab(replacing=previous)
        except TimeoutError:
            raise _tab_gone_error(f"The browser opened no tab in {self.settings.timeout:g} s") from None
        self._page, self._gone_cause = page, None
        self._watch(page)
        if self.settings.init_script:
            await page.add_init_script(self.settings.init_script)
        return page

    def _watch(self, page: Page) -> None:
        def on_gone(cause: str) -> None:
            if page is self._page:
                self._gone_cause = self._gone_cause or cause
                self._navigated.set()
                self._changed.set()

        def on_navigation() -> None:
            # The follower has yet to notice, and until then requests must not get the last page's state.
            if isinstance(self._current, PageError) and self.tracker.commits != self._commits_seen:
                self._ready.clear()
            self._changed.set()

        self.tracker = NavigationTracker(page, on_navigation)
        page.on("crash", lambda _: on_gone(_CRASHED))
        page.on("close", lambda _: on_gone(_CLOSED))
        page.on("framenavigated", lambda _: self._navigated.set())
        self.side_effects.watch(page)
        forward_diagnostics(page, shows_output=self.settings.shows_output)

    async def _serve_document(self, page: Page) -> PlaywrightError | None:
        """Serves the current document until it unloads. Returns Playwright's error if the tab survives."""
        self._navigated.clear()
        if self._gone_cause:
            raise _tab_gone_error(self._gone_cause)
        if page.url.startswith("chrome-error:") or not self.is_allowed(page.url):
            await self._serve_nothing(page)
            return None
        document, failure = None, None
        try:
            document = await self._attach(page)
            if document is None:
                return None
            # A page with no API may still load one, and its tools are announced if it does.
            is_entry = self._is_first_document and not self.tracker.is_error_page
            patience = self.settings.timeout if is_entry else min(self.settings.timeout, GRACE_SECONDS)
            await asyncio.gather(document.connect(patience), _wait_for_network_idle(page))
            self._grace_deadline = asyncio.get_running_loop().time() + GRACE_SECONDS
            await self._set_current(document)
            await document.listen()
        except PlaywrightError as error:
            # Playwright emits `crash` or `close` before it fails the calls that were in progress.
            return None if self._gone_cause else error
        except PageError as error:
            failure = error
            raise
        finally:
            self._ready.clear()
            self._changed.set()
            if document:
                interrupted = client.interrupted(self._gone_cause or client.NAVIGATED)
                gone = PageError(f"{interrupted} {_WILL_REOPEN}") if self._gone_cause else None
                document.end(gone or failure or interrupted)
        return None

    async def _attach(self, page: Page) -> Document | None:
        timeout = self.settings.timeout
        try:
            async with asyncio.timeout(timeout):
                await page.wait_for_load_state("domcontentloaded", timeout=0)
                options = client.script_options(self._requests, self.settings.channel)
                handle = await page.evaluate_handle(client.SCRIPT, options)
        except TimeoutError:
            raise PageError(
                f"{page.url} did not load in {timeout:g} s. If it needs longer, raise --timeout."
            ) from None
        # The tab may have navigated meanwhile. Use the browser's URL, which a page cannot forge.
        if not self.is_allowed(page.url):
            return None
        return Document(handle, self._requests, self._agent, timeout, self._is_paused)

    def _is_paused(self) -> bool:
        # The browser holds back our scripts while a navigation is pending.
        return self.side_effects.is_dialog_open or self.tracker.pending_url is not None

    async def _serve_nothing(self, page: Page) -> None:
        """Fails requests while the tab shows the browser's error page, or an origin that is not allowed."""
        origin, commits = addresses.origin_of(page.url), self.tracker.commits

        def has_left() -> bool:
            is_elsewhere = addresses.origin_of(page.url) != origin
            return bool(self._gone_cause) or is_elsewhere or self.tracker.commits != commits

        if origin == "chrome-error:":
            error = _unreachable_error(
                self.shown_url(self.url), self.tracker.network_error or "unknown error"
            )
        else:
            error = NothingAvailable(
                f"The page moved to {origin}, so no tools are offered. If you trust that site, pass "
                f"--allow-origin {origin}. If it is a sign-in page, sign in with --headed and --profile."
            )
        log.error("%s", error)
        if not self._has_had_request:
            # A first visit may be redirected through a sign-in service, and some clients list only once.
            with suppress(TimeoutError):
                await asyncio.wait_for(self.wait_until(has_left), GRACE_SECONDS)
                return
        await self._set_current(error)
        await self.wait_until(has_left)
        self._ready.clear()

    async def _set_current(self, current: Document | PageError) -> None:
        self._current, self._commits_seen = current, self.tracker.commits
        # A client that listed again after each such announcement would reopen a broken page for ever.
        is_still_broken = self._is_first_document and self.tracker.is_error_page
        should_notify = self._has_had_request and not is_still_broken
        self._is_first_document = False
        self._ready.set()
        if should_notify:
            if isinstance(current, Document):
                current.sync_agent_soon()
            await self._agent.notify_all_lists_changed()


@asynccontextmanager
async def open_tab(settings: Settings, agent: Agent) -> AsyncIterator[Tab]:
    """A tab that starts to open at once, and whose browser ends with the block."""
    async with async_playwright() as playwright:
        tab = Tab(playwright, settings, agent)
        try:
            yield tab
        finally:
            await tab.close()


def _tab_gone_error(cause: str) -> PageError:
    return PageError(f"{cause}. {_WILL_REOPEN} If it happens again, watch it with --headed.")


def _unreachable_error(url: str, cause: str) -> PageError:
    return PageError(f"{url} cannot be reached ({cause}). {chrome.unreachable_advice(cause)}")


async def _wait_for_network_idle(page: Page) -> None:
    """Waits for the fetches that often come before a page's registrations."""
    with suppress(PlaywrightTimeout):
        await page.wait_for_load_state("networkidle", timeout=GRACE_SECONDS * 1000)
