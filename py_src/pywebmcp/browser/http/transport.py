"""Sends one request through the browser, with `fetch` wherever Python can wait for it."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple

from ...authoring import http

# The libraries add these. A browser sets them itself, and User-Agent would cause a CORS preflight.
_BROWSER_HEADERS = {
    "accept-encoding",
    "connection",
    "content-length",
    "host",
    "transfer-encoding",
    "user-agent",
}
# These describe the body before the browser decoded it.
_ENCODING_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}


class Request(NamedTuple):
    method: str
    url: str
    headers: Mapping[str, Any]
    body: bytes
    timeout: float | None
    follow_redirects: bool


class Response(NamedTuple):
    status: int
    reason: str
    url: str
    """Where the redirects ended."""
    headers: dict[str, str]
    body: bytes


class Redirected(Exception):
    """The request was not to follow redirects, and a browser hides a redirect's status and headers."""

    def __init__(self, request: Request) -> None:
        super().__init__(
            f"{http.describe_redirect(request.method, request.url)} A browser does not show Python the "
            "redirect itself. Request the final address, or let the library follow redirects."
        )


class NoResponse(ConnectionError):
    """A browser does not say whether the request was sent."""


class OutcomeUnknown(NoResponse):
    """The request's method is not safe, so sending it again could repeat its effect."""


follows_redirects = ContextVar("follows_redirects", default=False)
"""The libraries follow redirects above their connections, and so tell those nothing about them."""


@contextmanager
def following_redirects(follow: bool) -> Iterator[None]:
    token = follows_redirects.set(follow)
    try:
        yield
    finally:
        follows_redirects.reset(token)


def read_body(body: Any) -> bytes:
    """Return the bytes of a body that is text, a buffer, a file or a sequence of chunks."""
    if hasattr(body, "read"):
        body = body.read()
    if isinstance(body, str):
        return body.encode()
    try:
        return b"" if body is None else bytes(memoryview(body))
    except TypeError:
        return b"".join(map(read_body, body))


def send(request: Request) -> Response:
    """Return once the response is complete. With JSPI, other tasks run meanwhile."""
    from pyodide.ffi import can_run_sync

    from ..blocking import wait

    return wait(send_async(request)) if can_run_sync() else _send_without_jspi(request)


async def send_async(request: Request) -> Response:
    from pyodide.ffi import to_js

    js: Any = import_module("js")
    controller = js.AbortController.new()
    chunks: list[bytes] = []
    try:
        with _failures(request):
            pending = js.fetch(
                request.url,
                method=request.method,
                headers=to_js(list(_checked_headers(request).items())),
                body=_body(request),
                cache="no-store",
                redirect="follow" if request.follow_redirects else "manual",
                signal=controller.signal,
            )
            response = await asyncio.wait_for(pending, request.timeout)
            if response.type == "opaqueredirect":
                raise Redirected(request)
            if response.body:
                reader = response.body.getReader()
                while not (chunk := await asyncio.wait_for(reader.read(), request.timeout)).done:
                    chunks.append(chunk.value.to_bytes())
    except BaseException:
        controller.abort()
        raise
    return _response(request, response, response.url, response.headers.entries(), b"".join(chunks))


def _send_without_jspi(request: Request) -> Response:
    """Block the thread in an `XMLHttpRequest`, and raise where its answer may differ from `fetch`'s."""
    js: Any = import_module("js")
    headers = _checked_headers(request)
    # On the page's thread, a blocking request can have neither a time limit nor a binary response.
    in_worker = not hasattr(js, "document")
    with _failures(request):
        url = js.URL.new(request.url)
        url.hash = ""
        # Another origin would have to allow this header with CORS.
        if url.origin == js.origin:
            headers.setdefault("cache-control", "no-cache, no-store")
        xhr = js.XMLHttpRequest.new()
        xhr.open(request.method, url.href, False)
        if in_worker:
            xhr.responseType = "arraybuffer"
            xhr.timeout = max(1, round(request.timeout * 1000)) if request.timeout else 0
        else:
            xhr.overrideMimeType("text/plain; charset=x-user-defined")
        for name, value in headers.items():
            xhr.setRequestHeader(name, value)
        xhr.send(_body(request))
    if xhr.responseURL != url.href and not request.follow_redirects:
        raise Redirected(request)
    received = dict(line.partition(": ")[::2] for line in xhr.getAllResponseHeaders().splitlines())
    if request.method in ("GET", "HEAD") and "cache-control" not in headers and _is_reusable(received):
        raise _needs_jspi(request, "may have come from the browser's cache")
    if in_worker:
        body = xhr.response.to_bytes()
    elif _was_decoded(xhr.response, received, xhr.responseURL.startswith(f"{js.origin}/")):
        raise _needs_jspi(request, "starts with a byte order mark, so the browser changed its bytes")
    else:
        # x-user-defined puts each byte in the low half of a UTF-16 code unit.
        body = xhr.response.encode("utf-16-le")[::2]
    return _response(request, xhr, xhr.responseURL, received.items(), body)


def _is_reusable(headers: Mapping[str, str]) -> bool:
    """Whether a cache may serve a response with these headers without asking the server."""
    control = headers.get("cache-control", "").lower()
    if re.search(r"no-store|no-cache|max-age=0\b", control):
        return False
    return "max-age" in control or "expires" in headers or "last-modified" in headers


def _was_decoded(text: str, headers: Mapping[str, str], is_same_origin: bool) -> bool:
    """Whether a byte order mark overrode x-user-defined, which gives one of 256 characters for each byte."""
    # Another origin may hide that it compressed the body, so its length proves nothing.
    if text and is_same_origin and "content-length" in headers and "content-encoding" not in headers:
        return headers["content-length"] != str(len(text))
    return bool(re.search("[^\x00-\x7f\uf780-\uf7ff]", text))


def _needs_jspi(request: Request, problem: str) -> RuntimeError:
    return RuntimeError(
        f"The response to {request.method} {http.without_query(request.url)} {problem}. A blocking request "
        "cannot prevent that without JSPI. Use httpx.AsyncClient or page.fetch."
    )


def _checked_headers(request: Request) -> dict[str, str]:
    """Return the headers to send, or raise `ValueError` if the browser would send a different request."""

    def text(value: Any) -> str:
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)

    headers = {text(name).lower(): text(value) for name, value in request.headers.items()}
    if request.body and request.method in ("GET", "HEAD"):
        raise ValueError(
            f"A browser cannot send a body with {request.method}. Use POST, or put the data in the query."
        )
    http.check_headers(request.url, headers)
    return {name: value for name, value in headers.items() if name not in _BROWSER_HEADERS}


def _body(request: Request) -> Any:
    from pyodide.ffi import to_js

    return to_js(request.body) if request.body else None


def _response(request: Request, source: Any, url: str, pairs: Iterable[Any], body: bytes) -> Response:
    headers = dict(map(tuple, pairs))
    if request.method != "HEAD":
        headers = {name: value for name, value in headers.items() if name not in _ENCODING_HEADERS}
        headers["content-length"] = str(len(body))
    return Response(source.status, source.statusText, url, headers, body)


@contextmanager
def _failures(request: Request) -> Iterator[None]:
    from pyodide.ffi import JsException

    address = http.without_query(request.url)
    try:
        yield
    except (TimeoutError, JsException) as error:
        if isinstance(error, TimeoutError) or error.name == "TimeoutError":
            message = f"{request.method} {address} timed out after {request.timeout} seconds."
            raise TimeoutError(message) from None
        cause = error.message.replace(request.url, address).rstrip(".")
        failure = NoResponse if request.method in http.SAFE_METHODS else OutcomeUnknown
        raise failure(
            f"{http.describe_failure(request.method, request.url)} ({cause}). Check the address and the "
            "network, that the server allows this origin with CORS, and the CSP's connect-src."
        ) from None
