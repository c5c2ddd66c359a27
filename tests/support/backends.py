"""Servers for a page to use as its backend: a small one whose answers a test controls, and real ones."""

import http.client
import json
import os
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

from support.site import TESTS, read_json

CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "*, authorization",
}


def reply(request, status=200, body="", kind="application/json", **headers):
    request.send_response(status)
    for name, value in {"Content-Type": kind, **CORS, **headers}.items():
        request.send_header(name, value)
    request.end_headers()
    request.wfile.write(body.encode())


def text(value, **more):
    return {"content": [{"type": "text", "text": value}], **more}


class SmallBackend:
    """Speaks 2026-07-28 at /mcp, in pages of one tool. A tool is a result, or a function of the request."""

    def __init__(self, site, **tools):
        self.tools = tools
        self.received = []
        """Each request's message and headers."""
        self.refuse = None
        """If set, this function answers every request."""
        site.add("/mcp", self._answer)

    @property
    def calls(self):
        return [each["params"]["name"] for each, _ in self.received if each["method"] == "tools/call"]

    def _answer(self, request):
        if request.command == "OPTIONS":
            reply(request, 204)
            return
        message = read_json(request)
        self.received.append((message, request.headers))
        if self.refuse:
            self.refuse(request)
            return
        params = message["params"]
        if message["method"] == "tools/list":
            names, start = list(self.tools), int(params.get("cursor", 0))
            result = {"tools": [{"name": name, "inputSchema": {}} for name in names[start : start + 1]]}
            result |= {"nextCursor": str(start + 1)} if start + 1 < len(names) else {}
        elif callable(result := self.tools[params["name"]]):
            result = result(request)
        if result:
            answer = {"jsonrpc": "2.0", "id": message["id"], "result": {"resultType": "complete", **result}}
            reply(request, body=json.dumps(answer))


@contextmanager
def real_server(library, *options, path=""):
    """Run tests/cases/servers/over_http.py, and yield a function that forwards a site's request to it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = TESTS / "cases/servers/over_http.py"
        command = [sys.executable, "-P", script, str(listener.fileno()), library, *options]
        environment = os.environ | {"PYTHONPATH": path, "FASTMCP_CHECK_FOR_UPDATES": "off"}
        server = subprocess.Popen(command, pass_fds=[listener.fileno()], env=environment)
        port = listener.getsockname()[1]
    with server:
        try:
            yield lambda request: _forward(request, port)
        finally:
            server.kill()


def _forward(request, port):
    body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(request.command, "/mcp", body, dict(request.headers))
        response = connection.getresponse()
        request.send_response(response.status)
        for name, value in response.getheaders():
            if name.lower() not in ("transfer-encoding", "connection"):
                request.send_header(name, value)
        request.end_headers()
        while chunk := response.read1():
            request.wfile.write(chunk)


NATIVE_CALL = """
    const tool = (await document.modelContext.getTools()).find(({ name }) => name === given[0]);
    return JSON.parse(await document.modelContext.executeTool(tool, given[1]));
"""


def call(visit, name, **arguments):
    """Call a tool through the standard's API."""
    return visit.run(NATIVE_CALL, [name, arguments])


def listed(visit):
    return visit.run("return names(await document.modelContext.getTools())")


def check_real_server(visit, forward, revision):
    """What the page must be able to do with any real server."""
    sent = []

    def note_and_forward(request):
        sent.append(request.headers)
        forward(request)

    visit.site.add("/mcp", note_and_forward)
    visit.open().run("window.backend = await WebMCP.addBackend('/mcp')")
    assert listed(visit) == ["add", "count", "fail", "greet", "wait"]
    assert call(visit, "add", a=2, b=3)["content"] == [{"type": "text", "text": "5"}]
    assert sent[-1]["Mcp-Protocol-Version"] == revision
    assert call(visit, "greet", region=" Zoë")["content"][0]["text"] == "Hello, Zoë"
    assert call(visit, "add", a="two")["isError"] is True
    assert call(visit, "fail")["isError"] is True
    assert [call(visit, "count")["content"][0]["text"] for _ in range(2)] == ["1", "2"]
    assert len(visit.downloads) == 2
