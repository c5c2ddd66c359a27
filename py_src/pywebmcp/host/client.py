"""What the bridge and the pytest plugin share: the in-page client, its messages and its failures. No I/O."""

import itertools
import json
import secrets
from importlib.resources import files
from typing import Any

from pywebmcp.core.version import VERSION

Json = dict[str, Any]

SCRIPT = files(__package__).joinpath("client.js").read_text(encoding="utf-8")
CONNECT = "(client, ms) => client.connect(ms)"
SEND = "(client, text) => client.send(text)"
RECEIVE = "(client, ms) => client.receive(ms)"
DRAIN = "client => client.drain()"
# One evaluation, so that the answer of a tool that navigates is awaited before the tool runs.
EXCHANGE = "(client, [text, ms]) => (client.send(text), client.receive(ms))"

# The in-page client's own notifications, for a tab server that comes and goes.
READY = "pywebmcp/ready"
STOPPED = "pywebmcp/stopped"

# The newest revision that every runtime speaks.
REVISION = "2025-11-25"

# How many documents may come and go while a client looks for the server.
MAX_REDIRECTS = 20

INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602

NAVIGATED = "The page navigated"
SHUT_DOWN = "The page stopped its MCP server"


class PageError(Exception):
    """The page cannot be reached, or did not answer."""


class RequestFailed(Exception):
    """The page answered with a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.data = data


class Requests:
    """Makes requests under ids that no other client on the channel uses."""

    def __init__(self) -> None:
        self.prefix = f"pywebmcp-{secrets.token_hex(6)}-"
        self._numbers = itertools.count(1)

    def make(self, method: str, params: Json | None) -> Json:
        return {**notification(method, params), "id": f"{self.prefix}{next(self._numbers)}"}


def notification(method: str, params: Json | None = None) -> Json:
    return {"jsonrpc": "2.0", "method": method, **({} if params is None else {"params": params})}


def cancellation(request: Json) -> Json:
    return notification("notifications/cancelled", {"requestId": request["id"]})


def greeting(capabilities: Json, revision: str = REVISION) -> Json:
    """The params of `initialize`."""
    client = {"name": "pywebmcp", "version": VERSION}
    return {"protocolVersion": revision, "capabilities": capabilities, "clientInfo": client}


def encode(message: Json) -> str:
    return json.dumps(message, allow_nan=False)


def parse_arguments(text: str | bytes) -> Json:
    """A tool's arguments from JSON text. Raises `ValueError`."""

    def refuse(constant: str) -> Any:
        raise ValueError(f"{constant} is not JSON")

    example = 'Write a JSON object, such as {"text": "milk"}.'
    try:
        arguments = json.loads(text, parse_constant=refuse)
        encode(arguments)  # A number such as 1e999 parses, and cannot be written.
    except ValueError as error:
        raise ValueError(f"The arguments are not JSON ({error}). {example}") from None
    if not isinstance(arguments, dict):
        raise ValueError(f"The arguments are not an object. {example}")
    return arguments


def result_of(reply: Json) -> Json:
    """The result in a reply. Raises `RequestFailed` if it holds an error."""
    match reply:
        case {"error": {"code": int(code), "message": str(message)} as error}:
            raise RequestFailed(code, message, error.get("data"))
        case {"result": {"metadata": {"navigationInterrupted": True}}}:
            # Before version 5, @mcp-b/global reports a call that navigation cut off as a success.
            raise cut_off(NAVIGATED)
        case {"result": dict(result)}:
            return result
    raise PageError(f"The page sent a reply that is not JSON-RPC: {json.dumps(reply)[:200]}")


class CutOff(PageError):
    """A request was sent, and whoever should have answered it is gone."""


def cut_off(cause: str) -> CutOff:
    return CutOff(
        f"{cause} before it answered. The request may or may not have taken effect, and was not sent "
        "again: check the page's state before you repeat it."
    )


def no_answer(method: str, seconds: float, setting: str) -> PageError:
    return PageError(
        f"The page did not answer {method} in {seconds:g} s, so the request was cancelled. "
        f"If it needs longer, raise {setting}."
    )


def restless(url: str) -> PageError:
    return PageError(f"{url} keeps navigating. Use the address at which it comes to rest.")


def is_crash(message: str) -> bool:
    """Whether a Playwright error says that the tab crashed. Playwright has no class for that."""
    return "crashed" in message


def error_result(message: str) -> Json:
    return {"content": [{"type": "text", "text": message}], "isError": True}


def text_of(result: Json) -> str:
    return "\n".join(block["text"] for block in result.get("content", []) if block.get("type") == "text")


def check_connection(state: str, url: str) -> None:
    """Raises `PageError` unless the in-page client's `connect` found someone to talk to."""
    if state == "silent":
        raise PageError(
            f"{url} has a WebMCP runtime, but its tab server does not answer. If the page sets a channel "
            "id, pass the same one as the channel. If it limits the allowed origins, add its own origin."
        )
    if state == "stopped":
        raise PageError(f"{url} stopped its MCP server. Its tools come back when it starts one again.")
    if state == "absent":
        raise PageError(
            f"{url} has no WebMCP API. Check that the page loads webmcp.js, or use a Chromium that has "
            "native WebMCP and an https or localhost address."
        )
