"""The messages that pass to and from the in-page client, and the errors of a request. No I/O."""

import itertools
import json
import re
import secrets
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from pywebmcp.core import integers
from pywebmcp.core.call import Json as Json
from pywebmcp.core.errors import ProtocolError
from pywebmcp.core.results import FORM_SENT, text_result
from pywebmcp.core.version import VERSION
from pywebmcp.devtools.client import page_json
from pywebmcp.devtools.client.redaction import redact_urls_in
from pywebmcp.mcp import jsonrpc
from pywebmcp.mcp.hints import translate_consequential_hint

SCRIPT = files(__package__).joinpath("client.js").read_text(encoding="utf-8")

# The in-page client's own notifications, sent when the tab server starts and stops.
READY = "pywebmcp/ready"
STOPPED = "pywebmcp/stopped"

# How much longer than the timeout Python may take to start.
EXTRA_START_SECONDS = 60

# The newest revision that every runtime supports.
REVISION = "2025-11-25"

# How many times the page may navigate while a client looks for the server.
MAX_REDIRECTS = 20

# The causes of `interrupted`.
NAVIGATED = "The page navigated"
SERVER_STOPPED = "The page stopped its MCP server"


class PageError(Exception):
    """The page cannot be reached or did not answer, or `FakePage.call_python` failed."""

    def __init__(self, message: str) -> None:
        super().__init__(redact_urls_in(message))


class RequestInterrupted(PageError):
    """A request was sent, and the document or its server went away before it responded."""


class PageFrozen(RequestInterrupted):
    """The page stayed busy after a request was cancelled."""


class NothingAvailable(PageError):
    """The tab works, but its document has no server, no tools, or an origin that is not allowed."""


class NoApi(NothingAvailable):
    """The document has no WebMCP API."""


class RequestFailed(ProtocolError):
    """The page answered with a JSON-RPC error."""


class RequestFactory:
    """Creates requests with ids that no other client on the channel uses."""

    def __init__(self) -> None:
        self.prefix = f"pywebmcp-{secrets.token_hex(6)}-"
        self._numbers = itertools.count(1)

    def create(self, method: str, params: Json | None) -> Json:
        return {**notification(method, params), "id": f"{self.prefix}{next(self._numbers)}"}


def script_options(requests: RequestFactory, channel: str | None) -> Json:
    """The argument of `SCRIPT`."""
    error_codes = {
        "methodNotFound": jsonrpc.METHOD_NOT_FOUND,
        "invalidParams": jsonrpc.INVALID_PARAMS,
        "internalError": jsonrpc.INTERNAL_ERROR,
    }
    return {"idPrefix": requests.prefix, "channel": channel, "errorCodes": error_codes, "formSent": FORM_SENT}


def notification(method: str, params: Json | None = None) -> Json:
    return {"jsonrpc": "2.0", "method": method, **({} if params is None else {"params": params})}


def cancellation(request: Json) -> Json:
    return notification("notifications/cancelled", {"requestId": request["id"]})


def initialize_params(capabilities: Json, revision: str = REVISION) -> Json:
    client = {"name": "pywebmcp", "version": VERSION}
    return {"protocolVersion": revision, "capabilities": capabilities, "clientInfo": client}


def encode(message: Json) -> str:
    """JSON text for the page. Raises `ValueError` for a number that would not arrive as it is."""
    text = json.dumps(message)
    if integers.may_have_large(text) or "NaN" in text or "Infinity" in text:
        integers.check_exact(message, "The message")
    return text


def decode_messages(texts: Any) -> list[Json]:
    """The messages that the in-page client returned. A reply that cannot be read becomes an error reply."""
    messages = []
    for text in texts if isinstance(texts, list) else []:
        try:
            message = page_json.decode(text)
        except ValueError as cause:
            request_id = re.search(r'"id":"(pywebmcp-[0-9a-f]+-\d+)"', str(text))
            error = {"code": jsonrpc.INTERNAL_ERROR, "message": f"The page's answer is refused: {cause}."}
            message = request_id and {"jsonrpc": "2.0", "id": request_id[1], "error": error}
        if isinstance(message, dict) and isinstance(message.get("method", ""), str):
            messages.append(message)
    return messages


def parse_arguments(text: str | bytes) -> Json:
    """A tool's arguments from JSON text. Raises `ValueError`."""

    def reject_constant(constant: str) -> Any:
        raise ValueError(f"{constant} is not JSON")

    example = 'Write a JSON object, such as {"text": "milk"}.'
    try:
        arguments = json.loads(text, parse_constant=reject_constant)
        json.dumps(
            arguments, allow_nan=False
        )  # A number such as 1e999 parses as infinity, which is not JSON.
    except ValueError as error:
        raise ValueError(f"The arguments are not JSON ({error}). {example}") from None
    if not isinstance(arguments, dict):
        raise ValueError(f"The arguments are not an object. {example}")
    return arguments


def result_of(method: str, reply: Json) -> Json:
    """The result in the reply to a request. Raises `RequestFailed` if it holds an error."""
    match reply:
        case {"error": {"code": int(code), "message": str(message)} as error}:
            raise RequestFailed(code, message, error.get("data"))
        case {"result": {"metadata": {"navigationInterrupted": True}}}:
            # Before version 5, @mcp-b/global reports a call that navigation interrupted as a success.
            raise interrupted(NAVIGATED)
        case {"result": {"tools": list(tools)} as result} if method == "tools/list":
            # Our runtime has done this already, but the browser's API and other runtimes have not.
            tools = [translate_consequential_hint(tool) if isinstance(tool, dict) else tool for tool in tools]
            return {**result, "tools": tools}
        case {"result": {"content": content}} if method == "tools/call" and not isinstance(content, list):
            raise PageError("The page's answer to tools/call is not valid MCP (content is not a list).")
        case {"result": dict(result)}:
            return result
    raise PageError(f"The page sent a reply that is not JSON-RPC: {json.dumps(reply)[:200]}")


def interrupted(cause: str) -> RequestInterrupted:
    return RequestInterrupted(
        f"{cause} before it answered. The request may or may not have taken effect, and was not sent "
        "again: check the page's state before you repeat it."
    )


@dataclass
class Timeout:
    """How long a client waits for a page, and the errors when that is not enough."""

    seconds: float
    setting: str
    """The name under which the user sets `seconds`."""
    frozen_seconds: float
    """How much longer a page that runs no script has, before it counts as frozen."""
    restarts_at_message: bool = False

    @property
    def start_seconds(self) -> float:
        return self.seconds + EXTRA_START_SECONDS

    def request_error(self, name: str) -> PageError:
        return self._error(
            f"The page did not answer {name} in {self.seconds:g} s, so the request was cancelled."
        )

    def start_error(self) -> PageError:
        return self._error(
            f"The page's Python did not finish starting in {self.start_seconds:g} s. Look for a download "
            "or a top-level await that never ends."
        )

    def frozen_error(self) -> PageError:
        return self._error(
            f"The page has been frozen for {self.seconds:g} s. Look for a script or a Python file that never "
            "ends."
        )

    def load_error(self, url: str) -> PageError:
        return self._error(f"{url} did not load in {self.seconds:g} s.")

    def navigation_error(self) -> PageError:
        return self._error(
            f"The next page is still loading after {self.seconds:g} s. Its server may have acted on the "
            "request, so check before you repeat it."
        )

    def _error(self, problem: str) -> PageError:
        return PageError(f"{problem} If it needs longer, raise {self.setting}.")


def too_many_redirects(url: str) -> PageError:
    return PageError(f"{url} keeps navigating. Use the address that it finally redirects to.")


def error_result(message: str) -> Json:
    return text_result(page_json.well_formed(message), is_error=True)


def text_of(result: Json) -> str:
    return "\n".join(block["text"] for block in result.get("content", []) if block.get("type") == "text")


def check_connection(state: str, url: str) -> None:
    """Raises `NothingAvailable` unless the in-page client's `connect` found a server or the native API."""
    if state == "unresponsive":
        raise NothingAvailable(
            f"{url} has a WebMCP runtime, but its tab server does not answer. If the page sets a channel "
            "id, pass the same one as the channel. If it limits the allowed origins, add its own origin."
        )
    if state == "stopped":
        raise NothingAvailable(f"{url} stopped its MCP server. Its tools come back when it starts one again.")
    if state == "absent":
        raise NoApi(
            f"{url} has no WebMCP API. Check that the page loads webmcp.js, or use a Chromium that has "
            "native WebMCP and an https or localhost address."
        )
