"""Runs a tools file or the text of `WebMCP.runPython`, after downloading what it needs."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from textwrap import dedent
from types import ModuleType
from typing import Protocol

from ..core.errors import AuthorError

RUN_PYTHON_MODULE = "_run_python"


class Downloads(Protocol):
    """What the tool host needs from the network. Each method raises `AuthorError` with the cause."""

    async def load_authoring(self) -> None:
        """Make pydantic and `pywebmcp.authoring` importable."""

    async def load_libraries_named_in(self, text: str) -> None:
        """Make those of `libraries.LIBRARIES` importable that the text names."""

    async def install_requirements(self, requirements: list[str]) -> None: ...

    async def fetch_bytes(self, url: str) -> bytes: ...


class DownloadFailed(AuthorError):
    """A file, or something that it needs, did not arrive. None of its code has run."""


@contextmanager
def _downloading() -> Iterator[None]:
    try:
        yield
    except AuthorError as error:
        raise DownloadFailed(str(error)) from None


class Scripts:
    """The methods raise `AuthorError`. They import `authoring` late: the start does not download it."""

    def __init__(self, downloads: Downloads) -> None:
        self.contents: dict[str, bytes] = {}
        """The files that a page has fetched already, by URL."""
        self._downloads = downloads
        self._next_number = count(1).__next__
        self._source_lock = asyncio.Lock()

    async def download_file(self, url: str) -> str:
        """Return a file's source, once all that it needs is there."""
        with _downloading():
            await self._downloads.load_authoring()
            content = self.contents[url] if url in self.contents else await self._downloads.fetch_bytes(url)
        from ..authoring import sources

        source = sources.decode(content, url)
        requirements = sources.requirements(source, url)
        with _downloading():
            # A file that is named like a library must not take the library's place.
            await self._downloads.load_libraries_named_in(f"{url} {source}")
            await self._downloads.install_requirements(requirements)
        return source

    def first_imported(self, source: str, urls: list[str]) -> str | None:
        """Return the first of these tools files that the source cannot run without."""
        from ..authoring import modules, sources

        names = sources.required_imports(source) if urls else set()
        return next((url for url in urls if modules.import_name(url) in names), None)

    async def run_file(self, source: str, url: str) -> None:
        from ..authoring import modules

        await modules.run_file(source, url)

    async def run_source(self, source: str) -> None:
        """Run text after all earlier such text, in the namespace that they share."""
        async with self._source_lock:
            await self._run_source(source)

    async def _run_source(self, source: str) -> None:
        await self._downloads.load_authoring()
        from ..authoring import modules, sources

        name = f"runPython #{self._next_number()}"
        # Text in a template literal is indented like the JavaScript around it.
        source = dedent(source.removeprefix("\ufeff").replace("\r\n", "\n"))
        await self._downloads.load_libraries_named_in(source)
        await self._downloads.install_requirements(sources.requirements(source, name))
        module = sys.modules.setdefault(RUN_PYTHON_MODULE, ModuleType(RUN_PYTHON_MODULE))
        await modules.run(source, name, module)
