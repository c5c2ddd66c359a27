"""One browser tab, followed from document to document, and opened again when it is lost."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from playwright.async_api import (
    BrowserContext,
    Page,
    Playwright,
    Response,
    async_playwright,
)
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import TimeoutError as PlaywrightTimeout

from pywebmcp.host import client
from pywebmcp.host.bridge import addresses, chrome
from pywebmcp.host.bridge.complaints import pass_on_complaints
from pywebmcp.host.bridge.document import Agent, Document
from pywebmcp.host.client import METHOD_NOT_FOUND, CutOff, Json, PageError, RequestFailed

log = logging.getLogger("pywebmcp")

# Seconds that a new document has to register tools late, after a fetch or a first render.
GRACE = 3
_CRASHED = "The tab crashed"
_REOPENS = "The bridge opens the page again at the next request."


@dataclass(frozen=True)
class Settings:
    url: str
    launch: chrome.Launch = field(default_factory=chrome.Launch)
    other_origins: frozenset[str] = frozenset()
    channel: str | None = None
    timeout: float = 30
    first_script: str | None = None
    """JavaScript that runs before each document's own."""


class NothingOffered(PageError):
    """The tab is well, but what it shows has nothing for an agent."""


class Tab:
    def __init__(self, playwright: Playwright, settings: Settings, agent: Agent) -> None:
        self.url = settings.url
        """The address that the tab shows."""
        self.status = 200
        """The HTTP status of that address."""
        self._playwright = playwright
        self._settings = settings
        self._agent = agent
        self._origins = addresses.own_origins(settings.url) | settings.other_origins
        self._requests = client.Requests()
        self._browser: BrowserContext | None = None
        self._page: Page | None = None
        self._loss: str | None = None
        self._moved = asyncio.Event()
        self._found: Document | PageError | None = None
        self._settled = asyncio.Event()
        self._grace_ends = 0.0
        self._was_asked = False
        self._follower = asyncio.create_task(self._follow())

    async def close(self) -> None:
        self._follower.cancel()
        await asyncio.wait([self._follower])
        if self._browser:
            # An orderly close writes the profile's cookies to disk.
            with suppress(PlaywrightError):
                await self._browser.close()

    async def document(self) -> Document:
        """The current document, once it is ready for requests. Raises `PageError` if there is none."""
        for _ in range(client.MAX_REDIRECTS):
            if self._follower.done():
                self._settled.clear()
                self._follower = asyncio.create_task(self._follow())
            while not self._settled.is_set():
                await self._settled.wait()
            found, self._was_asked = self._found, True
            if isinstance(found, PageError):
                raise found.with_traceback(None)
            assert found is not None
            try:
                found.check(self.url)
            except PageError as error:
                raise NothingOffered(str(error)) from None
            try:
                await found.update()
            except CutOff:
                await self._after_cut(found)
            else:
                return found
        raise client.restless(self.url)

    async def entries(
        self, method: str, key: str, is_enough: Callable[[list[Json]], bool] = lambda _: True
    ) -> tuple[Document, list[Json]]:
        """A whole list, and the document that gave it. A new document has `GRACE` to make it enough."""
        cuts = 0
        while cuts < client.MAX_REDIRECTS:
            document = await self.document()
            document.tools_changed.clear()
            try:
                entries = await _every_page(document, method, key)
            except CutOff:
                cuts += 1  # A list changes nothing, so the next document may be asked.
                await self._after_cut(document)
                continue
            if is_enough(entries):
                return document, entries
            try:
                async with asyncio.timeout_at(self._grace_ends):
                    await document.tools_changed.wait()
            except TimeoutError:
                return document, entries
        raise client.restless(self.url)

    async def _after_cut(self, document: Document) -> None:
        # Some runtimes give up on their requests at `beforeunload`, while their document still lives.
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                while not document.is_gone:
                    document.tools_changed.clear()
                    await document.tools_changed.wait()

    async def _follow(self) -> None:
        try:
            page = await self._open()
            strikes = 0
            while True:
                error = await self._visit(page)
                # Playwright raises when a document goes. If none follows, the page itself is in the way.
                strikes = 0 if error is None or await self._has_moved() else strikes + 1
                if error and strikes == 3:
                    raise PageError(f"{page.url} does not let the bridge in: {chrome.reason(error)}.")
        except Exception as cause:
            failure = cause if isinstance(cause, PageError) else PageError(f"The browser failed: {cause}")
            # No change is announced: a client that then listed again would reopen a crashing page for ever.
            self._found = failure
            self._settled.set()
            log.error("%s", failure)

    async def _has_moved(self) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._moved.wait(), 1)
        return self._moved.is_set()

    async def _open(self) -> Page:
        url, timeout = self._settings.url, self._settings.timeout
        page = await self._blank_page()
        try:
            await page.goto(url, wait_until="commit", timeout=timeout * 1000)
        except PlaywrightError as error:
            if client.is_crash(error.message):
                raise _lost(_CRASHED) from None
            cause = chrome.reason(error).partition(" at ")[0]
            raise PageError(
                f"{url} cannot be reached ({cause}). Check the address, and that its server is running."
            ) from None
        return page

    async def _blank_page(self) -> Page:
        unused: list[Page] = []
        if self._browser is None:
            self._browser = await chrome.start(self._playwright, self._settings.launch)
            self._browser.on("close", lambda _: setattr(self, "_browser", None))
            unused = self._browser.pages
        timeout = self._settings.timeout
        try:
            # Playwright waits for ever for a tab that crashes as it is made.
            async with asyncio.timeout(timeout):
                page = unused[0] if unused else await self._browser.new_page()
                previous, self._page, self._loss = self._page, page, None
                if previous:
                    await previous.close()
                self._watch(page)
                if self._settings.first_script:
                    await page.add_init_script(self._settings.first_script)
        except TimeoutError:
            raise _lost(f"The browser opened no tab in {timeout:g} s") from None
        return page

    def _watch(self, page: Page) -> None:
        def lose(cause: str) -> None:
            if page is self._page:
                self._loss = self._loss or cause
                self._moved.set()

        def on_response(response: Response) -> None:
            if response.request.is_navigation_request() and response.frame is page.main_frame:
                self.status = response.status

        page.on("crash", lambda _: lose(_CRASHED))
        page.on("close", lambda _: lose("The tab was closed"))
        page.on("framenavigated", lambda _: self._moved.set())
        page.on("response", on_response)
        pass_on_complaints(page, headed=self._settings.launch.headed)

    async def _visit(self, page: Page) -> PlaywrightError | None:
        """Serves the document that the tab shows until it goes, and gives the error that said so."""
        self._moved.clear()
        self._check(page)
        if addresses.origin_of(page.url) not in self._origins:
            await self._stay_away(page)
            return None
        document = None
        try:
            document = await self._enter(page)
            if document is None:
                return None
            await asyncio.gather(document.connect(), _quiet(page))
            self._grace_ends = asyncio.get_running_loop().time() + GRACE
            await self._settle(document, page)
            await document.listen()
        except PlaywrightError as error:
            if client.is_crash(error.message):
                self._loss = _CRASHED
            elif page.is_closed() or "has been closed" in error.message:
                self._loss = self._loss or "The tab was closed"
            return None if self._loss else error
        finally:
            self._settled.clear()
            if document:
                cut = client.cut_off(self._loss or client.NAVIGATED)
                document.end(PageError(f"{cut} {_REOPENS}") if self._loss else cut)
        return None

    def _check(self, page: Page) -> None:
        if self._loss:
            raise _lost(self._loss)
        if page.url.startswith("chrome-error:"):
            raise PageError(f"The page went to an address that cannot be reached. {_REOPENS}")

    async def _enter(self, page: Page) -> Document | None:
        timeout = self._settings.timeout
        try:
            async with asyncio.timeout(timeout):
                await page.wait_for_load_state("domcontentloaded", timeout=0)
                options = {"prefix": self._requests.prefix, "channel": self._settings.channel}
                handle = await page.evaluate_handle(client.SCRIPT, options)
        except TimeoutError:
            raise PageError(
                f"{page.url} did not load in {timeout:g} s. If it needs longer, raise --timeout."
            ) from None
        # The tab may have moved meanwhile. The address comes from the browser, as a page could lie.
        if addresses.origin_of(page.url) not in self._origins:
            return None
        return Document(handle, self._requests, self._agent, timeout)

    async def _stay_away(self, page: Page) -> None:
        origin = addresses.origin_of(page.url)
        refusal = NothingOffered(
            f"The page moved to {origin}, so no tools are offered. If you trust that site, pass "
            f"--allow-origin {origin}. If it is a sign-in page, sign in with --headed and --profile."
        )
        log.error("%s", refusal)
        if not self._was_asked:
            # A first visit may bounce through a sign-in service, and some clients list only once.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._moves_from(origin, page), GRACE)
                return
        await self._settle(refusal, page)
        await self._moves_from(origin, page)
        self._settled.clear()

    async def _moves_from(self, origin: str, page: Page) -> None:
        while not self._loss and addresses.origin_of(page.url) == origin:
            self._moved.clear()
            await self._moved.wait()

    async def _settle(self, found: Document | PageError, page: Page) -> None:
        self._found, self.url = found, page.url
        is_news = self._was_asked
        self._settled.set()
        if is_news:
            if isinstance(found, Document):
                found.update_soon()
            await self._agent.hear_that_all_changed()


@asynccontextmanager
async def open_tab(settings: Settings, agent: Agent) -> AsyncIterator[Tab]:
    """A tab that starts to open at once, and whose browser ends with the block."""
    async with async_playwright() as playwright:
        tab = Tab(playwright, settings, agent)
        try:
            yield tab
        finally:
            await tab.close()


def _lost(cause: str) -> PageError:
    return PageError(f"{cause}. {_REOPENS} If it happens again, watch it with --headed.")


async def _quiet(page: Page) -> None:
    """Waits for the fetches that often come before a page's registrations."""
    with suppress(PlaywrightTimeout):
        await page.wait_for_load_state("networkidle", timeout=GRACE * 1000)


async def _every_page(document: Document, method: str, key: str) -> list[Json]:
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
