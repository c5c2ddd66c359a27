"""Attaches this interpreter to the loader of the page."""

import js

from ..core.version import VERSION
from . import console, ffi, rpds_standin
from .runtime import Runtime

_runtime: Runtime | None = None


def install() -> None:
    global _runtime
    if _runtime:
        return
    stand_in = getattr(js, "__pywebmcp", None)
    if stand_in is None:
        raise RuntimeError(
            'pywebmcp.install() found no loader. Put <script src="webmcp.js" data-webmcp-boot="host"> '
            "before it, and run Pyodide on the page's main thread."
        )
    if stand_in.version != VERSION:
        raise RuntimeError(
            f"The loader is version {stand_in.version} and the wheel is {VERSION}. Take both from one build."
        )
    if ffi.member(stand_in.link, "receive"):
        raise RuntimeError('Another interpreter serves this page. Give the tag data-webmcp-boot="host".')
    rpds_standin.install()
    console.install()
    _runtime = Runtime(stand_in)
    _runtime.attach()
