"""Streamable HTTP in front of a page's tab transport, for the conformance suite alone.

It handles only what belongs to HTTP: hosts, headers, statuses, and which stream a message goes on.
"""

import base64
import json
import queue
import select
from itertools import count
from urllib.parse import urlsplit

from support.site import read_json

PREFIX = "io.modelcontextprotocol/"
MODERN = "2026-07-28"
STATUSES = {-32020: 400, -32021: 400, -32022: 400, -32601: 404}


def _answer(request, status, body=None, kind="application/json"):
    request.send_response(status)
    request.send_header("Content-Type", kind)
    if request.headers["MCP-Protocol-Version"] != MODERN:
        request.send_header("Mcp-Session-Id", "the-page")
    request.end_headers()
    if body is not None:
        request.wfile.write(json.dumps(body).encode())


def _is_local(headers):
    addresses = [f"//{headers['Host']}", headers.get("Origin", "//localhost")]
    return all(urlsplit(address).hostname in ("localhost", "127.0.0.1") for address in addresses)


def _meta(message):
    return message.get("params", message.get("result", {})).get("_meta", {})


def _mismatched_header(headers, message):
    """Return the name of a 2026 header that disagrees with the body, if any."""
    params = message.get("params", {})
    repeated = {"MCP-Protocol-Version": _meta(message).get(f"{PREFIX}protocolVersion")}
    repeated["Mcp-Method"] = message["method"]
    if message["method"] in ("tools/call", "prompts/get", "resources/read"):
        repeated["Mcp-Name"] = params.get("name", params.get("uri"))
    for name, value in repeated.items():
        given = headers.get(name, "").strip()
        if given.startswith("=?base64?"):
            given = base64.b64decode(given[9:-2]).decode()
        if value is not None and given != value:
            return name
    return None


class Adapter:
    def __init__(self, site):
        self._to_page = queue.Queue()
        self._streams = {}
        """The request and the queue of each open stream, by an id of our own."""
        self._ids = count()
        site.add("/to-page", lambda request: _answer(request, 200, self._to_page.get()))
        site.add("/from-page", self._route)
        self.url = site.add("/mcp", self._serve)

    def _route(self, request):
        message = read_json(request)
        key = _meta(message).get(f"{PREFIX}subscriptionId") if "method" in message else message.get("id")
        if key is None and not message.get("method", "").endswith("list_changed"):
            # Scenarios run one at a time, so progress, logs and requests belong to the latest call.
            calls = [key for key, (sent, _) in list(self._streams.items()) if sent["method"] == "tools/call"]
            key = calls[-1] if calls else None
        if stream := self._streams.get(key):
            stream[1].put(message)
        _answer(request, 204)

    def _serve(self, request):
        if not _is_local(request.headers):
            return _answer(request, 403)
        if request.command != "POST":
            return _answer(request, 405)
        message = read_json(request)
        if "id" not in message or "method" not in message:
            self._to_page.put(message)
            return _answer(request, 202)
        modern = request.headers["MCP-Protocol-Version"] == MODERN or f"{PREFIX}protocolVersion" in _meta(
            message
        )
        if modern and (header := _mismatched_header(request.headers, message)):
            error = {"code": -32020, "message": f"{header} does not match the body."}
            return _answer(request, 400, {"jsonrpc": "2.0", "id": message["id"], "error": error})
        if modern and not _meta(message).get(f"{PREFIX}protocolVersion"):
            # Only the header marks this as a 2026 request, so an invalid version marks it for the page.
            message.setdefault("params", {}).setdefault("_meta", {})[f"{PREFIX}protocolVersion"] = False
        key = f"http-{next(self._ids)}"
        self._streams[key] = message, queue.Queue()
        self._to_page.put({**message, "id": key})
        try:
            return self._stream(request, key, modern)
        finally:
            del self._streams[key]

    def _stream(self, request, key, modern):
        sent, replies = self._streams[key]
        opened = False
        while True:
            try:
                reply = replies.get(timeout=0.1)
            except queue.Empty:
                if select.select([request.connection], [], [], 0)[0]:
                    # A stream that the client closes is its cancellation.
                    cancel = {"method": "notifications/cancelled", "params": {"requestId": key}}
                    return self._to_page.put({"jsonrpc": "2.0", **cancel})
                continue
            reply = json.loads(json.dumps(reply).replace(f'"{key}"', json.dumps(sent["id"])))
            if modern and not opened and (error := reply.get("error")):
                return _answer(
                    request, 400 if "_meta" in error["message"] else STATUSES.get(error["code"], 200), reply
                )
            if not opened:
                opened = True
                _answer(request, 200, kind="text/event-stream")
            request.wfile.write(f"data: {json.dumps(reply)}\n\n".encode())
            if "method" not in reply:
                return None
