"""Brings in the means to run the page's Python, and remembers which tools files failed."""

import asyncio
import logging
from importlib import import_module
from typing import Any

import js
from pyodide.ffi import JsException

from ..core.errors import AuthorError
from ..core.options import split_list
from . import bundle

log = logging.getLogger("pywebmcp")


async def _scripts() -> Any:
    await bundle.load_authoring()
    return import_module("pywebmcp.browser.scripts")


class PagePython:
    def __init__(self) -> None:
        self.failed: dict[str, str] = {}
        """What went wrong, by file."""
        self._reported = False
        self._lock = asyncio.Lock()

    async def run_files(self, attribute: str) -> None:
        for address in dict.fromkeys(split_list(attribute)):
            await self._run_file(address)

    async def _run_file(self, address: str) -> None:
        try:
            await (await _scripts()).run_file(js.URL.new(address, js.document.baseURI).href)
            self.failed.pop(address, None)
        except Exception as error:
            known = isinstance(error, AuthorError | JsException)
            self.failed[address] = str(error) if isinstance(error, AuthorError) else f"{address}: {error}"
            log.error("%s", self.failed[address], exc_info=not known)

    async def check(self) -> None:
        """Raise if a tools file failed. Once that has been said, each check tries those files again."""
        async with self._lock:
            if self._reported:
                for address in list(self.failed):
                    await self._run_file(address)
            self._reported = True
            if self.failed:
                raise AuthorError("\n".join(self.failed.values()))

    async def run(self, source: str) -> None:
        async with self._lock:
            await (await _scripts()).run_source(source)
