"""The bridge's tab. It connects to each document at once, and opens the first page again after a failure."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Playwright, async_playwright

from pywebmcp.devtools.bridge import addresses, chrome, client_compat
from pywebmcp.devtools.bridge.browser import Browser
from pywebmcp.devtools.bridge.page_diagnostics import forward_diagnostics
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.bridge.side_effects import SideEffects
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.document import Agent, Document
from pywebmcp.devtools.client.messages import NothingAvailable, PageError, PageFrozen, RequestFailed
from pywebmcp.devtools.client.page_client import PageClient
from pywebmcp.devtools.client.redaction import redact_url

log = logging.getLogger("pywebmcp")

# How long a new document has to register tools late, as after a fetch or a first render.
_GRACE_SECONDS = 3
_MAX_FROZEN_SECONDS = 5
_WILL_REOPEN = "The bridge opens the page again at the next request."


class Tab(PageClient):
    def __init__(self, playwright: Playwright, settings: Settings, agent: Agent) -> None:
        frozen_seconds = min(settings.timeout / 2, _MAX_FROZEN_SECONDS)
        super().__init__(
            agent, client.Timeout(settings.timeout, "--timeout", frozen_seconds), settings.channel
        )
        self.settings = settings
        self.notes: list[str] = []
        """What the bridge did to the tab unasked. The next result takes them."""
        self._origins = addresses.own_origins(settings.url) | settings.allowed_origins
        self.side_effects = SideEffects(agent, settings.launch, self._origins, settings.downloads)
        self._browser = Browser(playwright, settings.launch, settings.timeout)
        self._current: Document | PageError
        """The tab's document, or the reason why there is none."""
        self._is_outdated: Callable[[], bool] = lambda: True
        """Whether the tab has moved on from `_current`."""
        self._is_opening = True
        self._is_first_document = True
        """Whether the tab has shown nothing since the bridge last opened `settings.url`."""
        self._has_had_request = False
        self._reports_in_progress = 0
        self._task = asyncio.create_task(self._run())

    @property
    def has_failed(self) -> bool:
        """Whether the browser or the page has failed, and no request has brought it back."""
        return self._task.done()

    def is_allowed(self, url: str) -> bool:
        return addresses.origin_of(url) in self._origins

    def shown_url(self, url: str) -> str:
        """What an agent may see of an address. At a sign-in service, even the path may hold a secret."""
        return redact_url(url) if self.is_allowed(url) else addresses.origin_of(url)

    def with_redirect_note(self, text: str = "") -> str:
        """The text, after a sentence on the redirect that led to the document, if there was one."""
        source, url = self.shown_redirect_source(), self.shown_url(self.tracker.url)
        return f"The server redirected {source} to {url}. {text}".rstrip() if source else text

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        await self.side_effects.finish_downloads(self.settings.timeout)
        await self._browser.close()

    async def goto(self, url: str) -> None:
        await self.page.goto(url, wait_until="commit", timeout=self.settings.timeout * 1000)

    async def ensure_open(self) -> None:
        """Waits until there is a page, of whatever kind. Raises `PageError` if none can be opened."""
        if self.has_failed or self._is_opening or not self._has_had_request:
            try:
                await self._connect()
            except PageError:
                if self.has_failed:
                    raise

    @asynccontextmanager
    async def reporting(self) -> AsyncIterator[None]:
        """Keeps the tab on an error page while a call reads it."""
        self._reports_in_progress += 1
        try:
            yield
        finally:
            self._reports_in_progress -= 1
            self.changes.notify()

    async def leave_error_page(self) -> None:
        """Opens `settings.url` again if the tab shows an error page that has no tools."""
        if self.has_failed or self._is_opening or not (self._has_had_request and self.tracker.is_error_page):
            return
        position = self.tracker.position()
        with suppress(PageError, RequestFailed):
            if (await self.list_entries("tools/list", "tools", bool))[1]:
                return
        await self.changes.wait_until(lambda: not self._reports_in_progress)
        if self.has_failed or self._is_opening or self.tracker.position() != position:
            return  # Another request has moved the tab.
        self._add_note(
            "The tab showed an error page with no tools, so the bridge opened the first page again."
        )
        self._is_opening = self._is_first_document = True
        try:
            with suppress(PlaywrightError):
                # With a fragment, the browser would only scroll if the tab is at that address already.
                first_page = self.settings.url.partition("#")[0]
                await self.goto(
                    first_page if position.url.partition("#")[0] == first_page else self.settings.url
                )
        finally:
            self._is_opening = False
            self.changes.notify()

    async def _connect(self) -> Document:
        if self.has_failed:
            self._is_opening = True
            self._task = asyncio.create_task(self._run())
        await self.changes.wait_until(lambda: not self._is_opening)
        if not self.has_failed:
            await self._wait_for_navigation()
        await self.changes.wait_until(lambda: not (self._is_opening or self._is_outdated()))
        self._has_had_request = True
        if isinstance(self._current, PageError):
            raise self._current.with_traceback(None)
        try:
            self._current.check_connection(self.tracker.url)
        except NothingAvailable as error:
            raise type(error)(self.with_redirect_note(str(error))) from None
        return self._current

    async def _tool_names(self) -> list[str]:
        _, tools = await self.list_entries(
            "tools/list", "tools", lambda tools: bool(tools) or self.tracker.is_error_page
        )
        return list(client_compat.offer(tools).real_names)

    def _tab_gone_error(self, cause: str) -> PageError:
        return PageError(f"{client.interrupted(cause)} {_WILL_REOPEN}")

    def _stalled_error(self) -> PageError | None:
        # Giving up on the document would replace the tab, so a dialog or a slow next page is waited for.
        return (
            None if self.side_effects.is_dialog_open or self.tracker.pending_url else super()._stalled_error()
        )

    async def _run(self) -> None:
        """Serves one document after another, until the browser or the page fails."""
        try:
            await self._open()
            failed_attempts, before = 0, self.tracker.position()
            while not self.tracker.gone_cause:
                try:
                    await (
                        self._serve_document() if self.is_allowed(self.page.url) else self._serve_nothing()
                    )
                    failed_attempts, before = 0, self.tracker.position()
                except PageFrozen as frozen:
                    log.warning("%s", frozen)
                    self._add_note(f"{frozen} The bridge opened the first page again.")
                    await self._open()
                except (PlaywrightError, client.RequestInterrupted) as error:
                    failed_attempts += 1  # As a rule, the document went before the bridge had connected.
                    if failed_attempts == client.MAX_REDIRECTS:
                        raise self._connection_error(error, since=before) from None
            raise _reopening_error(self.tracker.gone_cause)
        except Exception as cause:
            # No change is announced: a client that then listed again would reopen a crashing page for ever.
            self._current = (
                cause if isinstance(cause, PageError) else PageError(f"The browser failed: {cause}")
            )
            self._is_opening, self._is_outdated = False, lambda: False
            self.changes.notify()
            log.error("%s", self._current)

    async def _open(self) -> None:
        """Opens `settings.url` in a new page, which replaces the last one."""
        self._is_opening = self._is_first_document = True
        self._is_outdated = lambda: True
        try:
            self._follow(await self._browser.new_tab())
        except TimeoutError:
            raise _reopening_error(f"The browser opened no tab in {self.settings.timeout:g} s") from None
        self.side_effects.watch(self.page)
        forward_diagnostics(self.page, shows_output=self.settings.shows_output)
        if self.settings.init_script:
            await self.page.add_init_script(self.settings.init_script)
        try:
            await self.goto(self.settings.url)
        except PlaywrightError as error:
            if self.tracker.gone_cause:
                raise _reopening_error(self.tracker.gone_cause) from None
            raise _unreachable_error(self.settings.url, chrome.reason(error).partition(" at ")[0]) from None
        self._is_opening = False
        self.changes.notify()

    async def _serve_document(self) -> None:
        document = await self._new_document()
        # The tab may have navigated meanwhile. Use the browser's URL, which a page cannot forge.
        if not self.is_allowed(self.page.url):
            return
        # A page with no API may still load one, and its tools are announced if it does.
        is_entry = self._is_first_document and not self.tracker.is_error_page
        seconds_if_absent = self.settings.timeout if is_entry else min(self.settings.timeout, _GRACE_SECONDS)
        await asyncio.gather(document.connect(seconds_if_absent), self._wait_for_network_idle())
        self._grace_deadline = time.monotonic() + _GRACE_SECONDS
        document.forwards_notifications = True
        if not document.is_gone:
            await self._serve(document, lambda: document.is_gone)
        if document.failure:
            raise document.failure

    async def _serve_nothing(self) -> None:
        """Fails requests while the tab shows the browser's error page, or an origin that is not allowed."""
        tracker = self.tracker
        origin, commits = addresses.origin_of(self.page.url), tracker.commits

        def has_left() -> bool:
            is_elsewhere = addresses.origin_of(self.page.url) != origin
            return bool(tracker.gone_cause) or is_elsewhere or tracker.commits != commits

        if origin == "chrome-error:":
            error = _unreachable_error(self.shown_url(tracker.url), tracker.network_error or "unknown error")
        else:
            error = NothingAvailable(
                f"The page moved to {origin}, so no tools are offered. If you trust that site, pass "
                f"--allow-origin {origin}. If it is a sign-in page, sign in with --headed and --profile."
            )
        log.error("%s", error)
        # A first visit may be redirected through a sign-in service, and some clients list only once.
        if self._has_had_request or not await self.changes.wait_until(has_left, _GRACE_SECONDS):
            await self._serve(error, has_left)

    async def _serve(self, current: Document | PageError, is_outdated: Callable[[], bool]) -> None:
        """Gives `current` to requests until it is outdated."""
        self._current, self._is_outdated = current, is_outdated
        # A client that listed again after each such announcement would reopen a broken page for ever.
        is_still_broken = self._is_first_document and self.tracker.is_error_page
        if self._is_first_document and (note := self.with_redirect_note()):
            self._add_note(note)
        self._is_first_document = False
        self.changes.notify()
        if self._has_had_request and not is_still_broken:
            if isinstance(current, Document):
                current.sync_agent_soon()
            await self.agent.notify_all_lists_changed()
        await self.changes.wait_until(is_outdated)
        self._is_outdated = lambda: True

    async def _wait_for_network_idle(self) -> None:
        """Waits for the fetches that often come before a page's registrations."""
        with suppress(PlaywrightError):
            await self.page.wait_for_load_state("networkidle", timeout=_GRACE_SECONDS * 1000)

    def _add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _reopening_error(cause: str) -> PageError:
    return PageError(f"{cause}. {_WILL_REOPEN} If it happens again, watch it with --headed.")


def _unreachable_error(url: str, cause: str) -> PageError:
    return PageError(f"{redact_url(url)} cannot be reached ({cause}). {chrome.unreachable_advice(cause)}")


@asynccontextmanager
async def open_tab(settings: Settings, agent: Agent) -> AsyncIterator[Tab]:
    """A tab that starts to open at once, and whose browser ends with the block."""
    async with async_playwright() as playwright:
        tab = Tab(playwright, settings, agent)
        try:
            yield tab
        finally:
            await tab.close()
