"""Serves a folder on loopback, with the bundle at /webmcp/."""

import contextlib
import functools
import gzip
import io
import os
from collections.abc import Callable
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote, urlsplit

from .builder.errors import BuildError
from .builder.output import Bundle

DEMO_PAGE = Path(__file__).parent / "demo_page"
DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"

# The system's MIME table may lack these types or, on Windows, have them wrong.
MIME_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".py": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}

# Compress as a real host does, so that the inspector and DevTools show the sizes that visitors download.
COMPRESSED_SUFFIXES = (".js", ".mjs", ".wasm")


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
        path = unquote(urlsplit(self.path).path)
        host = self.headers.get("Host", "").partition(":")[0].lower()
        # Check the host against DNS rebinding, by which any site could read the folder.
        if host not in (LOOPBACK, "localhost") and not host.endswith(".localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.url} instead")
        elif "/." in path.replace("/.well-known/", "/") or "\0" in path:
            self.send_error(HTTPStatus.NOT_FOUND, explain="Hidden files are not served")
        elif path.startswith("/webmcp/"):
            return self._send_bundled(path.removeprefix("/webmcp/"))
        else:
            return super().send_head()
        return None

    def _send_bundled(self, name: str) -> BinaryIO | None:
        if self.server.refresh and not name.startswith("runtime/"):
            self.server.refresh()
        content = self.server.bundle.files.get(name)
        if content is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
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
