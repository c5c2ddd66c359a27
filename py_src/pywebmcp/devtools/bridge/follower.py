"""Connects to each document that a tab shows, and keeps the current one, or the reason why there is none."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Playwright
from playwright.async_api import TimeoutError as PlaywrightTimeout

from pywebmcp.devtools.bridge import addresses, chrome
from pywebmcp.devtools.bridge.browser_page import WILL_REOPEN, BrowserPage, tab_gone_error, unreachable_error
from pywebmcp.devtools.bridge.document import Agent, Document
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.bridge.watchdog import PageFrozen
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import PageError

log = logging.getLogger("pywebmcp")

# How long a new document has to register tools late, as after a fetch or a first render.
GRACE_SECONDS = 3
_MAX_FAILED_ATTEMPTS = 3


class NothingAvailable(PageError):
    """The tab works, but its document has no server, no tools, or an origin that is not allowed."""


class DocumentFollower:
    def __init__(
        self, playwright: Playwright, settings: Settings, agent: Agent, report: Callable[[str], None]
    ) -> None:
        """`report` takes a note on what was done to the tab unasked."""
        self.browser_page = BrowserPage(playwright, settings, agent, self._on_navigation)
        self._settings = settings
        self._agent = agent
        self._report = report
        self._requests = client.RequestFactory()
        self.is_first_document = True
        """Whether the tab has shown nothing since the bridge last opened `settings.url`."""
        self.current: Document | PageError | None = None
        self.ready = asyncio.Event()
        """Set while `current` describes what the tab shows."""
        self._commits_seen = 0
        """The tracker's count when `current` was set."""
        self.grace_deadline = 0.0
        self.has_had_request = False
        self._follow_task = asyncio.create_task(self._follow_navigations())

    @property
    def is_running(self) -> bool:
        return not self._follow_task.done()

    def restart_if_failed(self) -> None:
        if not self.is_running:
            self.ready.clear()
            self._follow_task = asyncio.create_task(self._follow_navigations())

    async def close(self) -> None:
        self._follow_task.cancel()
        await asyncio.wait([self._follow_task])
        await self.browser_page.close()

    async def _follow_navigations(self) -> None:
        try:
            page = await self._open()
            failed_attempts = 0
            while True:
                try:
                    error = await self._serve_document(page)
                except PageFrozen as frozen:
                    log.warning("%s", frozen)
                    self._report(f"{frozen} The bridge opened the first page again.")
                    page, error = await self._open(), None
                # Playwright raises at each navigation. An error without one means that the page blocks us.
                failed_attempts = (
                    0 if error is None or await self.browser_page.has_navigated() else failed_attempts + 1
                )
                if error and failed_attempts == _MAX_FAILED_ATTEMPTS:
                    raise PageError(f"{page.url} blocks the bridge: {chrome.reason(error)}.")
        except Exception as cause:
            failure = cause if isinstance(cause, PageError) else PageError(f"The browser failed: {cause}")
            # No change is announced: a client that then listed again would reopen a crashing page for ever.
            self.current = failure
            self.ready.set()
            self.browser_page.changed.set()
            log.error("%s", failure)

    async def _open(self) -> Page:
        self.is_first_document = True
        return await self.browser_page.open()

    def _on_navigation(self) -> None:
        # The follower has yet to notice, and until then requests must not get the last page's state.
        if isinstance(self.current, PageError) and self.browser_page.tracker.commits != self._commits_seen:
            self.ready.clear()

    async def _serve_document(self, page: Page) -> PlaywrightError | None:
        """Serves the current document until it unloads. Returns Playwright's error if the tab survives."""
        self.browser_page.navigated.clear()
        if self.browser_page.gone_cause:
            raise tab_gone_error(self.browser_page.gone_cause)
        if page.url.startswith("chrome-error:") or not self.browser_page.is_allowed(page.url):
            await self._serve_nothing(page)
            return None
        document, failure = None, None
        try:
            document = await self._attach(page)
            if document is None:
                return None
            # A page with no API may still load one, and its tools are announced if it does.
            is_entry = self.is_first_document and not self.browser_page.tracker.is_error_page
            patience = self._settings.timeout if is_entry else min(self._settings.timeout, GRACE_SECONDS)
            await asyncio.gather(document.connect(patience), _wait_for_network_idle(page))
            self.grace_deadline = asyncio.get_running_loop().time() + GRACE_SECONDS
            await self._set_current(document)
            await document.listen()
        except PlaywrightError as error:
            # Playwright emits `crash` or `close` before it fails the calls that were in progress.
            return None if self.browser_page.gone_cause else error
        except PageError as error:
            failure = error
            raise
        finally:
            self.ready.clear()
            self.browser_page.changed.set()
            if document:
                interrupted = client.interrupted(self.browser_page.gone_cause or client.NAVIGATED)
                gone = PageError(f"{interrupted} {WILL_REOPEN}") if self.browser_page.gone_cause else None
                document.end(gone or failure or interrupted)
        return None

    async def _attach(self, page: Page) -> Document | None:
        timeout = self._settings.timeout
        try:
            async with asyncio.timeout(timeout):
                await page.wait_for_load_state("domcontentloaded", timeout=0)
                options = client.script_options(self._requests, self._settings.channel)
                handle = await page.evaluate_handle(client.SCRIPT, options)
        except TimeoutError:
            raise PageError(
                f"{page.url} did not load in {timeout:g} s. If it needs longer, raise --timeout."
            ) from None
        # The tab may have navigated meanwhile. Use the browser's URL, which a page cannot forge.
        if not self.browser_page.is_allowed(page.url):
            return None
        return Document(handle, self._requests, self._agent, timeout, self.browser_page.is_paused)

    async def _serve_nothing(self, page: Page) -> None:
        """Fails requests while the tab shows the browser's error page, or an origin that is not allowed."""
        origin, commits = addresses.origin_of(page.url), self.browser_page.tracker.commits

        def has_left() -> bool:
            is_elsewhere = addresses.origin_of(page.url) != origin
            return (
                bool(self.browser_page.gone_cause)
                or is_elsewhere
                or self.browser_page.tracker.commits != commits
            )

        if origin == "chrome-error:":
            error = unreachable_error(
                self.browser_page.shown_url(self.browser_page.url),
                self.browser_page.tracker.network_error or "unknown error",
            )
        else:
            error = NothingAvailable(
                f"The page moved to {origin}, so no tools are offered. If you trust that site, pass "
                f"--allow-origin {origin}. If it is a sign-in page, sign in with --headed and --profile."
            )
        log.error("%s", error)
        if not self.has_had_request:
            # A first visit may be redirected through a sign-in service, and some clients list only once.
            with suppress(TimeoutError):
                await asyncio.wait_for(self.browser_page.wait_until(has_left), GRACE_SECONDS)
                return
        await self._set_current(error)
        await self.browser_page.wait_until(has_left)
        self.ready.clear()

    async def _set_current(self, current: Document | PageError) -> None:
        self.current, self._commits_seen = current, self.browser_page.tracker.commits
        # A client that listed again after each such announcement would reopen a broken page for ever.
        is_still_broken = self.is_first_document and self.browser_page.tracker.is_error_page
        should_notify = self.has_had_request and not is_still_broken
        if self.is_first_document and (note := self.browser_page.redirect_note()):
            self._report(note)
        self.is_first_document = False
        self.ready.set()
        if should_notify:
            if isinstance(current, Document):
                current.sync_agent_soon()
            await self._agent.notify_all_lists_changed()


async def _wait_for_network_idle(page: Page) -> None:
    """Waits for the fetches that often come before a page's registrations."""
    with suppress(PlaywrightTimeout):
        await page.wait_for_load_state("networkidle", timeout=GRACE_SECONDS * 1000)
