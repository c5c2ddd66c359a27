"""Calls whose callbacks the loader runs."""

import pytest


@pytest.mark.parametrize(
    ("result", "text", "structured"),
    [
        ({"json": '"plain"'}, "plain", {"result": "plain"}),
        ({"json": '{"a":1}', "format": "javascript"}, '{"a":1}', {"a": 1}),
        ({"json": "NaN", "format": "javascript"}, "NaN", None),
        ({"format": "javascript"}, "undefined", None),
        ({"json": '"[1]"', "format": "form"}, "[1]", {"result": [1]}),
        ({"json": '"12"', "format": "form"}, "12", None),
        (
            {"json": "null", "format": "form"},
            "The form was sent, and its outcome is on the next page, which may show an error or ask to "
            "sign in. Check it before you send the form again, and list the tools again there.",
            None,
        ),
    ],
)
def test_each_format_becomes_a_tool_result(loader, result, text, structured):
    loader.register("t")
    loader.client_sends("tools/call", name="t")
    loader.finish(**result)
    response = loader.response()
    assert response["content"] == [{"type": "text", "text": text}]
    assert response.get("structuredContent") == structured


def test_only_a_clients_call_has_capabilities(loader):
    tool = loader.register("t")
    loader.connect(roots={})
    loader.client_sends("tools/call", name="t")
    loader.request("call_tool", tool)
    assert [message["capabilities"] for message in loader.take("invoke")] == [{"roots": {}}, None]


def test_a_cancelled_call_is_stopped_and_what_it_sends_afterwards_is_dropped(loader):
    loader.register("t")
    request_id = loader.client_sends("tools/call", name="t", _meta={"progressToken": 1})
    call_id = loader.invocation()["id"]
    loader.post({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}})
    loader.send("progress", callId=call_id, json='{"progress":1}')
    loader.send("result", id=call_id, json="1")
    assert loader.sent == [{"type": "cancel", "id": call_id}]


def test_an_invalid_report_is_a_warning_and_the_call_goes_on(loader, caplog):
    loader.register("t")
    loader.client_sends("tools/call", name="t")
    call_id = loader.invocation()["id"]
    loader.send("log", callId=call_id, json='{"level":"loud"}')
    loader.send("result", id=call_id, json='"done"')
    assert "'loud' is not a log level" in caplog.text
    assert loader.response()["content"][0]["text"] == "done"
