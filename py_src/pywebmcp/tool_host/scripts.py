"""Runs a tools file or the text of `WebMCP.runPython`, after downloading what it needs."""

import sys
from itertools import count
from textwrap import dedent
from types import ModuleType
from typing import Protocol

RUN_PYTHON_MODULE = "_run_python"


class Downloads(Protocol):
    """What the tool host needs from the network. Each method raises `AuthorError` with the cause."""

    async def load_authoring(self) -> None:
        """Make pydantic, `pywebmcp.authoring` and the whole standard library importable."""

    async def load_libraries_named_in(self, text: str) -> None:
        """Make those of `libraries.LIBRARIES` importable that the text names."""

    async def install_requirements(self, requirements: list[str]) -> None: ...

    async def fetch_bytes(self, url: str) -> bytes: ...


class Scripts:
    """Both methods raise `AuthorError`. They import `authoring` late: the start does not download it."""

    def __init__(self, downloads: Downloads) -> None:
        self._downloads = downloads
        self._next_number = count(1).__next__

    async def run_file(self, url: str) -> None:
        await self._downloads.load_authoring()
        from ..authoring import modules, sources

        source = sources.decode(await self._downloads.fetch_bytes(url), url)
        # A file that is named like a library must not take the library's place.
        await self._downloads.load_libraries_named_in(f"{url} {source}")
        await self._downloads.install_requirements(sources.requirements(source, url))
        await modules.run_file(source, url)

    async def run_source(self, source: str) -> None:
        """Run text in the namespace that all such text shares."""
        await self._downloads.load_authoring()
        from ..authoring import modules, sources

        name = f"runPython #{self._next_number()}"
        # Text in a template literal is indented like the JavaScript around it.
        source = dedent(source.removeprefix("\ufeff").replace("\r\n", "\n"))
        await self._downloads.load_libraries_named_in(source)
        await self._downloads.install_requirements(sources.requirements(source, name))
        module = sys.modules.setdefault(RUN_PYTHON_MODULE, ModuleType(RUN_PYTHON_MODULE))
        await modules.run(source, name, module)
