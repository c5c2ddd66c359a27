"""Drives a server by messages, as the loader does, in an environment whose clock the test moves."""

import json
import re
from itertools import count

import pytest

from pywebmcp.server.page_server import PageServer

ORIGIN = "https://app.test"


class MemoryEnvironment:
    hostname = "app.test"
    search = staticmethod(re.search)

    def __init__(self):
        self.origin = ORIGIN
        self.has_custom_transport = False
        self.external_tools = []
        self.form_watchers = []
        self._now = 0
        self._timers = {}
        self._next_number = count().__next__

    def later(self, seconds, work):
        key = (self._now + seconds, self._next_number())
        self._timers[key] = work
        return lambda: self._timers.pop(key, None)

    def advance(self, seconds=0):
        """Move the clock, and run the timers that are due, in order."""
        self._now += seconds
        while self._timers and (key := min(self._timers))[0] <= self._now:
            self._timers.pop(key)()

    def external_tool_source(self):
        return self

    @property
    def may_have_tools(self):
        return bool(self.external_tools)

    async def list_tools(self):
        return list(self.external_tools)

    def watch_forms(self, fire_event):
        self.form_watchers.append(fire_event)
        return lambda: self.form_watchers.remove(fire_event)


class Loader:
    """`sent` holds the server's messages until a test takes them. A type in `routes` goes there instead.

    It has nothing more to register, unless a test routes `registrations_wanted`.
    """

    def __init__(self):
        self.sent = []
        self.sessions = {}
        self.routes = {
            "session_changed": lambda each: self.sessions.update({each["transport"]: each["json"]})
        }
        self.next_id = count(1).__next__
        self.environment = MemoryEnvironment()
        self.server = PageServer(self._receive, self.environment)

    def _receive(self, message):
        default = self.complete if message["type"] == "registrations_wanted" else self.sent.append
        self.routes.get(message["type"], default)(json.loads(json.dumps(message)))

    def complete(self, wanted, failure=""):
        self.send("registrations_complete", waitId=wanted["waitId"], failure=failure)

    def send(self, message_type, **fields):
        self.server.receive({"type": message_type, **fields})

    def take(self, *types):
        taken = [message for message in self.sent if message["type"] in types]
        self.sent[:] = [message for message in self.sent if message["type"] not in types]
        return taken

    def initialize(self, serves=True, **transport):
        sources = {"attributes": {}, "argument": {"transport": transport}}
        self.send("initialize", serves=serves, json=json.dumps(sources))

    def start(self, last_call_id=0, sessions=None, **options):
        self.initialize(**options)
        self.send("serve", id=0, lastCallId=last_call_id, json=json.dumps(sessions or {}))
        assert self.take("result") == [{"type": "result", "id": 0}]
        return self

    def register(self, key, kind="tool", source="page", **descriptor):
        registration = self.describe(key, kind, source, **descriptor)
        self.change(added=[registration])
        return registration

    def describe(self, key, kind="tool", source="page", **descriptor):
        return {
            "id": self.next_id(),
            "kind": kind,
            "key": key,
            "source": source,
            "descriptor": json.dumps({"uri" if kind == "resource" else "name": key, **descriptor}),
            "parsesInput": False,
            "parsesOutput": False,
            "completes": False,
        }

    def change(self, removed=(), added=()):
        self.send("registrations_changed", removed=[each["id"] for each in removed], added=list(added))

    def request(self, message_type, registration=None, arguments=None, **fields):
        """Send a request of the page, and return its id."""
        request_id = self.next_id()
        bound = {"registration": registration, "name": registration and registration["key"]}
        self.send(message_type, id=request_id, json=json.dumps(arguments), **bound | fields)
        return request_id

    def invocation(self):
        (message,) = self.take("invoke")
        return message

    def finish(self, **result):
        """Answer the one `invoke` that the server has sent."""
        self.send("result", id=self.invocation()["id"], **result)

    def fail(self, name, message):
        self.send("error", id=self.invocation()["id"], error={"name": name, "message": message})

    def outcome(self):
        """Return the one answer to the page: its value, or "Name: message"."""
        (answer,) = self.take("result", "error")
        return (
            json.loads(answer["json"]) if "json" in answer else "{name}: {message}".format(**answer["error"])
        )

    def post(self, payload, transport="tab", origin=ORIGIN):
        self.send("transport_message", transport=transport, origin=origin, json=json.dumps(payload))

    def posted(self):
        return [json.loads(message["json"])["payload"] for message in self.take("post")]

    def client_sends(self, method, **params):
        request_id = f"client-{self.next_id()}"
        self.post({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        return request_id

    def response(self):
        (payload,) = self.posted()
        return payload["result"] if "result" in payload else payload["error"]

    def connect(self, **capabilities):
        self.client_sends("initialize", protocolVersion="2025-11-25", capabilities=capabilities)
        assert self.response()["serverInfo"]["name"] == "app.test-webmcp"

    def listed_tools(self):
        self.client_sends("tools/list")
        return self.response()["tools"]


@pytest.fixture
def unstarted():
    return Loader()


@pytest.fixture
def loader(unstarted):
    return unstarted.start()
