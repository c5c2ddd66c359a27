"""Downloads what the start left out: the rest of the library, wheels, and the page's tools files."""

import asyncio
import contextlib
import importlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import TypedDict

import js
from pyodide.ffi import JsException

from ..core.errors import AuthorError
from ..core.stages import STAGES, StageName
from ..tool_host import libraries
from ..tool_host.packages import (
    PROVIDED_BY_BUNDLE,
    bundled_paths,
    is_url_requirement,
    naming_text,
    package_name,
)
from . import deferred_modules, pyodide_internals
from .live_objects import Bundle

STALL_SECONDS = 20

_requested_urls: set[str] = set()
"""A second request is a retry, so it bypasses the HTTP cache, which may hold the bad answer."""


class PackageIndex(TypedDict):
    """The paths of the site's wheels and shared libraries, as the build writes them in packages.json."""

    own: dict[str, str]
    """The site's own wheels, by name."""
    install: list[str]
    """What every tools file can import: the wheels of `--package`, and all that they need."""
    requirements: dict[str, list[str]]


class BundleDownloads:
    """The tool host's `Downloads`. A page's own Pyodide has no bundle, and has its whole library already."""

    def __init__(self, bundle: Bundle | None, index_url: str | None) -> None:
        self._bundle = bundle
        self._index_url = index_url
        self._packages: PackageIndex | None = None
        self._installed_wheels: set[str] = set()
        self._install_lock = asyncio.Lock()

    async def load_authoring(self) -> None:
        await self._load_stage("authoring")

    async def load_libraries_named_in(self, text: str) -> None:
        if deferred_modules.are_imported_by(text):
            await self._load_stage("stdlib")
        for library in libraries.named_in(text):
            await self._load_stage(library.stage)
            libraries.install_adapter(library)

    async def fetch_bytes(self, url: str) -> bytes:
        return await _fetch_bytes(url)

    async def install_requirements(self, requirements: list[str]) -> None:
        """Install the site's own packages, then a file's: from the bundle, or else from the tag's index."""
        if self._bundle is not None:
            own_names = await self._install_own_packages(self._bundle)
            provided = {*PROVIDED_BY_BUNDLE, *own_names}
        else:
            provided = {"mcp", "fastmcp"}
        if not requirements:
            return
        await asyncio.gather(self._load_stage("authoring"), self._load_stage("installer"))
        async with self._install_lock:
            if self._bundle is not None:
                requirements = await self._install_bundled(self._bundle, requirements)
            requirements = [text for text in requirements if package_name(text) not in provided]
            if requirements:
                # micropip must find it installed, if one of these depends on it.
                await self._load_stage("jsonschema")
                if self._index_url:
                    await _install_from_index(requirements, self._index_url)
                else:
                    await _check_available(requirements)

    async def _install_own_packages(self, bundle: Bundle) -> list[str]:
        """Install what `--package` put in the bundle, and return the names."""
        index, _ = await asyncio.gather(self._package_index(bundle), self._load_stage("authoring"))
        async with self._install_lock:
            await self._install_files(bundle, index["install"], own_paths=index["own"].values())
        return [name for name, path in index["own"].items() if path in index["install"]]

    async def _package_index(self, bundle: Bundle) -> PackageIndex:
        if bundle.packages and not self._packages:
            self._packages = json.loads(await _fetch_bytes(bundle.address(bundle.packages)))
        return self._packages or {"own": {}, "install": [], "requirements": {}}

    async def _install_bundled(self, bundle: Bundle, requirements: list[str]) -> list[str]:
        """Install the bundle's wheels for these, and return those that the build has not checked."""
        wheels_by_requirement = (await self._package_index(bundle))["requirements"]
        needed = [path for text in requirements for path in bundled_paths(text, wheels_by_requirement)]
        await self._install_files(bundle, needed)
        return [text for text in requirements if text not in wheels_by_requirement]

    async def _install_files(
        self, bundle: Bundle, needed: list[str], own_paths: Collection[str] = ()
    ) -> None:
        """Install wheels and shared libraries. The build lists each library after those that it needs."""
        paths = [path for path in dict.fromkeys(needed) if path not in self._installed_wheels]
        if not paths:
            return
        downloads = asyncio.gather(*(_download_wheel(bundle, path) for path in paths))
        files, _ = await asyncio.gather(downloads, self._load_stage("installer"))
        wheels = {path: file for path, file in zip(paths, files, strict=True) if file.suffix == ".whl"}
        for file in files:
            if file.suffix != ".whl":
                await _load_shared_libraries(file)
        await _micropip([f"emfs:{file}" for file in wheels.values()], "Upload the bundle again.", deps=False)
        texts = [naming_text(file, is_own=path in own_paths) for path, file in wheels.items()]
        await self.load_libraries_named_in(" ".join(texts))
        self._installed_wheels.update(paths)
        for file in files:
            file.unlink()

    async def _load_stage(self, stage: StageName) -> None:
        if self._bundle is None:
            return
        try:
            await asyncio.shield(self._bundle.load(stage))
        except JsException as error:
            raise AuthorError(error.message) from None
        if "stdlib" in (stage, *STAGES[stage].needs):
            deferred_modules.mark_arrived()


async def _download_wheel(bundle: Bundle, path: str) -> Path:
    """Save a wheel for micropip, whose own downloads have no time limit."""
    file = Path("/tmp", Path(path).name)
    try:
        file.write_bytes(await _fetch_bytes(bundle.address(path)))
    except AuthorError as error:
        # A build removes the earlier copies of a site's own packages. Hosts report that in many ways.
        raise AuthorError(
            f"{error}. The site may have been updated since this page opened: reload the page."
        ) from None
    return file


async def _load_shared_libraries(file: Path) -> None:
    try:
        await pyodide_internals.load_shared_libraries(file)
    except Exception as error:
        raise AuthorError(f"Could not load {file.name}: {error}\nUpload the bundle again.") from None


async def _install_from_index(requirements: list[str], url: str) -> None:
    fix = f"Check that {url} has it, and that CORS and the CSP's connect-src allow that index."
    await _micropip(requirements, fix, index_urls=[url.rstrip("/")])


async def _check_available(requirements: list[str]) -> None:
    """Accept only what is installed already, or is in the lock file of a page's own Pyodide."""
    for text in requirements:
        if not is_url_requirement(text):
            with contextlib.suppress(ValueError):
                await importlib.import_module("micropip").install(text, index_urls=[])
                continue
        raise AuthorError(
            f"Could not install {text}: the bundle does not hold it. Build with "
            "`pywebmcp build --tools FILE`, or name a package index in the tag's data-webmcp-index."
        )


async def _micropip(wanted: list[str], fix: str, **options: object) -> None:
    try:
        await importlib.import_module("micropip").install(wanted, **options)
    except Exception as error:
        names = ", ".join(each.removeprefix("emfs:/tmp/") for each in wanted)
        raise AuthorError(f"Could not install {names}: {str(error).strip()}\n{fix}") from None


async def _fetch_bytes(url: str) -> bytes:
    """Return a file that is not a web page, or raise an `AuthorError` with its URL and the cause."""
    controller = js.AbortController.new()
    chunks: list[bytes] = []
    cache = "reload" if url in _requested_urls else "default"
    _requested_urls.add(url)
    try:
        response = await asyncio.wait_for(js.fetch(url, signal=controller.signal, cache=cache), STALL_SECONDS)
        if not response.ok:
            raise AuthorError(f"Could not load {url}: the server answered {response.status}")
        if response.body:
            reader = response.body.getReader()
            while not (chunk := await asyncio.wait_for(reader.read(), STALL_SECONDS)).done:
                chunks.append(chunk.value.to_bytes())
    except TimeoutError:
        controller.abort()
        raise AuthorError(f"Could not load {url}: nothing arrived for {STALL_SECONDS} seconds") from None
    except JsException as error:
        hint = "check the file, CORS, and the CSP's connect-src"
        raise AuthorError(f"Could not load {url}: {error.message} ({hint})") from None
    content = b"".join(chunks)
    # Hosts of single-page applications answer a path that is missing with their index page.
    if content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<"):
        raise AuthorError(f"Could not load {url}: the server sent an HTML page")
    return content
