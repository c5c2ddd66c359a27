"""Replaces what httpx's default transports do. A client that was given another transport keeps it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from . import transport


def adapt(httpx: Any) -> None:
    class Response(httpx.Response):  # type: ignore[misc]
        url = None  # httpx would give the request's, but the browser has followed redirects.

    @contextmanager
    def failures() -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise httpx.ReadTimeout(str(error)) from None
        except transport.Redirected as error:
            raise httpx.TooManyRedirects(str(error)) from None
        except transport.OutcomeUnknown as error:
            raise httpx.ReadError(str(error)) from None
        except transport.NoResponse as error:
            raise httpx.ConnectError(str(error)) from None

    def redirect_rule(client: Any, options: dict[str, Any]) -> AbstractContextManager[None]:
        follow = options.get("follow_redirects", httpx.USE_CLIENT_DEFAULT)
        if follow is httpx.USE_CLIENT_DEFAULT:
            follow = client.follow_redirects
        return transport.following_redirects(follow and client.max_redirects > 0)

    send, send_async = httpx.Client.send, httpx.AsyncClient.send

    def send_with_redirect_rule(client: Any, request: Any, **options: Any) -> Any:
        with redirect_rule(client, options):
            return send(client, request, **options)

    async def send_async_with_redirect_rule(client: Any, request: Any, **options: Any) -> Any:
        with redirect_rule(client, options):
            return await send_async(client, request, **options)

    def to_request(request: Any, body: bytes) -> transport.Request:
        if request.url.scheme not in ("http", "https"):
            raise httpx.UnsupportedProtocol("The request's URL must start with http:// or https://.")
        timeout = request.extensions.get("timeout", {}).get("read")
        # httpx has put a user and password in a header, and a browser refuses them in a URL.
        url = str(request.url.copy_with(userinfo=b""))
        follow = transport.follows_redirects.get()
        return transport.Request(request.method, url, request.headers, body, timeout, follow)

    def to_response(answer: transport.Response) -> Any:
        headers = [(name, value.encode("latin-1", "replace")) for name, value in answer.headers.items()]
        response = Response(answer.status, headers=headers, stream=httpx.ByteStream(answer.body))
        response.url = httpx.URL(answer.url)
        return response

    def handle_request(self: Any, request: Any) -> Any:
        with failures():
            return to_response(transport.send(to_request(request, request.read())))

    async def handle_async_request(self: Any, request: Any) -> Any:
        with failures():
            return to_response(await transport.send_async(to_request(request, await request.aread())))

    def ignore_options(self: Any, *args: Any, **options: Any) -> None:
        """Connections, proxies and certificates are the browser's."""

    httpx.Client.send, httpx.AsyncClient.send = send_with_redirect_rule, send_async_with_redirect_rule
    httpx.HTTPTransport.__init__ = httpx.AsyncHTTPTransport.__init__ = ignore_options
    httpx.HTTPTransport.handle_request = handle_request
    httpx.AsyncHTTPTransport.handle_async_request = handle_async_request
    # There is no pool of connections to open and close.
    for name in ("__enter__", "__exit__", "close"):
        delattr(httpx.HTTPTransport, name)
    for name in ("__aenter__", "__aexit__", "aclose"):
        delattr(httpx.AsyncHTTPTransport, name)
