"""What a page says to a person who is not there: its warnings, uncaught errors and dialogs."""

import logging
from contextlib import suppress

from playwright.async_api import ConsoleMessage, Dialog, Page
from playwright.async_api import Error as PlaywrightError

log = logging.getLogger("pywebmcp")


def pass_on_complaints(page: Page, *, headed: bool) -> None:
    latest = ""

    def on_console(message: ConsoleMessage) -> None:
        nonlocal latest
        if message.type in ("warning", "error") and message.text.startswith("pywebmcp:"):
            latest = message.text.removeprefix("pywebmcp:").strip()
            log.warning("%s", latest)

    def on_error(error: PlaywrightError) -> None:
        # A refusal that the page does not catch comes a second time, as an uncaught error.
        if not (error.message and latest.endswith(error.message)):
            log.warning("The page threw %s", ": ".join(filter(None, [error.name, error.message])))

    async def on_dialog(dialog: Dialog) -> None:
        if headed:
            return  # The person answers it. With no listener, Playwright would.
        with suppress(PlaywrightError):
            if dialog.type == "beforeunload":
                await dialog.accept()
            else:
                log.warning("Dismissed the page's dialog %r. To answer it, use --headed.", dialog.message)
                await dialog.dismiss()

    page.on("console", on_console)
    page.on("pageerror", on_error)
    page.on("dialog", on_dialog)
