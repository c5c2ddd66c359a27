"""A web site on three loopback origins. It serves the bundle, the tests' scripts and what a test adds."""

import contextlib
import functools
import json
import mimetypes
import queue
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parent.parent.parent
TESTS = ROOT / "tests"
LIB = TESTS / "browser/lib"
ALLOW_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}


@functools.cache
def library(name):
    """Return tests/browser/lib/NAME with the packages that it imports, as one classic script."""
    command = [ROOT / "node_modules/.bin/esbuild", LIB / name, "--bundle", "--format=iife"]
    command += ["--minify", "--define:process.env.NODE_ENV='development'"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def read_json(request):
    return json.loads(request.rfile.read(int(request.headers["Content-Length"])))


class Site:
    """`origin`, `other` and `third` serve the same paths. `requests` lists the paths requested from any."""

    def __init__(self, bundle):
        self.bundle = bundle
        self.requests = []
        self.closed = threading.Event()
        self._routes = {}
        self._servers = [self._listen() for _ in range(3)]
        origins = (f"http://127.0.0.1:{server.server_port}" for server in self._servers)
        self.origin, self.other, self.third = origins

    def add(self, path, body, headers=None, status=200):
        """Serve text or bytes at a path and return its URL. A function gets the request, and answers it."""
        path = "/" + path.removeprefix("/")
        self._routes[path] = (body, headers or {}, status)
        return self.origin + path

    def inbox(self, path):
        """Return a queue of the JSON that pages post to a path."""
        posted = queue.Queue()

        def receive(request):
            posted.put(read_json(request))
            request.send_response(204)
            request.end_headers()

        self.add(path, receive)
        return posted

    def remove(self, path):
        del self._routes[path]

    def close(self):
        self.closed.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _find(self, path):
        if path in self._routes:
            return self._routes[path]
        folder, _, name = path[1:].partition("/")
        if folder == "webmcp" and (self.bundle / name).is_file():
            return (self.bundle / name).read_bytes(), ALLOW_ANY_ORIGIN, 200
        if folder == "lib" and (LIB / name).is_file():
            return library(name), ALLOW_ANY_ORIGIN, 200
        if folder == "tests" and name.endswith(".js") and (TESTS / name).is_file():
            return (TESTS / name).read_text("utf-8"), ALLOW_ANY_ORIGIN, 200
        # Chromium asks for this by itself, and would log a 404 as an error.
        return b"", {}, 204 if path == "/favicon.ico" else 404

    def _answer(self, request):
        path = unquote(urlsplit(request.path).path)
        self.requests.append(path)
        body, headers, status = self._find(path)
        if callable(body):
            body(request)
            return
        kind = mimetypes.guess_type(path)[0] or ("application/octet-stream" if "." in path else "text/html")
        if isinstance(body, str):
            body, kind = body.encode(), f"{kind}; charset=utf-8"
        headers = {name.title(): value for name, value in headers.items()}
        request.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(body)

    def _listen(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with contextlib.suppress(ConnectionError):
                    site._answer(self)

            do_POST = do_DELETE = do_OPTIONS = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        server = Server(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server
