"""Logs a page's warnings, uncaught errors and output, which nobody sees in a headless browser."""

import json
import logging
import sys

from playwright.async_api import ConsoleMessage, Page
from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.bridge.terminal import escape_controls
from pywebmcp.devtools.client.document import Agent
from pywebmcp.devtools.client.messages import Json

log = logging.getLogger("pywebmcp")

# Every visitor downloads the loader's messages, so they are short. This explains the one for a missing file.
_MISSING_FILE_HINT = "renamed or moved?"
_MISSING_FILE_ADVICE = (
    "The site must serve the bundle's runtime/ folder beside the script, under the names that the build gave "
    "its files. Django's WHITENOISE_KEEP_ONLY_HASHED_FILES, for one, deletes those names: use "
    "{% webmcp %}, which tells the page the new ones."
)


class LogPrinter(Agent):
    """An agent that writes the page's MCP log messages to stderr."""

    async def handle_notification(self, method: str, params: Json) -> None:
        if method == "notifications/message":
            data = params.get("data")
            source = " ".join(str(params[key]) for key in ("level", "logger") if params.get(key))
            _show(f"[{source}] {data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)}")


def forward_diagnostics(page: Page, *, shows_output: bool) -> None:
    last_warning = ""
    has_advised = False

    def on_console(message: ConsoleMessage) -> None:
        nonlocal last_warning, has_advised
        if message.type in ("warning", "error") and message.text.startswith("pywebmcp:"):
            last_warning = message.text.removeprefix("pywebmcp:").strip()
            log.warning("%s", last_warning)
            if _MISSING_FILE_HINT in last_warning and not has_advised:
                has_advised = True
                log.warning(_MISSING_FILE_ADVICE)
        # The browser's own messages, as for a failed request, have no arguments.
        elif shows_output and message.args and not message.text.startswith("pywebmcp:"):
            _show(message.text)

    def on_error(error: PlaywrightError) -> None:
        # A registration error that the page does not catch arrives twice: as a warning, then here. The two
        # events have only their text in common.
        if not (error.message and last_warning.endswith(error.message)):
            log.warning("The page threw %s", ": ".join(filter(None, [error.name, error.message])))

    page.on("console", on_console)
    page.on("pageerror", on_error)


def _show(output: str) -> None:
    print(escape_controls(output), file=sys.stderr, flush=True)
