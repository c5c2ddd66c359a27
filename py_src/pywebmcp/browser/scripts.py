"""Runs the page's Python: its tools files, and what it gives to `WebMCP.runPython`."""

import sys
from itertools import count
from textwrap import dedent
from types import ModuleType

from ..authoring import modules, sources
from . import bundle

_inline = sys.modules["_run_python"] = ModuleType("_run_python")
_numbers = count(1)


async def run_file(url: str) -> None:
    """Fetch and run a tools file, or raise `AuthorError`."""
    source = sources.decode(await bundle.fetch_bytes(url), url)
    await bundle.install_requirements(sources.requirements(source, url))
    await modules.run_file(source, url)


async def run_source(source: str) -> None:
    """Run text in the namespace that all such text shares, or raise `AuthorError`."""
    name = f"runPython #{next(_numbers)}"
    # Text in a template literal is indented like the JavaScript round it.
    source = dedent(source.removeprefix("\ufeff").replace("\r\n", "\n"))
    await bundle.install_requirements(sources.requirements(source, name))
    await modules.run(source, name, _inline)
