"""MCP's Streamable HTTP for a set of tools: stateless, in plain JSON, and closed to other origins."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..core import limits
from ..core.call import Json
from ..core.errors import CallerError, LimitExceeded, ProtocolError
from ..core.version import VERSION
from ..mcp import jsonrpc, revisions
from ..mcp.connection import Connection
from ..mcp.request import NOT_A_REQUEST, Request, read_request
from ..mcp.revisions import META_PREFIX, REVISIONS
from .tools import BaseTools, RequestT

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_BATCH = 20
_BATCHING_VERSION = "2025-03-26"
_METHODS = ("initialize", "server/discover", "ping", "tools/list", "tools/call")
_SERVER_INFO = {"name": "pywebmcp", "version": VERSION}
_CAPABILITIES: Json = {"capabilities": {"tools": {}}}
_HEADERS = {"Content-Type": "application/json", "Cache-Control": "no-store"}
_LOCAL_HOST = re.compile(r"(([\w-]+\.)*localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_TOO_LARGE = f"The request's body is over the limit of 2 MiB ({MAX_BODY_BYTES} bytes)."


class Headers(Protocol):
    """A request's headers, whose names have no case."""

    def get(self, name: str, /) -> str | None: ...


@dataclass(frozen=True)
class Response:
    status: int
    body: str = ""
    headers: dict[str, str] = field(default_factory=_HEADERS.copy)


def refuse(method: str, headers: Headers, host: str, *, local_only: bool) -> Response | None:
    """Return the response to a request whose body must not even be read, or else `None`.

    `local_only` is for debug mode where the framework does not check `Host`: by DNS rebinding, any site
    could otherwise be the same origin as a developer's server.
    """
    if local_only and not _LOCAL_HOST.fullmatch(host):
        return _refusal(
            403, "In debug mode only localhost is served, unless the app lists its trusted hosts."
        )
    if _is_cross_origin(headers, host):
        return _refusal(403, "Only the site's own pages may use these tools, and this is another origin.")
    if method != "POST":
        response = _refusal(405, "This MCP endpoint takes only POST. It has no event stream and no sessions.")
        response.headers["Allow"] = "POST"
        return response
    if (headers.get("Content-Type") or "").partition(";")[0].strip().lower() != "application/json":
        return _refusal(415, "The request's Content-Type must be application/json.")
    length = headers.get("Content-Length") or ""
    return _refusal(413, _TOO_LARGE) if length.isdecimal() and float(length) > MAX_BODY_BYTES else None


async def respond(tools: BaseTools[RequestT], request: RequestT, headers: Headers, body: bytes) -> Response:
    """Answer a request that `refuse` has passed. A body need not be read beyond `MAX_BODY_BYTES` + 1."""
    if len(body) > MAX_BODY_BYTES:
        return _refusal(413, _TOO_LARGE)
    try:
        message = limits.decode(body.decode(), "The message")
    except LimitExceeded as error:
        return _refusal(400, str(error))
    except ValueError as error:
        return _error(400, None, ProtocolError(jsonrpc.PARSE_ERROR, f"The message is not JSON: {error}"))
    if not (message and isinstance(message, list) and _version(headers) == _BATCHING_VERSION):
        return await _answer(tools, request, headers, message)
    if len(message) > MAX_BATCH:
        return _refusal(400, f"A batch may have at most {MAX_BATCH} messages.")
    answers = [(await _answer(tools, request, headers, item)).body for item in message]
    return Response(200, f"[{','.join(filter(None, answers))}]") if any(answers) else Response(202)


def _is_cross_origin(headers: Headers, host: str) -> bool:
    """Browsers set both headers, and no page can. A request with neither is not a browser's."""
    if (site := headers.get("Sec-Fetch-Site")) is not None:
        return site not in ("same-origin", "none")
    origin = headers.get("Origin")
    return origin is not None and origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}")


def _version(headers: Headers) -> str:
    # The header came after 2025-03-26, so MCP has a server assume that revision without it.
    return headers.get("MCP-Protocol-Version") or _BATCHING_VERSION


async def _answer(tools: BaseTools[RequestT], request: RequestT, headers: Headers, message: Any) -> Response:
    fields: Json = message if isinstance(message, dict) else {}
    if fields.get("jsonrpc") != "2.0" or not isinstance(fields.get("method"), str):
        return _error(400, fields.get("id"), ProtocolError(jsonrpc.INVALID_REQUEST, NOT_A_REQUEST))
    if "id" not in fields:
        return Response(202)
    version, written = _version(headers), list[str]()
    try:
        is_handshake = fields["method"] == "initialize"
        revision = revisions.LATEST_LEGACY if is_handshake else revisions.by_version(version)
        rpc = read_request(fields, revision, _METHODS, written.append)
        if revision.modern or rpc.revision.modern:
            _check_headers(rpc, headers)
    except ProtocolError as error:
        # To a client of the earlier revisions, 404 says that its session has ended.
        unknown_method = 404 if version == revisions.MODERN.version else 200
        return _error(unknown_method if error.code == jsonrpc.METHOD_NOT_FOUND else 400, fields["id"], error)
    connection = Connection(written.append, _SERVER_INFO)
    connection.open_requests[rpc.id] = rpc
    try:
        connection.respond(rpc, await _result(tools, request, rpc))
    except (ProtocolError, CallerError) as error:
        connection.respond(rpc, error)
    return Response(200, written[0])


async def _result(tools: BaseTools[RequestT], request: RequestT, rpc: Request) -> Json:
    match rpc.method:
        case "tools/call":
            return await tools.call_tool(request, rpc.param("name", str), rpc.param("arguments", dict, {}))
        case "tools/list":
            rpc.check_no_cursor()
            return {"tools": await tools.list_tools(request, modern=rpc.revision.modern)}
        case "initialize":
            version = revisions.negotiate(rpc.param("protocolVersion", str)).version
            return {"protocolVersion": version, "serverInfo": _SERVER_INFO} | _CAPABILITIES
        case "server/discover":
            return {"supportedVersions": list(REVISIONS)} | _CAPABILITIES
    return {}


def _check_headers(rpc: Request, headers: Headers) -> None:
    """From 2026-07-28 headers repeat parts of the body, for proxies to act on, so the two must agree."""
    expected = {
        "MCP-Protocol-Version": rpc.meta.get(f"{META_PREFIX}protocolVersion"),
        "Mcp-Method": rpc.method,
    }
    if rpc.method == "tools/call":
        expected["Mcp-Name"] = rpc.param("name", str)
    for header, value in expected.items():
        encoded = b64encode(str(value).encode(errors="replace")).decode()
        if headers.get(header) not in (value, f"=?base64?{encoded}?="):
            raise ProtocolError(jsonrpc.HEADER_MISMATCH, f"The {header} header does not match the body.")


def _refusal(status: int, message: str) -> Response:
    return _error(status, None, ProtocolError(jsonrpc.INVALID_REQUEST, message))


def _error(status: int, request_id: Any, error: ProtocolError) -> Response:
    body = {
        "jsonrpc": "2.0",
        "id": request_id if jsonrpc.is_id(request_id) else None,
        "error": error.to_json(),
    }
    return Response(status, limits.encode(body, "The answer"))
