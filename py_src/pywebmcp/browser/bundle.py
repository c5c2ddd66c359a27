"""Brings in what the start left out: the rest of the library, wheels, and the files of the page."""

import asyncio
import importlib
import sys
from typing import Any

import js
from pyodide.ffi import JsException

from pywebmcp.core.errors import AuthorError

STALL_SECONDS = 20

_stages: dict[str, asyncio.Future[None]] = {}


def _boot() -> Any:
    """Return what boot.js offers, or None in a page's own Pyodide, which has its whole library."""
    return sys.modules.get("_pywebmcp_boot")


async def load_authoring() -> None:
    """Make pydantic, `pywebmcp.authoring` and the whole standard library importable."""
    await _load("authoring")


async def _load(stage: str) -> None:
    if _boot() is None:
        return
    if stage not in _stages:
        _stages[stage] = asyncio.ensure_future(_unpack(stage))
    await asyncio.shield(_stages[stage])


async def _unpack(stage: str) -> None:
    try:
        await _boot().add(stage)
    except JsException as error:
        del _stages[stage]
        raise AuthorError(error.message) from None
    importlib.invalidate_caches()


async def install_requirements(requirements: list[str]) -> None:
    """Install what a tools file asks for."""
    if not requirements:
        return
    await asyncio.gather(_load("authoring"), _load("installer"))
    await importlib.import_module("micropip").install(requirements)


async def fetch_bytes(url: str) -> bytes:
    """Return a file that is not a web page, or raise an `AuthorError` with its URL and the cause."""
    stop = js.AbortController.new()
    chunks: list[bytes] = []
    try:
        response = await asyncio.wait_for(js.fetch(url, signal=stop.signal), STALL_SECONDS)
        if not response.ok:
            raise AuthorError(f"Could not load {url}: the server answered {response.status}")
        if response.body:
            reader = response.body.getReader()
            while not (chunk := await asyncio.wait_for(reader.read(), STALL_SECONDS)).done:
                chunks.append(chunk.value.to_bytes())
    except TimeoutError:
        stop.abort()
        raise AuthorError(f"Could not load {url}: nothing arrived for {STALL_SECONDS} seconds") from None
    except JsException as error:
        hint = "check the file, CORS, and the CSP's connect-src"
        raise AuthorError(f"Could not load {url}: {error.message} ({hint})") from None
    content = b"".join(chunks)
    # Hosts of single-page applications answer a path that is missing with their index page.
    if content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<"):
        raise AuthorError(f"Could not load {url}: the server sent an HTML page")
    return content
