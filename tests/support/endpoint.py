"""An MCP session in memory, with a few entries and a clock that the test advances."""

import json

from pywebmcp.core.pipeline import Pipeline
from pywebmcp.core.registry import Entry, Registry
from pywebmcp.mcp.revisions import META_PREFIX
from pywebmcp.mcp.session import Server, Session

MODERN = "2026-07-28"
CAPABILITIES = {"elicitation": {}}
META = {f"{META_PREFIX}protocolVersion": MODERN, f"{META_PREFIX}clientCapabilities": CAPABILITIES}
TEXT = {"type": "text", "text": "hi"}
CONTENT = [
    TEXT,
    {"type": "audio", "data": "AA==", "mimeType": "audio/wav"},
    {"type": "resource_link", "uri": "a://b", "name": "b", "description": None},
]
ELICITATION = {"message": "Who?", "requestedSchema": {"type": "object", "properties": {}}}
SCHEMA = {"properties": {"n": {"type": "number", "description": "N"}}, "required": ["n"]}


class Endpoint:
    def __init__(self, version=None):
        self.version, self.received, self.timers, self.runs = version, [], [], 0
        self.pipeline = Pipeline(Registry())
        server = Server(self.pipeline, {"name": "test", "version": "1"}, self._later)
        self.session = Session(server, lambda text: self.received.append(json.loads(text)))
        hints = {"readOnlyHint": 1, "title": None}
        for kind, meta, value in [
            ("tool", {"name": "rich", "annotations": hints, "title": None}, {"content": CONTENT}),
            ("tool", {"name": "list", "inputSchema": SCHEMA, "outputSchema": {"type": "array"}}, [1]),
            ("resource", {"uri": "a://b", "name": "b"}, {"contents": [{"text": "hi"}]}),
            ("resource", {"uri": "a://t/{x}"}, {"contents": [{"blob": "AA=="}]}),
            ("prompt", {"name": "p", "argsSchema": {"properties": {"n": {}}}}, self._messages()),
        ]:
            self.pipeline.registry.add(Entry(kind, meta, lambda _, __, call, value=value: call.finish(value)))
        self.add_tool("ask", self._ask)
        if version not in (None, MODERN):
            self.handshake = self.request("initialize", protocolVersion=version, capabilities=CAPABILITIES)
        elif version:
            self.handshake = self.request("server/discover")

    def add_tool(self, name, execute):
        self.pipeline.registry.add(Entry("tool", {"name": name}, lambda _, __, call: execute(call)))

    @staticmethod
    def _messages():
        return {"messages": [{"role": "user", "content": block} for block in CONTENT]}

    def _ask(self, call):
        self.runs += 1
        call.caller.progress(1, 2, "Asking")
        call.caller.log("error", "Asking")
        call.caller.send_request("elicitation/create", ELICITATION, call.finish, "who")

    def _later(self, seconds, work):
        self.timers.append(timer := (seconds, work))
        return lambda: timer in self.timers and self.timers.remove(timer)

    def wait(self, seconds):
        for timer in [timer for timer in self.timers if timer[0] <= seconds]:
            self.timers.remove(timer)
            timer[1]()

    def send(self, message):
        """Return what the session sends in reaction to a message."""
        self.received.clear()
        self.session.receive(json.dumps(message))
        self.wait(0)
        return self.received

    def request(self, method, **params):
        if self.version == MODERN:
            params["_meta"] = META | params.get("_meta", {})
        return self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})[-1]
