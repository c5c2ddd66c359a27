"""Each revision's messages, checked against its official schema."""

import json

import jsonschema
import pytest

from pywebmcp.mcp.revisions import META_PREFIX
from support.endpoint import MODERN, Endpoint


@pytest.fixture
def check(endpoint, test_data):
    (path,) = (test_data / "mcp-schema").glob(f"{endpoint.version}*")
    schema = json.loads((path / "schema.json" if path.is_dir() else path).read_bytes())
    definitions = "$defs" if "$defs" in schema else "definitions"
    validator = jsonschema.validators.validator_for(schema)
    return lambda name, value: validator({**schema, "$ref": f"#/{definitions}/{name}"}).validate(value)


def test_every_result_fits_the_schema_of_its_revision(endpoint, check):
    check(
        "DiscoverResult" if endpoint.version == MODERN else "InitializeResult", endpoint.handshake["result"]
    )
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


def test_notifications_and_requests_fit_the_schema_of_their_revision(endpoint, check):
    last = endpoint.request(
        "tools/call", name="ask", _meta={"progressToken": 1, f"{META_PREFIX}logLevel": "info"}
    )
    check("ProgressNotification", endpoint.received[0])
    check("LoggingMessageNotification", endpoint.received[1])
    if endpoint.version == MODERN:
        check("InputRequiredResult", last["result"])
        listening = endpoint.request("subscriptions/listen", notifications={"toolsListChanged": True})
        check("SubscriptionsAcknowledgedNotification", listening)
    elif endpoint.version >= "2025-06-18":
        check("ElicitRequest", last)
    endpoint.session.subscriptions.list_changed("tool")
    check("ToolListChangedNotification", endpoint.received[-1])


@pytest.mark.parametrize("offer", ["2024-10-07", MODERN, "nonsense"])
def test_initialize_falls_back_to_the_latest_legacy_revision(offer):
    assert (
        Endpoint().request("initialize", protocolVersion=offer)["result"]["protocolVersion"] == "2025-11-25"
    )


def ask(endpoint, method, params, capabilities):
    """Return the request that a tool sends to a client with those capabilities, or else the call's reply."""
    endpoint.add_tool("asks", lambda call: call.caller.send_request(method, params, call.finish))
    if endpoint.version == MODERN:
        meta = {f"{META_PREFIX}clientCapabilities": capabilities}
        reply = endpoint.request("tools/call", name="asks", _meta=meta)
        return next(iter(reply.get("result", {}).get("inputRequests", {}).values()), reply)
    endpoint.request("initialize", protocolVersion=endpoint.version, capabilities=capabilities)
    return endpoint.request("tools/call", name="asks")


@pytest.mark.parametrize("endpoint", ["2025-11-25", MODERN], indirect=True)
@pytest.mark.parametrize("given", [{}, {"elicitationId": "mine"}])
def test_url_elicitation_has_an_id_where_the_revision_needs_one(endpoint, check, given):
    params = {"mode": "url", "url": "https://example.com/pay", "message": "Pay", **given}
    request = ask(endpoint, "elicitation/create", params, {"elicitation": {"url": {}}})
    check("ElicitRequest", request)
    if endpoint.version == MODERN:
        assert "elicitationId" not in request["params"]
    else:
        assert request["params"].items() >= params.items()


@pytest.mark.parametrize("extra", [{"tools": []}, {"toolChoice": {"mode": "auto"}}])
def test_sampling_with_tools_needs_its_capability(endpoint, check, extra):
    params = {"messages": [], "maxTokens": 1, **extra}
    refusal = ask(endpoint, "sampling/createMessage", params, {"sampling": {}})
    assert "did not declare the sampling.tools capability" in json.dumps(refusal)
    request = ask(endpoint, "sampling/createMessage", params, {"sampling": {"tools": {}}})
    check("CreateMessageRequest", request)
    assert request["params"] == params
