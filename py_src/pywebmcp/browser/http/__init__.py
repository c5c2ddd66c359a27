"""Makes Python's HTTP libraries send through the browser, since it has no sockets.

Each library is adapted when it is imported. Nothing here uses `js` before the first request, so that the
build can record a file that imports one.
"""

from . import for_httpx, for_requests, for_urllib
from .import_hooks import after_import, import_without_js


def install() -> None:
    after_import("urllib.request", for_urllib.adapt)
    after_import("httpx", for_httpx.adapt)
    after_import("requests.sessions", for_requests.adapt_sessions)
    after_import("urllib3.poolmanager", for_requests.adapt_pool_manager)
    after_import("urllib3.contrib.emscripten.connection", for_requests.adapt_connection)
    # Its top level looks at the page, to start a worker for streaming that we do not use.
    import_without_js("urllib3.contrib.emscripten.fetch")
