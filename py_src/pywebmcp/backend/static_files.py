"""Answers requests for the runtime's files, for the frameworks that have no `staticfiles`."""

import functools
import gzip
import re
from pathlib import Path
from typing import NamedTuple

from ..devtools.builder.files import digest
from ..devtools.builder.runtime import STATIC, update_runtime

ENTRY = "webmcp.js"
BROTLI = Path(__file__).with_name("brotli")
"""Copies of the files that a first call needs, under their hashes. Building a wheel writes them."""
# `mimetypes` depends on the machine, and on Windows often calls a script text/plain. These all compress well.
_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
_GZIPPED_WASM = "pyodide.asm.wasm"
"""A copy of pyodide.plain.wasm that the page unpacks itself, if its host does not compress."""


class FileResponse(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


@functools.cache
def runtime_paths() -> dict[str, Path]:
    """Return the runtime's files, by their paths from its root."""
    update_runtime()
    return {path.relative_to(STATIC).as_posix(): path for path in sorted(STATIC.rglob("*")) if path.is_file()}


@functools.cache
def entry_query() -> str:
    """Return the query that names this version of the entry script, so that no page has to revalidate it."""
    return f"v={digest(runtime_paths()[ENTRY].read_bytes())}"


def versioned(url: str) -> str:
    """Return the address at which browsers may keep a file of the runtime for good."""
    return f"{url}?{entry_query()}" if url.endswith(f"/{ENTRY}") else url


def serve(path: str, accept_encoding: str = "", if_none_match: str = "", query: str = "") -> FileResponse:
    """Answer a GET for a path from the runtime's root. This reads files, so keep it off an event loop."""
    file = runtime_paths().get(path)
    if not file:
        return FileResponse(404, {"Content-Type": "text/plain"}, b"pywebmcp has no such file.")
    is_hashed = path.startswith("runtime/")
    version = file.parent.name if is_hashed else digest(file.read_bytes())
    never_changes = is_hashed or (path == ENTRY and query == entry_query())
    headers = {
        "Content-Type": _MEDIA_TYPES.get(file.suffix, "application/octet-stream"),
        "Cache-Control": "public, max-age=31536000, immutable" if never_changes else "no-cache",
        "ETag": f'W/"{version}"',
        "Vary": "Accept-Encoding",
    }
    if f'"{version}"' in if_none_match:
        return FileResponse(304, headers, b"")
    if _accepts(accept_encoding, "br") and (copy := BROTLI / f"{version}.br").is_file():
        return FileResponse(200, headers | {"Content-Encoding": "br"}, copy.read_bytes())
    if _accepts(accept_encoding, "gzip") and file.suffix in _MEDIA_TYPES and file.name != _GZIPPED_WASM:
        return FileResponse(200, headers | {"Content-Encoding": "gzip"}, _gzipped(file))
    return FileResponse(200, headers, file.read_bytes())


def _accepts(accept_encoding: str, encoding: str) -> bool:
    return bool(re.search(rf"\b{encoding}\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", accept_encoding, re.IGNORECASE))


@functools.cache
def _gzipped(file: Path) -> bytes:
    if file.name == "pyodide.plain.wasm":
        return next(STATIC.glob(f"runtime/*/{_GZIPPED_WASM}")).read_bytes()
    return gzip.compress(file.read_bytes(), mtime=0)
