"""Replaces the step of `urllib.request` that opens a socket. Its handlers and errors stay as they are."""

from io import BytesIO
from types import SimpleNamespace
from typing import Any

from . import transport


def adapt(module: Any) -> None:
    def do_open(handler: Any, connection_class: Any, request: Any, **options: Any) -> Any:
        timeout = request.timeout if isinstance(request.timeout, int | float) else None
        method, headers = request.get_method(), dict(request.header_items())
        body = transport.read_body(request.data)
        try:
            answer = transport.send(transport.Request(method, request.full_url, headers, body, timeout))
        except ConnectionError as error:
            raise module.URLError(error) from None
        lines = [f"HTTP/1.1 {answer.status} {answer.reason}", *map(": ".join, answer.headers.items())]
        message = "\r\n".join([*lines, "", ""]).encode("latin-1", "replace") + answer.body
        socket = SimpleNamespace(makefile=lambda mode: BytesIO(message))
        response = module.http.client.HTTPResponse(socket, method=method)
        response.begin()
        response.url, response.msg = answer.url, response.reason
        return response

    def init_https(handler: Any, debuglevel: int | None = None, *args: Any, **options: Any) -> None:
        """Make no TLS context: the browser checks certificates."""
        module.AbstractHTTPHandler.__init__(handler, debuglevel)
        handler._context = None

    module.AbstractHTTPHandler.do_open = do_open
    module.HTTPSHandler.__init__ = init_https
