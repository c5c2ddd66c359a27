"""An MCP session in memory, held to the official schema of each revision."""

import gc
import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp_types.methods import validate_server_result

from pywebmcp.core.pipeline import Pipeline
from pywebmcp.core.registry import Entry, Registry
from pywebmcp.mcp.methods import HANDLERS
from pywebmcp.mcp.revisions import META_PREFIX, REVISIONS
from pywebmcp.mcp.session import Server, Session
from support.strategies import json_values

MODERN = "2026-07-28"
CAPABILITIES = {"elicitation": {}}
META = {f"{META_PREFIX}protocolVersion": MODERN, f"{META_PREFIX}clientCapabilities": CAPABILITIES}
TEXT = {"type": "text", "text": "hi"}
CONTENT = [
    TEXT,
    {"type": "audio", "data": "AA==", "mimeType": "audio/wav"},
    {"type": "resource_link", "uri": "a://b", "name": "b", "description": None},
]
QUESTION = {"message": "Who?", "requestedSchema": {"type": "object", "properties": {}}}
SCHEMA = {"properties": {"n": {"type": "number", "description": "N"}}, "required": ["n"]}


class Endpoint:
    def __init__(self, version=None):
        self.version, self.heard, self.timers, self.runs = version, [], [], 0
        self.pipeline = Pipeline(Registry())
        server = Server(self.pipeline, {"name": "test", "version": "1"}, self._later)
        self.session = Session(server, lambda text: self.heard.append(json.loads(text)))
        hints = {"readOnlyHint": 1, "title": None}
        for kind, meta, value in [
            ("tool", {"name": "rich", "annotations": hints, "title": None}, {"content": CONTENT}),
            ("tool", {"name": "list", "inputSchema": SCHEMA, "outputSchema": {"type": "array"}}, [1]),
            ("resource", {"uri": "a://b", "name": "b"}, {"contents": [{"text": "hi"}]}),
            ("resource", {"uri": "a://t/{x}"}, {"contents": [{"blob": "AA=="}]}),
            ("prompt", {"name": "p", "argsSchema": {"properties": {"n": {}}}}, self._messages()),
        ]:
            self.pipeline.registry.add(Entry(kind, meta, lambda _, __, call, value=value: call.finish(value)))
        self.pipeline.registry.add(Entry("tool", {"name": "ask"}, self._ask))
        if version not in (None, MODERN):
            self.greeting = self.request("initialize", protocolVersion=version, capabilities=CAPABILITIES)
        elif version:
            self.greeting = self.request("server/discover")

    @staticmethod
    def _messages():
        return {"messages": [{"role": "user", "content": block} for block in CONTENT]}

    def _ask(self, callback, arguments, call):
        self.runs += 1
        call.caller.progress(1, 2, "Asking")
        call.caller.log("error", "Asking")
        call.caller.send_request("elicitation/create", QUESTION, call.finish, "who")

    def _later(self, seconds, work):
        self.timers.append(timer := (seconds, work))
        return lambda: timer in self.timers and self.timers.remove(timer)

    def wait(self, seconds):
        for timer in [timer for timer in self.timers if timer[0] <= seconds]:
            self.timers.remove(timer)
            timer[1]()

    def send(self, message):
        """Give what the session sends because of a message."""
        self.heard.clear()
        self.session.receive(json.dumps(message))
        self.wait(0)
        return self.heard

    def request(self, method, **params):
        if self.version == MODERN:
            params["_meta"] = META | params.get("_meta", {})
        return self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})[-1]


@pytest.fixture(params=REVISIONS)
def endpoint(request):
    return Endpoint(request.param)


@pytest.fixture
def check(endpoint, test_data):
    (path,) = (test_data / "mcp-schema").glob(f"{endpoint.version}*")
    schema = json.loads((path / "schema.json" if path.is_dir() else path).read_bytes())
    definitions = "$defs" if "$defs" in schema else "definitions"
    validator = jsonschema.validators.validator_for(schema)
    return lambda name, value: validator({**schema, "$ref": f"#/{definitions}/{name}"}).validate(value)


def test_every_result_fits_the_schema_of_its_revision(endpoint, check):
    check("DiscoverResult" if endpoint.version == MODERN else "InitializeResult", endpoint.greeting["result"])
    reference = {"type": "ref/prompt", "name": "p"}
    for name, method, params in [
        ("ListToolsResult", "tools/list", {}),
        ("CallToolResult", "tools/call", {"name": "rich"}),
        ("CallToolResult", "tools/call", {"name": "list", "arguments": {"n": 1}}),
        ("ListResourcesResult", "resources/list", {}),
        ("ListResourceTemplatesResult", "resources/templates/list", {}),
        ("ReadResourceResult", "resources/read", {"uri": "a://t/1"}),
        ("ListPromptsResult", "prompts/list", {}),
        ("GetPromptResult", "prompts/get", {"name": "p"}),
        ("CompleteResult", "completion/complete", {"ref": reference, "argument": {"name": "n", "value": ""}}),
    ]:
        reply = endpoint.request(method, **params)
        check("JSONRPCMessage", reply)
        check(name, reply["result"])
    check("JSONRPCMessage", endpoint.request("tools/call", name="unknown"))


def test_notifications_and_questions_fit_the_schema_of_their_revision(endpoint, check):
    last = endpoint.request(
        "tools/call", name="ask", _meta={"progressToken": 1, f"{META_PREFIX}logLevel": "info"}
    )
    check("ProgressNotification", endpoint.heard[0])
    check("LoggingMessageNotification", endpoint.heard[1])
    if endpoint.version == MODERN:
        check("InputRequiredResult", last["result"])
        listening = endpoint.request("subscriptions/listen", notifications={"toolsListChanged": True})
        check("SubscriptionsAcknowledgedNotification", listening)
    elif endpoint.version >= "2025-06-18":
        check("ElicitRequest", last)
    endpoint.session.subscriptions.list_changed("tool")
    check("ToolListChangedNotification", endpoint.heard[-1])


def test_errors_follow_the_revision(endpoint):
    def code(method, **params):
        return endpoint.request(method, **params).get("error", {}).get("code")

    modern = endpoint.version == MODERN
    assert code("tools/call", name="list") == (None if endpoint.version >= "2025-11-25" else -32602)
    assert code("resources/read", uri="a://none") == (-32602 if modern else -32002)
    assert code("ping") == (-32601 if modern else None)
    assert code("tools/call", name="unknown") == code("tools/list", cursor="") == -32602
    assert code("tools/list", _meta={f"{META_PREFIX}protocolVersion": "2099-01-01"}) == -32022
    batch = endpoint.send([{"jsonrpc": "2.0", "id": n, "method": "ping"} for n in (1, 2)])
    assert [isinstance(reply, list) for reply in batch if "error" not in reply] == [True] * (
        endpoint.version == "2025-03-26"
    )


@pytest.mark.parametrize("offer", ["2024-10-07", MODERN, "nonsense"])
def test_an_offer_that_has_no_handshake_here_gets_the_newest_that_has(offer):
    assert (
        Endpoint().request("initialize", protocolVersion=offer)["result"]["protocolVersion"] == "2025-11-25"
    )


def test_a_state_works_once_unchanged_and_for_its_own_request():
    endpoint = Endpoint(MODERN)
    state = endpoint.request("tools/call", name="ask")["result"]["requestState"]

    def resume(state, **more):
        responses = {"who": {"action": "decline"}}
        return endpoint.request(
            "tools/call", name="ask", requestState=state, inputResponses=responses, **more
        )

    assert resume(state + "0")["error"]["code"] == -32602
    assert resume(state, arguments={"other": 1})["error"]["code"] == -32602
    assert resume(state)["result"]["structuredContent"] == {"action": "decline"}
    assert resume(state)["error"]["code"] == -32602
    assert (endpoint.runs, endpoint.timers, endpoint.pipeline.calls) == (1, [], set())


def test_an_answered_call_leaves_no_cycle_to_hold_its_arguments(endpoint):
    endpoint.request("tools/call", name="rich")
    gc.collect()
    endpoint.request("tools/call", name="rich")
    assert gc.collect() == 0


def test_a_client_that_never_comes_back_leaves_nothing():
    endpoint = Endpoint(MODERN)
    endpoint.request("tools/call", name="ask")
    assert len(endpoint.pipeline.calls) == 1
    endpoint.wait(600)
    assert (endpoint.pipeline.calls, endpoint.timers) == (set(), [])


WORDS = [
    "name",
    "arguments",
    "uri",
    "ref",
    "argument",
    "value",
    "context",
    "level",
    "cursor",
    "notifications",
    "protocolVersion",
    "capabilities",
    "requestState",
    "inputResponses",
    "resourceSubscriptions",
    "requestId",
    "type",
    "rich",
    "list",
    "p",
    "a://b",
    "n",
    "2025-11-25",
]
VALUES = json_values(*WORDS)
PARAMS = st.dictionaries(st.sampled_from(WORDS[:16]), VALUES | st.sampled_from(WORDS[16:]), max_size=4)


@settings(max_examples=400)
@given(st.sampled_from(list(HANDLERS)), PARAMS, st.sampled_from(["2025-11-25", MODERN]))
def test_any_request_gets_one_valid_answer(method, params, version):
    endpoint = Endpoint(version)
    reply = endpoint.request(method, **params)
    assert endpoint.heard == [reply]
    if "result" in reply:
        validate_server_result(method, version, reply["result"])
    elif "error" in reply:
        assert reply["error"]["code"] in (-32601, -32602, -32002)
    else:
        assert reply["method"] == "notifications/subscriptions/acknowledged"


@settings(max_examples=300)
@given(
    VALUES
    | st.fixed_dictionaries(
        {},
        optional={
            "jsonrpc": st.just("2.0"),
            "method": st.sampled_from(["ping", "notifications/cancelled"]) | VALUES,
            "params": st.fixed_dictionaries({"_meta": VALUES, "requestId": VALUES}) | VALUES,
            **dict.fromkeys(["id", "result", "error"], VALUES),
        },
    )
)
def test_any_json_gets_a_valid_reply_or_none_and_the_session_goes_on(message):
    endpoint = Endpoint()
    replies = list(endpoint.send(message))
    fields = message if isinstance(message, dict) else {}
    is_response = fields.get("method") is None and bool(fields.keys() & {"result", "error"})
    is_notification = (
        fields.get("jsonrpc") == "2.0" and isinstance(fields.get("method"), str) and "id" not in fields
    )
    assert len(replies) == (0 if is_response or is_notification else 1)
    for reply in replies:
        assert reply.keys() - {"id"} in ({"jsonrpc", "result"}, {"jsonrpc", "error"})
        assert reply.get("id") == (fields["id"] if type(fields.get("id")) in (str, int) else None)
    assert endpoint.request("ping")["result"] == {}
