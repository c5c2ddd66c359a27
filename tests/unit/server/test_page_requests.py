"""What the page's own JavaScript asks of the server."""

import json

from pywebmcp.core.limits import MAX_CALLS


def test_a_tool_that_fails_still_has_a_result(loader):
    loader.request("call_tool", loader.register("t"))
    loader.fail("ExecutionError", "why")
    assert loader.outcome() == {"content": [{"type": "text", "text": "why"}], "isError": True}


def test_invalid_arguments_never_reach_the_tool(loader):
    loader.request("call_tool", loader.register("t", inputSchema={"type": "object", "required": ["city"]}))
    assert "city" in loader.outcome()["content"][0]["text"]
    assert loader.sent == []


def test_an_unknown_tool_is_offered_to_listeners_before_it_is_rejected(loader):
    loader.request("call_tool", name="missing")
    assert loader.sent[0]["registrationId"] is None
    loader.fail("NotFound", "Unknown tool: missing")
    assert loader.outcome() == "NotFound: Unknown tool: missing"


def test_what_cannot_be_found_is_rejected_with_its_own_type(loader):
    loader.request("call_tool", name=None)
    assert loader.outcome() == "CallerError: A call needs the name of a tool."
    loader.request("get_prompt", name="missing")
    assert loader.outcome() == "NotFound: Unknown prompt: missing"
    loader.request("read_resource", uri="app://missing")
    assert loader.outcome() == "ResourceNotFound: Unknown resource: app://missing"


def test_a_template_is_read_with_its_variables(loader):
    loader.register("app://users/{id}", "resource")
    loader.request("read_resource", uri="app://users/7")
    assert json.loads(loader.sent[0]["json"]) == {"uri": "app://users/7", "params": {"id": "7"}}
    loader.finish(json='{"contents":[{"text":"Ada"}]}')
    assert loader.outcome() == {"contents": [{"uri": "app://users/7", "text": "Ada"}]}


def test_the_testing_api_rejects_text_that_is_not_json(loader):
    loader.request("execute_tool_for_testing", loader.register("t"), "{")
    assert loader.outcome().startswith('UnknownError: The arguments for "t" are not JSON')


def test_a_mock_answers_until_it_is_removed_and_both_calls_are_recorded(loader):
    tool = loader.register("t")
    loader.send("set_mock", name="t", json='"mocked"')
    loader.request("call_tool", tool, {"n": 1})
    assert loader.outcome()["content"][0]["text"] == "mocked"
    loader.send("set_mock", name="t")
    loader.request("call_tool", tool, {"n": 2})
    assert loader.invocation()["json"] == '{"n":2}'
    loader.request("get_tool_calls")
    assert [call["arguments"] for call in loader.outcome()] == [{"n": 1}, {"n": 2}]


def test_the_page_cancels_a_call_and_gets_no_answer(loader):
    loader.send("cancel", id=loader.request("call_tool", loader.register("t")))
    call_id = loader.invocation()["id"]
    loader.send("result", id=call_id, json="1")
    assert loader.sent == [{"type": "cancel", "id": call_id}]


def test_the_limit_on_calls_does_not_hold_back_a_request_to_the_client(loader):
    tool = loader.register("t")
    loader.connect(roots={})
    for _ in range(MAX_CALLS + 1):
        loader.request("call_tool", tool)
    assert loader.outcome() == f"LimitExceeded: {MAX_CALLS} calls are in flight, which is the limit."
    loader.request("client_request", arguments={}, callId=None, method="roots/list", key=None)
    (request,) = loader.posted()
    loader.post({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": []}})
    assert loader.outcome() == {"roots": []}


def test_a_request_to_the_client_fails_when_none_is_connected(loader):
    loader.request("client_request", arguments={}, callId=None, method="roots/list", key=None)
    assert loader.outcome() == "ClientError: roots/list needs an MCP client, and none is connected."
