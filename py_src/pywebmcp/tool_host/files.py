"""Runs the tag's tools files once for all pages, and remembers those that failed."""

import asyncio
import logging

from ..core.errors import AuthorError, DeclarationsRefused
from .scripts import Scripts

log = logging.getLogger("pywebmcp")


class ToolsFiles:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._has_run = False
        self._lock = asyncio.Lock()
        self.failures: dict[str, str] = {}
        """Why each file failed, or which of its declarations were refused, by its URL."""
        self._ran_to_end: set[str] = set()

    async def run_once(self, urls: list[str]) -> None:
        async with self._lock:
            if self._has_run:
                # Another page of a shared worker ran them, and this page's console should know too.
                for failure in self.failures.values():
                    log.error("%s", failure)
            else:
                self._has_run = True
                await self._run(urls)

    async def run_failed_again(self) -> None:
        async with self._lock:
            await self._run([url for url in self.failures if url not in self._ran_to_end])

    async def run_source(self, source: str) -> None:
        async with self._lock:
            await self._scripts.run_source(source)

    async def _run(self, urls: list[str]) -> None:
        for url in urls:
            try:
                await self._scripts.run_file(url)
                self.failures.pop(url, None)
            except DeclarationsRefused as error:
                self.failures[url] = str(error)
                self._ran_to_end.add(url)
            except AuthorError as error:
                self.failures[url] = str(error)
                log.error("%s", error)
            except Exception as error:
                self.failures[url] = f"{url}: {error}"
                log.exception("%s", self.failures[url])
