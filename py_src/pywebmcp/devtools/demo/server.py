"""Serves a folder on loopback, with the bundle at /webmcp/."""

import contextlib
import functools
import gzip
import html
import io
import os
import re
from collections.abc import Callable
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote

from ..builder.errors import BuildError
from ..builder.output import Bundle
from .hidden_files import has_hidden_name, is_hidden

DEMO_PAGE = Path(__file__).parent / "page"
DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"
INDEX_PAGES = ("index.html", "index.htm")

# The system's MIME table may lack these types or, on Windows, have them wrong.
MIME_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".py": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}

# Compress as a real host does, so that the inspector and DevTools show the sizes that visitors download.
COMPRESSED_SUFFIXES = (".js", ".mjs", ".wasm")

ENTRY_SCRIPTS = ("webmcp.js", "webmcp.mjs", "webmcp.module.js")
# This goes before webmcp.js, which must stay strict. A test or an agent that drives the browser gets the page
# without a panel over it.
OPEN_INSPECTOR = b"""
"use strict";
if (window === top && !navigator.webdriver && document.currentScript) {
  document.currentScript.dataset.webmcpInspector ??= "";
}
"""


@functools.cache
def _gzip(content: bytes) -> bytes:
    return gzip.compress(content, 6)


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    # On Windows this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, folder: Path, bundle: Bundle, port: int, refresh: Callable[[], None] | None) -> None:
        super().__init__((LOOPBACK, port), lambda *request: _Handler(*request, directory=folder))
        self.bundle = bundle
        self.refresh = refresh
        self.opens_inspector = False
        self.on_file: Callable[[Path], None] | None = None
        """Called with each file of the folder that is served."""

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"


def listen(
    folder: Path, bundle: Bundle, port: int | None, refresh: Callable[[], None] | None = None
) -> Server:
    """Listen on the given port. Without one, use the default port, or any free port if that is taken.

    `refresh` updates the bundle. It is called whenever a page loads an entry script.
    """
    if port is None:
        with contextlib.suppress(OSError):
            return Server(folder, bundle, DEFAULT_PORT, refresh)
    try:
        return Server(folder, bundle, port or 0, refresh)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None


class _Handler(SimpleHTTPRequestHandler):
    server: Server
    extensions_map = MIME_TYPES
    cache_control = "no-store"

    def send_head(self) -> BinaryIO | None:
        path = unquote(re.split("[?#]", self.path)[0])
        host = self.headers.get("Host", "").partition(":")[0].lower()
        # Check the host against DNS rebinding, by which any site could read the folder.
        if host not in (LOOPBACK, "localhost") and not host.endswith(".localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.url} instead")
        elif not self.path.startswith("/") or has_hidden_name(path):
            self._refuse()
        elif path.startswith("/webmcp/"):
            return self._send_bundled(path.removeprefix("/webmcp/"))
        else:
            return self._send_from_folder()
        return None

    def _refuse(self) -> None:
        self.send_error(HTTPStatus.NOT_FOUND, explain="Hidden files and malformed paths are not served")

    def _send_from_folder(self) -> BinaryIO | None:
        # Check the very file that the base class opens, however the request spells it.
        try:
            path = Path(self.translate_path(self.path))
            file = next((path / name for name in INDEX_PAGES if os.path.isfile(path / name)), path)
            is_refused = any(is_hidden(each, Path(self.directory)) for each in (path, file))
        except ValueError:
            # No file has this name: it holds a null, or cannot be encoded.
            is_refused = True
        if is_refused:
            self._refuse()
            return None
        if self.server.on_file and os.path.isfile(file):
            self.server.on_file(file)
        return super().send_head()

    def list_directory(self, path: "str | os.PathLike[str]") -> io.BytesIO | None:
        try:
            entries = [each for each in Path(path).iterdir() if not is_hidden(each, Path(self.directory))]
        except OSError:
            self.send_error(HTTPStatus.NOT_FOUND, explain="The folder cannot be read")
            return None
        names = sorted((each.name + ("/" if os.path.isdir(each) else "") for each in entries), key=str.lower)
        links = "".join(
            f'<li><a href="{quote(os.fsencode(name))}">{html.escape(name)}</a></li>\n' for name in names
        )
        title = f"Directory listing for {html.escape(unquote(self.path))}"
        page = f"<!doctype html>\n<title>{title}</title>\n<h1>{title}</h1>\n<ul>\n{links}</ul>\n"
        content = page.encode(errors="replace")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return io.BytesIO(content)

    def _send_bundled(self, name: str) -> BinaryIO | None:
        if self.server.refresh and name in ENTRY_SCRIPTS:
            self.server.refresh()
        content = self.server.bundle.files.get(name)
        if content is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        if self.server.opens_inspector and name == "webmcp.js":
            content = OPEN_INSPECTOR + content
        if name.startswith("runtime/"):
            self.cache_control = "max-age=31536000, immutable"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", self.guess_type(name))
        if name.endswith(COMPRESSED_SUFFIXES) and "gzip" in self.headers.get("Accept-Encoding", ""):
            content = _gzip(content)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        return io.BytesIO(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", self.cache_control)
        super().end_headers()

    def handle(self) -> None:
        # A page that is reloaded while Python downloads closes the connection.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        if isinstance(code, int) and code >= HTTPStatus.BAD_REQUEST:
            self.log_message('"%s" %d', self.requestline, code)

    def log_error(self, format: str, *args: object) -> None:
        """Do nothing: `log_request` reports the same errors, with their paths."""
