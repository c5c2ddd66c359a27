"""All that the page's Python uses of Pyodide's private API. See tests/build/test_private_apis.py."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from pyodide.ffi import to_js


def replace_run_sync(replacement: Callable[[Awaitable[Any]], Any]) -> None:
    """Make `asyncio.run`, `run_until_complete` and `time.sleep` wait with this function."""
    vars(import_module("pyodide.webloop"))["run_sync"] = replacement


async def load_shared_libraries(file: Path) -> None:
    """Unpack and link a zip file as `loadPackage` does, which itself takes only wheels by their address."""
    api = import_module("pyodide_js")._api
    await api.install(to_js(file.read_bytes()), file.name, api.dsodir)
