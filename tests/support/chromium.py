"""Runs the tests' Chromium with less CPU time."""

import atexit
import os
import shlex
import shutil
import tempfile

HEADLESS_SHELL = None if os.environ.get("PYWEBMCP_CHROMIUM") else shutil.which("chromium-headless-shell")

# Chromium reads only the last --disable-features, so ours repeats the features that Playwright disables.
DISABLED_BY_PLAYWRIGHT = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,AvoidCorsURLLoaderRestartOnRedirect,LensOverlay,MediaRouter,"
    "OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
# A test's page is open for seconds, so optimising its wasm or preloading the toolbar only wastes CPU time.
LOW_CPU_FLAGS = [
    "--js-flags=--liftoff-only",
    "--disable-gpu",
    "--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    f"WebUIReloadButton,PreloadTopChromeWebUI,Translate,{DISABLED_BY_PLAYWRIGHT}",
]


def low_cpu_program(executable):
    """Return a script that runs a Chromium with those flags, for commands that take only a path."""
    descriptor, path = tempfile.mkstemp(prefix="chromium-")
    with open(descriptor, "w") as script:
        script.write(f'#!/bin/sh\nexec {shlex.quote(executable)} "$@" {shlex.join(LOW_CPU_FLAGS)}\n')
    os.chmod(path, 0o700)
    atexit.register(os.remove, path)
    return path
