"""Answers a tab's dialogs, and notes them, its popups and its downloads for the result of a call."""

from pathlib import Path

from playwright.async_api import Dialog, Page

from pywebmcp.host.bridge.document import Agent


class SideEffects:
    def __init__(self, agent: Agent, *, downloads: Path | None, headed: bool) -> None:
        self._agent = agent
        self._downloads = downloads
        self._headed = headed
        self._reports: list[str] = []
        self._dialog: Dialog | None = None

    @property
    def is_dialog_open(self) -> bool:
        """Whether the page waits for an answer to a dialog. It runs no script meanwhile."""
        return self._dialog is not None

    def watch(self, page: Page) -> None:
        """Follows a tab that the bridge has opened."""
        self._dialog = None
        page.on("dialog", lambda dialog: setattr(self, "_dialog", dialog))
        page.on("dialogclosed", lambda _: setattr(self, "_dialog", None))

    async def take_reports(self) -> list[str]:
        """Returns a sentence for each thing that has happened since the last time."""
        reports, self._reports = self._reports, []
        return reports
