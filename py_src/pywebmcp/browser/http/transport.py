"""Sends one request through the browser. A failure is a `TimeoutError` or a `ConnectionError`."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple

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


class Response(NamedTuple):
    status: int
    reason: str
    url: str
    """Where the redirects ended."""
    headers: dict[str, str]
    body: bytes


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
    """Block the thread until the response is complete. This needs no JSPI."""
    js: Any = import_module("js")

    # On the page's thread, a blocking request can have neither a time limit nor a binary response.
    in_worker = not hasattr(js, "document")
    with _failures(request):
        xhr = js.XMLHttpRequest.new()
        xhr.open(request.method, request.url, False)
        if in_worker:
            xhr.responseType = "arraybuffer"
            xhr.timeout = max(1, round(request.timeout * 1000)) if request.timeout else 0
        else:
            xhr.overrideMimeType("text/plain; charset=x-user-defined")
        for name, value in _headers(request):
            xhr.setRequestHeader(name, value)
        xhr.send(_body(request))
    body = xhr.response.to_bytes() if in_worker else _bytes_of_text(xhr, js.origin)
    headers = (line.partition(": ")[::2] for line in xhr.getAllResponseHeaders().split("\r\n") if line)
    return _response(request, xhr, xhr.responseURL, headers, body)


def _bytes_of_text(xhr: Any, origin: str) -> bytes:
    """Undo x-user-defined, or else the UTF-8 or UTF-16 that a byte order mark made the browser use."""
    text: str = xhr.response
    is_decoded = bool(re.search("[^\x00-\x7f\uf780-\uf7ff]", text))
    # Another origin may hide that it compressed the body, so its length alone proves nothing.
    has_true_length = xhr.responseURL.startswith(f"{origin}/") and not xhr.getResponseHeader(
        "content-encoding"
    )
    if text and (is_decoded or has_true_length):
        length = xhr.getResponseHeader("content-length")
        if length != str(len(text)):
            for encoding in ("utf-8-sig", "utf-16"):
                if length == str(len(marked := text.encode(encoding))):
                    return marked
    # x-user-defined puts each byte in the low half of a UTF-16 code unit.
    return text.encode("utf-8-sig") if is_decoded else text.encode("utf-16-le")[::2]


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
                headers=to_js(_headers(request)),
                body=_body(request),
                signal=controller.signal,
            )
            response = await asyncio.wait_for(pending, request.timeout)
            if response.body:
                reader = response.body.getReader()
                while not (chunk := await asyncio.wait_for(reader.read(), request.timeout)).done:
                    chunks.append(chunk.value.to_bytes())
    except BaseException:
        controller.abort()
        raise
    return _response(request, response, response.url, response.headers.entries(), b"".join(chunks))


def _headers(request: Request) -> list[list[str]]:
    pairs = (
        [each.decode("latin-1") if isinstance(each, bytes) else str(each) for each in pair]
        for pair in request.headers.items()
    )
    return [pair for pair in pairs if pair[0].lower() not in _BROWSER_HEADERS]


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

    from ...authoring.http import without_query

    label = f"{request.method} {without_query(request.url)}"
    try:
        yield
    except (TimeoutError, JsException) as error:
        if isinstance(error, TimeoutError) or error.name == "TimeoutError":
            raise TimeoutError(f"{label} timed out after {request.timeout} seconds.") from None
        cause = error.message.replace(request.url, without_query(request.url)).rstrip(".")
        raise ConnectionError(
            f"{label} got no response ({cause}). Check the address and the network, "
            "that the server allows this origin with CORS, and the CSP's connect-src."
        ) from None
