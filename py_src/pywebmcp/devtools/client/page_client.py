"""An MCP client for a Playwright page. It follows the page from each document to the next."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.concurrency import Changes
from pywebmcp.devtools.client.document import Agent, Document
from pywebmcp.devtools.client.messages import Json, PageError, RequestFailed, RequestInterrupted, Timeout
from pywebmcp.devtools.client.navigation import READ_SCRIPT, Navigation, PageText, read_options
from pywebmcp.devtools.client.navigation_tracker import NavigationTracker, Position

# How long a page that has fired `beforeunload` has to send its request. A `mailto:` link sends none.
_DEPARTURE_SECONDS = 2


class PageClient(ABC):
    """What the bridge and the fixture share. They differ in when they connect, and in what they may read."""

    def __init__(self, agent: Agent, timeout: Timeout, channel: str | None) -> None:
        self.agent = agent
        self.timeout = timeout
        self.changes = Changes()
        """Notified when the tab navigates or is gone, and when its document or that one's tools change."""
        self.page: Page
        self.tracker: NavigationTracker
        self._channel = channel
        self._grace_deadline = 0.0
        """Until when `list_entries` waits for more registrations."""

    @abstractmethod
    async def _connect(self) -> Document:
        """The current document, after `Document.connect`. Raises `RequestInterrupted` if it goes first."""

    @abstractmethod
    def _tab_gone_error(self, cause: str) -> PageError:
        """The error for a request that a crash or the closing of the tab interrupts."""

    def is_allowed(self, url: str) -> bool:
        """Whether a page at this address may be read."""
        return True

    def shown_url(self, url: str) -> str:
        return url

    def shown_redirect_source(self) -> str | None:
        """The address from which the server redirected the tab to its document, if it did."""
        return self.tracker.redirected_from and self.shown_url(self.tracker.redirected_from)

    async def document(self) -> Document:
        """The current document, once it is ready for requests. Raises `PageError` if there is none."""
        for _ in range(client.MAX_REDIRECTS):
            with suppress(RequestInterrupted):
                document = await self._connect()
                document.check_connection(self.tracker.url)
                await document.sync_agent()
                return document
        raise client.too_many_redirects(self.tracker.url)

    async def list_entries(
        self, method: str, key: str, is_enough: Callable[[list[Json]], bool] = lambda _: True
    ) -> tuple[Document, list[Json]]:
        """A whole list, and the document that returned it. One that is not enough may be fetched again."""
        interruptions = 0
        while interruptions < client.MAX_REDIRECTS:
            document = await self.document()
            before, document.are_tools_outdated = self.tracker.position(), False
            try:
                entries = await document.list_all(method, key)
            except RequestInterrupted:
                interruptions += 1  # Listing has no side effects, so it is safe to retry.
                # Some runtimes fail their requests at `beforeunload`, before their document is gone.
                await self._wait_for_departure(document, before)
                continue
            if is_enough(entries) or not await document.tools_change(self._grace_deadline - time.monotonic()):
                return document, entries
        raise client.too_many_redirects(self.tracker.url)

    async def destination(self, document: Document, before: Position) -> Navigation | None:
        """The page that the tab has moved to since `before`, or None if it stays."""
        tracker = self.tracker
        await self._wait_for_departure(document, before)
        try:
            await self._wait_for_navigation()
        except PageError as error:
            return Navigation(self.shown_url(tracker.pending_url or tracker.url), problem=str(error))
        if tracker.gone_cause or document.failure or self.tracker is not tracker:
            return None
        if document.is_gone or tracker.commits > before.commits:
            return (await self.read())[0]
        if tracker.url == before.url:
            return None
        return replace((await self.read())[0], status=None, redirected_from=None)

    async def read(self, text_offset: int | None = None) -> tuple[Navigation, PageText]:
        """The tab's page, once it has loaded. One that cannot be read gives a `problem`, not an exception."""
        names: list[str] = []
        problem = None
        try:
            names = await self._tool_names()
        except PageError as error:
            problem = None if isinstance(error, client.NoApi) or self.tracker.network_error else str(error)
        except RequestFailed:
            problem = "It failed to list its tools."
        text = await self._read_text(text_offset)
        navigation = Navigation(
            url=self.shown_url(self.tracker.url),
            status=self.tracker.status,
            title=text.title,
            alerts=text.alerts,
            field_errors=text.field_errors,
            tools=names,
            network_error=self.tracker.network_error,
            problem=problem,
            redirected_from=self.shown_redirect_source(),
        )
        return navigation, text

    @abstractmethod
    async def _tool_names(self) -> list[str]:
        """The names of the tools of a page that may still be loading."""

    async def _read_text(self, text_offset: int | None) -> PageText:
        if self.is_allowed(self.page.url):
            with suppress(PlaywrightError, TimeoutError):
                async with asyncio.timeout(self.timeout.seconds):
                    text = PageText.parse(await self.page.evaluate(READ_SCRIPT, read_options(text_offset)))
                if self.is_allowed(self.page.url):  # The tab may have moved meanwhile.
                    return text
        return PageText()

    def _follow(self, page: Page) -> None:
        self.page, self.tracker = page, NavigationTracker(page, self.changes.notify)

    def _stalled_error(self) -> PageError | None:
        # The browser holds back our scripts while a navigation is pending.
        return self.timeout.navigation_error() if self.tracker.pending_url else self.timeout.frozen_error()

    async def _new_document(self) -> Document:
        """Puts the in-page client into the current document. Raises Playwright's error if that goes."""
        requests, error = client.RequestFactory(), self.timeout.load_error(self.page.url)
        try:
            async with asyncio.timeout(self.timeout.seconds + self.timeout.frozen_seconds):
                await self.page.wait_for_load_state("domcontentloaded", timeout=0)
                error = self.timeout.frozen_error()
                options = client.script_options(requests, self._channel)
                handle = await self.page.evaluate_handle(client.SCRIPT, options)
        except TimeoutError:
            raise error from None
        return Document(
            handle,
            requests,
            self.agent,
            self.timeout,
            self.changes,
            self._stalled_error,
            self._document_gone_error,
        )

    def _connection_error(self, last_error: Exception, since: Position) -> PageError:
        """Why every attempt to connect has failed. Playwright raises the same error for all causes."""
        if self.tracker.requests - since.requests > 1:
            return client.too_many_redirects(self.tracker.url)
        cause = str(last_error).partition("\n")[0].strip()
        return PageError(
            f"The tab cannot be used ({cause}). It may have crashed, or the page may block automation by "
            "replacing built-in functions such as eval."
        )

    def _document_gone_error(self) -> PageError:
        # Playwright emits `crash` or `close` before it fails the calls that were in progress.
        cause = self.tracker.gone_cause
        return self._tab_gone_error(cause) if cause else client.interrupted(client.NAVIGATED)

    async def _wait_for_departure(self, document: Document, before: Position) -> None:
        """If the page is about to navigate, as from a timer, waits until the browser reports the request."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_DEPARTURE_SECONDS):
                if await document.is_leaving():
                    await self.changes.wait_until(
                        lambda: self.tracker.requests > before.requests or document.is_gone
                    )

    async def _wait_for_navigation(self) -> None:
        """Waits until a navigation that has begun is over. Raises `PageError` if that takes too long."""
        if not await self.changes.wait_until(lambda: not self.tracker.pending_url, self.timeout.seconds):
            raise self.timeout.navigation_error()
