"""The browser set-ups that the tests run in, as Playwright's launch options. tests/conftest.py loads this."""

import os
import shutil

# Without one of these, Playwright uses the Chromium that `playwright install` downloads.
CHROMIUM = os.environ.get("PYWEBMCP_CHROMIUM") or shutil.which("chromium")

SETUPS = {
    "plain": {"executable_path": CHROMIUM},
    "native": {"executable_path": CHROMIUM, "args": ["--enable-features=WebMCP"]},
}
