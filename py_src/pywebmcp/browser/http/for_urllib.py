"""Replaces the step of `urllib.request` that opens a socket. Its handlers and errors stay as they are."""

from io import BytesIO
from types import SimpleNamespace
from typing import Any

from . import transport

# urllib sets these again after a redirect. The browser does too, and keeps Authorization from another origin.
_MANAGED_HEADERS = {"Authorization", "Content-length", "Content-type", "Host", "Transfer-encoding"}


def adapt(module: Any) -> None:
    def follows_redirects(opener: Any, request: Any) -> bool:
        """The browser follows all or none, so it cannot ask a custom handler or hold a header back."""
        handlers = opener.handle_error.get("http", {}).get(302, [])
        held_back = request.unredirected_hdrs.keys() - _MANAGED_HEADERS
        held_back -= {name.capitalize() for name, _ in opener.addheaders}
        return [type(each) for each in handlers] == [module.HTTPRedirectHandler] and not held_back

    def do_open(handler: Any, connection_class: Any, request: Any, **options: Any) -> Any:
        timeout = request.timeout if isinstance(request.timeout, int | float) else None
        method, headers = request.get_method(), dict(request.header_items())
        body, follow = transport.read_body(request.data), follows_redirects(handler.parent, request)
        try:
            answer = transport.send(
                transport.Request(method, request.full_url, headers, body, timeout, follow)
            )
        except transport.OutcomeUnknown as error:
            # urllib keeps URLError for a request that it could not send.
            raise module.http.client.RemoteDisconnected(str(error)) from None
        except (transport.NoResponse, transport.Redirected) as error:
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
