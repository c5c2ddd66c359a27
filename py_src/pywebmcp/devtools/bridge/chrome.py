"""Finds and starts the user's own Chrome or Chromium."""

import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import BrowserContext, Playwright
from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.client.messages import PageError
from pywebmcp.devtools.client.redaction import redact_urls_in

_COMMANDS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"]
_MAC_APPS = ["Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium"]
_WINDOWS_APPS = [r"Google\Chrome\Application\chrome.exe", r"Chromium\Application\chrome.exe"]
# MCP clients pass on few environment variables, so the usual values follow them.
_WINDOWS_ROOTS = [
    "%PROGRAMFILES%",
    "%PROGRAMFILES(X86)%",
    "%LOCALAPPDATA%",
    *(rf"{drive}\Program Files{kind}" for drive in ("%SYSTEMDRIVE%", "C:") for kind in ("", " (x86)")),
    r"~\AppData\Local",
]
# Desktop clients start their servers with a short PATH, so these are searched too.
_INSTALL_PATHS = {
    "darwin": [f"{root}/{app}" for root in ("/Applications", "~/Applications") for app in _MAC_APPS],
    "win32": [rf"{root}\{app}" for root in _WINDOWS_ROOTS for app in _WINDOWS_APPS],
    "linux": ["/opt/google/chrome/chrome", "/usr/bin/chromium", "/snap/bin/chromium"],
}

_UNWRITABLE_PROFILE = (
    "It cannot write to the profile's folder. Give --profile a folder that it may write to. "
    "For a snap, that is one under ~/snap/chromium/common."
)
# Advice by pattern in Chrome's stderr. Playwright raises the same class of error for every failed launch,
# so this text is the only way to tell the causes apart.
_LAUNCH_ADVICE = {
    # Chrome blames its ProcessSingleton for this too, so it comes first.
    r"Singleton\w+: (Permission denied|Read-only file|Operation not permitted|No such file)": (
        _UNWRITABLE_PROFILE
    ),
    r"ProcessSingleton|already in use|existing browser session": (
        "Another browser is using that profile. Close it, or give --profile another directory."
    ),
    r"X ?server|\$DISPLAY": (
        "There is no screen to show it on. Leave out --headed, or set DISPLAY in the server's environment."
    ),
    r"[Ss]andbox(ing)? failed|No usable sandbox": (
        "This system does not let it use its sandbox. Use a Chrome or Chromium from the system's packages."
    ),
}


@dataclass(frozen=True)
class Launch:
    """How to start the browser."""

    browser: str | None = None
    headed: bool = False
    profile: Path | None = None
    attach: str | None = None
    """The debugging address of a browser to use, instead of starting one."""
    ignores_https_errors: bool = False


def find(browser: str | None) -> str:
    """The executable that `--browser` names, or else the first that is installed."""
    if browser is None:
        candidates = _COMMANDS + _INSTALL_PATHS.get(sys.platform, [])
    else:
        candidates = [browser, f"{browser.rstrip('/')}/Contents/MacOS/{Path(browser).stem}"]
    for candidate in candidates:
        if path := shutil.which(os.path.expandvars(os.path.expanduser(candidate))):
            return path
    if browser is None:
        raise PageError("No Chrome or Chromium was found. Install one, or give its path with --browser.")
    raise PageError(f"--browser {browser} is not a program. Give the path of Chrome or Chromium.")


async def start(playwright: Playwright, launch: Launch) -> BrowserContext:
    """Starts the browser. Playwright drives it through a pipe, so it listens on no port."""
    executable = find(launch.browser)
    if launch.profile:
        _check_writable(launch.profile)
    try:
        return await playwright.chromium.launch_persistent_context(
            launch.profile or "",  # Empty means a temporary profile, deleted when the browser exits.
            executable_path=executable,
            headless=not launch.headed,
            no_viewport=launch.headed,
            ignore_https_errors=launch.ignores_https_errors,
            args=["--enable-features=WebMCP"],
            # Playwright turns the sandbox off unless asked. Chromium refuses to use it as root.
            chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,
        )
    except PlaywrightError as error:
        advice = next(
            (advice for pattern, advice in _LAUNCH_ADVICE.items() if re.search(pattern, error.message)),
            f"{reason(error)}. Check that it is a recent Chrome or Chromium, or name one with --browser.",
        )
        raise PageError(f"{executable} did not start. {advice}") from None


def _check_writable(profile: Path) -> None:
    try:
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=profile).close()
    except OSError as error:
        raise PageError(
            f"The profile's folder {profile} cannot be written ({error.strerror}). Give --profile another."
        ) from None


def unreachable_advice(cause: str) -> str:
    """What to do about a network error, such as `net::ERR_CONNECTION_REFUSED`."""
    if "ERR_CERT_" in cause:
        return "If it has a development certificate, pass --ignore-https-errors."
    return "Check the address, and that its server is running."


def reason(error: PlaywrightError) -> str:
    """The cause in a Playwright error, without the name of the call and its log."""
    return redact_urls_in(re.sub(r"^\w+\.\w+: ", "", error.message.partition("\n")[0])).rstrip(".")
