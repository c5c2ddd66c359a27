"""Answers a tab's dialogs, and notes them, its popups and its downloads for the result of a call."""

import asyncio
import logging
from collections.abc import Set
from pathlib import Path
from weakref import WeakKeyDictionary

from playwright.async_api import Dialog, Download, Page, Response
from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.bridge import addresses, chrome, downloads
from pywebmcp.devtools.bridge.dialogs import Answer, ask_user, quote
from pywebmcp.devtools.client.concurrency import BackgroundTasks, Changes
from pywebmcp.devtools.client.document import Agent
from pywebmcp.devtools.client.messages import Json
from pywebmcp.devtools.client.redaction import redact_url

log = logging.getLogger("pywebmcp")

_MAX_REPORTS = 20
_MAX_POPUPS = 5
_START_SECONDS = 3
_FINISH_SECONDS = 10
# The browser reports a download only once its response arrives. This tells of the click, from a world that
# the page's scripts cannot see.
_WORLD = "pywebmcp"
_BINDING = "expectDownload"
_SCRIPT = f"""globalThis.navigation?.addEventListener("navigate", (event) => {{
  if (event.downloadRequest !== null) {_BINDING}("");
}});"""


class SideEffects:
    def __init__(
        self, agent: Agent, launch: chrome.Launch, origins: Set[str], downloads: Path | None
    ) -> None:
        """`origins` are those whose text may be reported. `downloads` is the folder that keeps files."""
        self._agent = agent
        self._downloads = downloads
        self._headed = launch.headed
        self._is_attached = bool(launch.attach)
        self._origins = origins
        self._reports: list[str] = []
        self._omitted = 0
        self._dialogs: dict[Dialog, asyncio.Task[None]] = {}
        self._dialog_sources: WeakKeyDictionary[Dialog, str] = WeakKeyDictionary()
        self._dialog_frame_url: str | None = None
        """The address of the frame whose dialog the tab shows."""
        self._popups: list[Page] = []
        self._reported_popups = 0
        """How many popups have been reported, but have not appeared yet."""
        self._expected = 0
        """How many downloads and popups the page has asked for that have not begun."""
        self._saving: set[Download] = set()
        self._unreported: dict[Download, str] = {}
        """The description of each download being saved that no result has mentioned."""
        self._changes = Changes()
        self._tasks = BackgroundTasks(PlaywrightError)  # The tab can go at any moment.

    @property
    def is_dialog_open(self) -> bool:
        """Whether the page waits for an answer to a dialog. It runs no script meanwhile."""
        return bool(self._dialogs)

    def watch(self, page: Page) -> None:
        """Follows a tab that the bridge has opened."""
        self._expected = self._reported_popups = 0
        self._dialog_frame_url = None
        self._listen(page)
        self._tasks.start(self._listen_to_devtools(page))

    async def take_reports(self) -> list[str]:
        """Returns a sentence for each thing that has happened since the last time."""
        await self._changes.wait_until(lambda: not self._expected, _START_SECONDS)
        self._expected = 0
        await self._changes.wait_until(lambda: not self._unreported, _FINISH_SECONDS)
        for name in self._unreported.values():
            self._report(f"The page is still downloading {name}. It goes to {self._downloads} once complete.")
        self._unreported.clear()
        if self._omitted:
            self._reports.append(f"{self._omitted} more dialogs, popups or downloads are not listed.")
        reports, self._reports, self._omitted = self._reports, [], 0
        return reports

    async def finish_downloads(self, seconds: float) -> None:
        """Waits for the files that are being saved, which closing the browser would lose."""
        await self._changes.wait_until(lambda: not self._saving, seconds)
        if self._saving:
            log.warning(
                "A download did not end in %g s, and is lost. To wait longer, raise --timeout.", seconds
            )

    def _listen(self, page: Page) -> None:
        def on_gone(_: Page) -> None:
            for dialog in [each for each in self._dialogs if each.page is page]:
                self._dialogs.pop(dialog).cancel()

        page.on("dialog", lambda dialog: self._on_dialog(dialog, page))
        page.on("dialogclosed", self._on_dialog_closed)
        page.on("popup", self._on_popup)
        page.on("download", self._on_download)
        page.on("response", self._on_response)
        page.on("close", on_gone)
        page.on("crash", on_gone)

    async def _listen_to_devtools(self, page: Page) -> None:
        """Subscribes to events that Playwright reports late or, in the user's own browser, not at all."""

        def on_window_open(event: Json) -> None:
            self._report_popup(event["url"])
            if not self._is_attached:
                self._reported_popups += 1
                self._expected += 1  # It may turn out to be a download.

        def on_download(event: Json) -> None:
            name = self._file_name(event["suggestedFilename"], page.url)
            self._report(f"The page began to download {name}. The browser's own settings say where it goes.")
            self._count_begun()

        def on_dialog_change(url: str | None) -> None:
            self._dialog_frame_url = url
            self._changes.notify()

        session = await page.context.new_cdp_session(page)
        session.on("Page.javascriptDialogOpening", lambda event: on_dialog_change(event["url"]))
        session.on("Page.javascriptDialogClosed", lambda _: on_dialog_change(None))
        session.on("Page.windowOpen", on_window_open)
        session.on("Runtime.bindingCalled", lambda _: self._expect_download())
        if self._is_attached:
            session.on("Page.downloadWillBegin", on_download)
        await session.send("Page.enable")
        await session.send("Runtime.enable")
        await session.send("Runtime.addBinding", {"name": _BINDING, "executionContextName": _WORLD})
        await session.send(
            "Page.addScriptToEvaluateOnNewDocument",
            {"source": _SCRIPT, "worldName": _WORLD, "runImmediately": True},
        )

    def _on_dialog(self, dialog: Dialog, page: Page) -> None:
        self._dialogs[dialog] = self._tasks.start(self._answer(dialog, page))

    async def _source_of_dialog(self, page: Page) -> str:
        """The address of the frame that asks, which may be another site's. Empty if it is not known."""
        if len(page.frames) == 1:
            return page.url
        if page in self._popups:
            return ""
        await self._changes.wait_until(lambda: self._dialog_frame_url is not None, _START_SECONDS)
        return self._dialog_frame_url or ""

    async def _answer(self, dialog: Dialog, page: Page) -> None:
        url = self._dialog_sources[dialog] = await self._source_of_dialog(page)
        answer = None
        if self._is_allowed(url):
            answer = await ask_user(self._agent, dialog, addresses.origin_of(url))
        if answer is None:
            if self._headed:
                return  # The user answers it in the window.
            if dialog.type == "beforeunload":
                answer = Answer(True, "The bridge accepted it, and so left the page.")
            else:
                log.warning("Dismissed the page's dialog %r. To answer it, use --headed.", dialog.message)
                answer = Answer(False, "The bridge dismissed it without asking the user.")
        # Report first, since the call may return as soon as the page has the answer.
        self._dialogs.pop(dialog, None)
        self._report_dialog(dialog, url, answer.description)
        await (dialog.accept(answer.text) if answer.is_accepted else dialog.dismiss())

    def _on_dialog_closed(self, dialog: Dialog) -> None:
        if answering := self._dialogs.pop(dialog, None):
            answering.cancel()
            url = self._dialog_sources.get(dialog, "")
            self._report_dialog(dialog, url, "It was answered in the browser's window.")

    def _report_dialog(self, dialog: Dialog, url: str, outcome: str) -> None:
        kind = "an alert" if dialog.type == "alert" else f"a {dialog.type}"
        if not self._is_allowed(url):
            source = f"A page at {addresses.origin_of(url)}" if url.startswith("http") else "A frame"
            self._report(f"{source} showed {kind} dialog. {outcome}")
        else:
            text = f" (the page's text: {quote(dialog.message)})" if dialog.message else ""
            self._report(f"The page showed {kind} dialog{text}. {outcome}")

    def _on_popup(self, popup: Page) -> None:
        if self._reported_popups:
            self._reported_popups -= 1
        else:
            self._report_popup(popup.url)  # A frame in another process opened it, or another popup did.
        self._count_begun()
        self._listen(popup)
        # A popup stays open, since a sign-in may finish in it. Nobody can close a headless one, though.
        self._popups = [*(each for each in self._popups if not each.is_closed()), popup]
        if not self._headed and len(self._popups) > _MAX_POPUPS:
            self._tasks.start(self._popups.pop(0).close())

    def _report_popup(self, url: str) -> None:
        shown = redact_url(url) if self._is_allowed(url) or url == "about:blank" else addresses.origin_of(url)
        self._report(f"The page opened a popup at {quote(shown)}. The bridge does not follow popups.")

    def _on_response(self, response: Response) -> None:
        is_attachment = response.headers.get("content-disposition", "").lower().startswith("attachment")
        if is_attachment and response.request.is_navigation_request():
            self._expect_download()

    def _on_download(self, download: Download) -> None:
        name = self._file_name(download.suggested_filename, download.page.url)
        if self._downloads:
            self._saving.add(download)
            self._unreported[download] = name
            self._tasks.start(self._save(download, self._downloads, name))
        else:
            self._report(f"The page downloaded {name}, which is not kept. To keep it, use --downloads DIR.")
        self._count_begun()

    async def _save(self, download: Download, folder: Path, name: str) -> None:
        suggested = download.suggested_filename if self._is_allowed(download.page.url) else ""
        try:
            path = await asyncio.to_thread(downloads.keep, await download.path(), folder, suggested)
            self._report(f"The page downloaded {name}. It is saved as {path}")
        except PlaywrightError as error:
            self._report(f"The download of {name} failed ({chrome.reason(error)}).")
        except OSError as error:
            self._report(f"The page downloaded {name}, but it cannot be saved in {folder}: {error.strerror}.")
        finally:
            self._saving.discard(download)
            self._unreported.pop(download, None)
            self._changes.notify()
        await download.delete()

    def _file_name(self, suggested: str, page_url: str) -> str:
        if self._is_allowed(page_url):
            return f"a file (the page's name for it: {quote(suggested)})"
        return f"a file from {addresses.origin_of(page_url)}"

    def _is_allowed(self, url: str) -> bool:
        return addresses.origin_of(url) in self._origins

    def _expect_download(self) -> None:
        self._expected += 1

    def _count_begun(self) -> None:
        self._expected = max(self._expected - 1, 0)
        self._changes.notify()

    def _report(self, sentence: str) -> None:
        if len(self._reports) < _MAX_REPORTS:
            self._reports.append(sentence)
        else:
            self._omitted += 1
