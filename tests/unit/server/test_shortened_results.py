"""When the server answers a client without a result's long strings."""

import json

import pytest

from pywebmcp.core.limits import MAX_MESSAGE_BYTES

PLACEHOLDER = "1-2-3-4:0"
RESULT = {"content": [{"type": "text", "text": PLACEHOLDER}]}
SCHEMA = {"outputSchema": {"type": "object"}}
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
}


def offer(loader, call_id, value=RESULT, length=10_000):
    fields = {"callId": call_id, "placeholderPrefix": "1-2-3-4:", "fullLength": length}
    loader.send("shortened_result", id=loader.next_id(), json=json.dumps(value), **fields)
    return loader.outcome()


@pytest.mark.parametrize(
    ("descriptor", "value", "length", "is_accepted"),
    [
        ({}, RESULT, MAX_MESSAGE_BYTES // 4, True),
        ({}, RESULT, MAX_MESSAGE_BYTES // 3, False),
        ({}, PLACEHOLDER, MAX_MESSAGE_BYTES // 7, True),
        ({}, PLACEHOLDER, MAX_MESSAGE_BYTES // 6, False),
        (SCHEMA, PLACEHOLDER, 10_000, False),
        ({}, {"a": PLACEHOLDER}, 10_000, False),
        ({}, {**RESULT, "structuredContent": {"a": PLACEHOLDER}}, 10_000, True),
        (SCHEMA, {**RESULT, "structuredContent": {"a": PLACEHOLDER}}, 10_000, False),
        (SCHEMA, {**RESULT, "structuredContent": {"a": "short"}}, 10_000, True),
        ({}, {"content": [{"type": "resource_link", "name": "a", "uri": PLACEHOLDER}]}, 10_000, False),
        ({}, {**RESULT, "deep": json.loads("[" * 128 + "]" * 128)}, 10_000, False),
    ],
)
def test_a_call_ends_once_with_either_result(loader, descriptor, value, length, is_accepted):
    loader.register("t", **descriptor)
    loader.client_sends("tools/call", name="t")
    call_id = loader.invocation()["id"]
    assert offer(loader, call_id, value, length) is is_accepted
    loader.send("result", id=call_id, json='{"content":[{"type":"text","text":"full"}],"isError":true}')
    assert loader.response()["content"][0]["text"] == (PLACEHOLDER if is_accepted else "full")


def test_a_long_id_counts_towards_the_size(loader):
    loader.register("t")
    loader.post({"jsonrpc": "2.0", "id": "x" * 10**6, "method": "tools/call", "params": {"name": "t"}})
    assert not offer(loader, loader.invocation()["id"], length=(MAX_MESSAGE_BYTES - 10**6) // 3)


def test_a_response_that_waits_for_its_batch_needs_the_full_result(loader):
    loader.register("t")
    loader.client_sends("initialize", protocolVersion="2025-03-26")
    loader.post([{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "t"}}])
    assert not offer(loader, loader.invocation()["id"])


def test_a_response_that_waits_for_a_retry_needs_the_full_result(loader):
    loader.register("t")
    loader.client_sends("tools/call", name="t", _meta=MODERN)
    call_id = loader.invocation()["id"]
    loader.send("client_request", id=99, callId=call_id, method="roots/list", key=None, json="{}")
    loader.environment.advance()
    assert loader.response()["resultType"] == "input_required"
    assert not offer(loader, call_id)
