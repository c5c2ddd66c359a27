"""Logs a page's warnings, uncaught errors and dialogs, which nobody sees in a headless browser."""

import logging
from contextlib import suppress

from playwright.async_api import ConsoleMessage, Dialog, Page
from playwright.async_api import Error as PlaywrightError

log = logging.getLogger("pywebmcp")


def forward_diagnostics(page: Page, *, headed: bool, shows_output: bool) -> None:
    last_warning = ""

    def on_console(message: ConsoleMessage) -> None:
        nonlocal last_warning
        if message.type in ("warning", "error") and message.text.startswith("pywebmcp:"):
            last_warning = message.text.removeprefix("pywebmcp:").strip()
            log.warning("%s", last_warning)

    def on_error(error: PlaywrightError) -> None:
        # A registration error that the page does not catch arrives twice: as a warning, then here. The two
        # events have only their text in common.
        if not (error.message and last_warning.endswith(error.message)):
            log.warning("The page threw %s", ": ".join(filter(None, [error.name, error.message])))

    async def on_dialog(dialog: Dialog) -> None:
        if headed:
            return  # The user answers it. Without a listener, Playwright would dismiss it.
        with suppress(PlaywrightError):
            if dialog.type == "beforeunload":
                await dialog.accept()
            else:
                log.warning("Dismissed the page's dialog %r. To answer it, use --headed.", dialog.message)
                await dialog.dismiss()

    page.on("console", on_console)
    page.on("pageerror", on_error)
    page.on("dialog", on_dialog)
