"""Brings in what the start left out: the rest of the library, wheels, and the files of the page."""

import asyncio
import importlib
import json
import sys
from pathlib import Path
from typing import Any

import js
from pyodide.ffi import JsException

from pywebmcp.core.errors import AuthorError

STALL_SECONDS = 20

_stages: dict[str, asyncio.Future[None]] = {}
_installed: set[str] = set()
_installing = asyncio.Lock()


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
    """Install what a tools file asks for: from the bundle if it was built with that, or else from PyPI."""
    if not requirements:
        return
    await asyncio.gather(_load("authoring"), _load("installer"))
    bundled = json.loads(Path(__file__).with_name("wheels.json").read_bytes()) if _boot() else {}
    async with _installing:
        paths = {path for text in requirements for path in bundled.get(text, ())} - _installed
        if paths:
            wheels = await asyncio.gather(*map(_fetch_wheel, sorted(paths)))
            await _micropip(wheels, "Upload the bundle again.", deps=False)
            _installed.update(paths)
            for wheel in wheels:
                Path(wheel.removeprefix("emfs:")).unlink()
        if others := [text for text in requirements if text not in bundled]:
            await _micropip(others, "`pywebmcp build --tools FILE` puts a file's packages in the bundle.")


async def _fetch_wheel(path: str) -> str:
    """Return an address at which micropip finds the wheel. Its own downloads would wait for ever."""
    file = Path("/tmp", Path(path).name)
    file.write_bytes(await fetch_bytes(_boot().root + path))
    return f"emfs:{file}"


async def _micropip(wanted: list[str], fix: str, deps: bool = True) -> None:
    try:
        await importlib.import_module("micropip").install(wanted, deps=deps)
    except Exception as error:
        names = ", ".join(each.removeprefix("emfs:/tmp/") for each in wanted)
        raise AuthorError(f"Could not install {names}: {str(error).strip()}\n{fix}") from None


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
