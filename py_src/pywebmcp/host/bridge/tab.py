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
    Response,
    async_playwright,
)
from playwright.async_api import TimeoutError as PlaywrightTimeout

from pywebmcp.host import client
from pywebmcp.host.bridge import addresses, chrome
from pywebmcp.host.bridge.browser import Browser
from pywebmcp.host.bridge.document import Agent, Document
from pywebmcp.host.bridge.page_diagnostics import forward_diagnostics
from pywebmcp.host.bridge.side_effects import SideEffects
from pywebmcp.host.client import Json, PageError, RequestFailed, RequestInterrupted
from pywebmcp.mcp.jsonrpc import METHOD_NOT_FOUND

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
        self.url = settings.url
        """The address that the tab shows."""
        self.status = 200
        """The HTTP status of that address."""
        self._settings = settings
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
        self._current: Document | PageError | None = None
        self._ready = asyncio.Event()
        """Set while `_current` describes what the tab shows."""
        self._grace_deadline = 0.0
        self._has_had_request = False
        self._follow_task = asyncio.create_task(self._follow_navigations())

    async def close(self) -> None:
        self._follow_task.cancel()
        await asyncio.wait([self._follow_task])
        await self.side_effects.finish_downloads(self._settings.timeout)
        await self._browser.close()

    async def document(self) -> Document:
        """The current document, once it is ready for requests. Raises `PageError` if there is none."""
        for _ in range(client.MAX_REDIRECTS):
            if self._follow_task.done():
                self._ready.clear()
                self._follow_task = asyncio.create_task(self._follow_navigations())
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
                entries = await _list_all_pages(document, method, key)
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
                error = await self._serve_document(page)
                # Playwright raises at each navigation. An error without one means that the page blocks us.
                failed_attempts = 0 if error is None or await self._has_navigated() else failed_attempts + 1
                if error and failed_attempts == _MAX_FAILED_ATTEMPTS:
                    raise PageError(f"{page.url} blocks the bridge: {chrome.reason(error)}.")
        except Exception as cause:
            failure = cause if isinstance(cause, PageError) else PageError(f"The browser failed: {cause}")
            # No change is announced: a client that then listed again would reopen a crashing page for ever.
            self._current = failure
            self._ready.set()
            log.error("%s", failure)

    async def _has_navigated(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._navigated.wait(), 1)
        return self._navigated.is_set()

    async def _open(self) -> Page:
        url, timeout = self._settings.url, self._settings.timeout
        page = await self._blank_page()
        try:
            await page.goto(url, wait_until="commit", timeout=timeout * 1000)
        except PlaywrightError as error:
            if self._gone_cause == _CRASHED:
                raise _tab_gone_error(_CRASHED) from None
            cause = chrome.reason(error).partition(" at ")[0]
            raise PageError(
                f"{url} cannot be reached ({cause}). {chrome.unreachable_advice(cause)}"
            ) from None
        return page

    async def _blank_page(self) -> Page:
        previous, self._page = self._page, None
        try:
            page = await self._browser.new_tab(replacing=previous)
        except TimeoutError:
            raise _tab_gone_error(f"The browser opened no tab in {self._settings.timeout:g} s") from None
        self._page, self._gone_cause = page, None
        self._watch(page)
        if self._settings.init_script:
            await page.add_init_script(self._settings.init_script)
        return page

    def _watch(self, page: Page) -> None:
        def on_gone(cause: str) -> None:
            if page is self._page:
                self._gone_cause = self._gone_cause or cause
                self._navigated.set()

        def on_response(response: Response) -> None:
            if response.request.is_navigation_request() and response.frame is page.main_frame:
                self.status = response.status

        page.on("crash", lambda _: on_gone(_CRASHED))
        page.on("close", lambda _: on_gone(_CLOSED))
        page.on("framenavigated", lambda _: self._navigated.set())
        page.on("response", on_response)
        self.side_effects.watch(page)
        forward_diagnostics(page, shows_output=self._settings.shows_output)

    async def _serve_document(self, page: Page) -> PlaywrightError | None:
        """Serves the current document until it unloads. Returns Playwright's error if the tab survives."""
        self._navigated.clear()
        self._raise_if_unusable(page)
        if addresses.origin_of(page.url) not in self._origins:
            await self._wait_on_disallowed_origin(page)
            return None
        document = None
        try:
            document = await self._attach(page)
            if document is None:
                return None
            await asyncio.gather(document.connect(), _wait_for_network_idle(page))
            self._grace_deadline = asyncio.get_running_loop().time() + GRACE_SECONDS
            await self._set_current(document, page)
            await document.listen()
        except PlaywrightError as error:
            # Playwright emits `crash` or `close` before it fails the calls that were in progress.
            return None if self._gone_cause else error
        finally:
            self._ready.clear()
            if document:
                failure = client.interrupted(self._gone_cause or client.NAVIGATED)
                document.end(PageError(f"{failure} {_WILL_REOPEN}") if self._gone_cause else failure)
        return None

    def _raise_if_unusable(self, page: Page) -> None:
        if self._gone_cause:
            raise _tab_gone_error(self._gone_cause)
        if page.url.startswith("chrome-error:"):
            raise PageError(f"The page went to an address that cannot be reached. {_WILL_REOPEN}")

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
        if addresses.origin_of(page.url) not in self._origins:
            return None
        return Document(handle, self._requests, self._agent, timeout)

    async def _wait_on_disallowed_origin(self, page: Page) -> None:
        origin = addresses.origin_of(page.url)
        error = NothingAvailable(
            f"The page moved to {origin}, so no tools are offered. If you trust that site, pass "
            f"--allow-origin {origin}. If it is a sign-in page, sign in with --headed and --profile."
        )
        log.error("%s", error)
        if not self._has_had_request:
            # A first visit may be redirected through a sign-in service, and some clients list only once.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wait_to_leave(origin, page), GRACE_SECONDS)
                return
        await self._set_current(error, page)
        await self._wait_to_leave(origin, page)
        self._ready.clear()

    async def _wait_to_leave(self, origin: str, page: Page) -> None:
        while not self._gone_cause and addresses.origin_of(page.url) == origin:
            self._navigated.clear()
            await self._navigated.wait()

    async def _set_current(self, current: Document | PageError, page: Page) -> None:
        self._current, self.url = current, page.url
        should_notify = self._has_had_request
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


async def _wait_for_network_idle(page: Page) -> None:
    """Waits for the fetches that often come before a page's registrations."""
    with suppress(PlaywrightTimeout):
        await page.wait_for_load_state("networkidle", timeout=GRACE_SECONDS * 1000)


async def _list_all_pages(document: Document, method: str, key: str) -> list[Json]:
    entries: list[Json] = []
    cursors: list[str] = []
    while True:
        try:
            result = await document.query(method, {"cursor": cursors[-1]} if cursors else None)
        except RequestFailed as error:
            if error.code == METHOD_NOT_FOUND:
                return entries
            raise
        entries += [entry for entry in result.get(key, []) if isinstance(entry, dict)]
        cursor = result.get("nextCursor")
        if cursor is None or cursor in cursors:
            return entries
        cursors.append(cursor)
