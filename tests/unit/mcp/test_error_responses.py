from pywebmcp.core.errors import ExecutionError
from pywebmcp.mcp.revisions import META_PREFIX
from support.endpoint import MODERN, Endpoint


def test_errors_follow_the_revision(endpoint):
    def code(method, **params):
        return endpoint.request(method, **params).get("error", {}).get("code")

    modern = endpoint.version == MODERN
    assert code("tools/call", name="list") == (None if endpoint.version >= "2025-11-25" else -32602)
    assert code("resources/read", uri="a://none") == (-32602 if modern else -32002)
    assert code("ping") == (-32601 if modern else None)
    assert code("tools/call", name="unknown") == code("tools/list", cursor="") == -32602
    assert code("tools/list", _meta={f"{META_PREFIX}protocolVersion": "2099-01-01"}) == -32022


def sample(call, done):
    call.caller.send_request("sampling/createMessage", {"messages": [], "maxTokens": 1}, done)


def test_a_missing_capability_is_a_json_rpc_error_only_in_a_modern_revision(endpoint):
    endpoint.add_tool("sample", lambda call: sample(call, call.finish))
    reply = endpoint.request("tools/call", name="sample")
    message = "The client did not declare the sampling capability."
    if endpoint.version == MODERN:
        data = {"requiredCapabilities": {"sampling": {}}}
        assert reply["error"] == {"code": -32021, "message": message, "data": data}
    else:
        assert reply["result"] == {"content": [{"type": "text", "text": message}], "isError": True}


def test_a_tools_own_error_is_kept_even_if_it_quotes_a_missing_capability():
    endpoint = Endpoint(MODERN)
    endpoint.add_tool("sample", lambda call: sample(call, lambda e: call.finish(ExecutionError(f"No: {e}"))))
    result = endpoint.request("tools/call", name="sample")["result"]
    assert result["isError"]
    assert result["content"][0]["text"] == "No: The client did not declare the sampling capability."
