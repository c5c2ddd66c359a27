"""`pywebmcp.install()`: gives the loader a page's own interpreter."""

from functools import cache
from typing import Protocol

import js
from pyodide.ffi import create_proxy

from ..core.catalogue import catalogue
from ..core.version import VERSION
from . import entry_points, ffi


class Loader(Protocol):
    """`window.__pywebmcp`."""

    version: str

    def hasInterpreter(self) -> bool: ...

    def useInterpreter(self, interpreter: object) -> None: ...


@cache
def install() -> None:
    if catalogue.registrar:
        return  # The loader started this interpreter.
    loader: Loader | None = ffi.member(js.globalThis, "__pywebmcp")
    if loader is None:
        raise RuntimeError(
            'pywebmcp.install() found no loader. Put <script src="webmcp.js" data-webmcp-boot="host"> '
            "before it, and run Pyodide on the page's main thread."
        )
    if loader.version != VERSION:
        raise RuntimeError(
            f"The loader is version {loader.version} and the wheel is {VERSION}. Take both from one build."
        )
    if loader.hasInterpreter():
        raise RuntimeError('Another interpreter serves this page. Give the tag data-webmcp-boot="host".')
    # The loader keeps this proxy for the life of the page.
    loader.useInterpreter(create_proxy(entry_points))
