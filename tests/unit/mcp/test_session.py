import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp_types.methods import validate_server_result

from pywebmcp.core.call import Caller
from pywebmcp.core.errors import ClientError
from pywebmcp.mcp.methods import HANDLERS
from pywebmcp.mcp.session import find_client
from support.endpoint import MODERN, Endpoint
from support.strategies import json_values


@pytest.mark.parametrize(
    ("version", "replies"),
    [
        # These two cannot send an error that has no id.
        ("2024-11-05", []),
        ("2025-06-18", []),
        ("2025-03-26", [[{"jsonrpc": "2.0", "id": n, "result": {}} for n in (1, 2)]]),
        ("2025-11-25", [-32600]),
        (MODERN, [-32600]),
    ],
)
def test_a_batch_runs_only_in_the_revision_that_has_batches(version, replies):
    endpoint = Endpoint(version)
    batch = [{"jsonrpc": "2.0", "id": n, "method": "ping"} for n in (1, 2)]
    batch.append({"jsonrpc": "2.0", "method": "notifications/initialized"})
    received = endpoint.send(batch)
    assert [reply if isinstance(reply, list) else reply["error"]["code"] for reply in received] == replies


def test_an_answered_call_leaves_no_cycle_to_hold_its_arguments(endpoint):
    endpoint.request("tools/call", name="rich")
    gc.collect()
    endpoint.request("tools/call", name="rich")
    assert gc.collect() == 0


def test_an_interruption_cancels_a_call_that_waits_for_input(endpoint):
    endpoint.request("tools/call", name="ask")
    assert len(endpoint.pipeline.calls) == 1
    endpoint.received.clear()
    endpoint.session.interrupt("The page navigated.")
    assert (endpoint.pipeline.calls, endpoint.timers) == (set(), [])
    if endpoint.version != MODERN:
        response, cancellation = endpoint.received
        assert response["result"]["content"][0]["text"] == "The page navigated."
        assert cancellation["method"] == "notifications/cancelled"


def find(*endpoints):
    running = [call.caller for endpoint in endpoints for call in endpoint.pipeline.calls]
    return find_client("roots/list", [Caller(), *running], [endpoint.session for endpoint in endpoints])


def test_find_client_takes_the_only_initialized_client():
    idle, initialized = Endpoint(), Endpoint("2025-11-25")
    with pytest.raises(ClientError, match="roots/list needs an MCP client, and none is connected"):
        find(idle)
    assert find(idle, initialized) is initialized.session.client
    with pytest.raises(ClientError, match="roots/list could be for more than one caller"):
        find(initialized, Endpoint("2025-11-25"))


def test_find_client_prefers_the_client_whose_call_is_running():
    idle, legacy, modern = Endpoint("2025-11-25"), Endpoint("2025-11-25"), Endpoint(MODERN)
    for endpoint in (legacy, modern):
        endpoint.request("tools/call", name="ask")
    (modern_call,) = modern.pipeline.calls
    assert find(idle, legacy) is legacy.session.client
    assert find(idle, modern) is modern_call.caller
    with pytest.raises(ClientError, match="more than one caller"):
        find(legacy, modern)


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
    assert endpoint.received == [reply]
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
