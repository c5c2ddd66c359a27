"""The inspector's session, which must change nothing for other clients."""

import json

from pywebmcp.server.page_server import STOPPED


def send(loader, method, **params):
    message = {"jsonrpc": "2.0", "id": loader.next_id(), "method": method, "params": params}
    loader.send("inspector_message", json=json.dumps(message))


def received(loader):
    (message,) = loader.take("inspector_post")
    return json.loads(message["json"])


def connect(loader):
    send(loader, "initialize", protocolVersion="2025-11-25", capabilities={"elicitation": {}})
    assert "result" in received(loader)


def elicit(loader):
    loader.request(
        "client_request", None, {"message": "?"}, callId=None, method="elicitation/create", key=None
    )


def test_it_is_served_where_no_client_is_and_admits_none(unstarted):
    loader = unstarted.start(tabServer={"allowedOrigins": ["https://other.test"]})
    connect(loader)
    loader.client_sends("ping")
    loader.register("t")
    assert received(loader)["method"] == "notifications/tools/list_changed"
    assert (loader.sent, loader.sessions) == ([], {})


def test_a_request_outside_a_call_goes_to_it_only_if_there_is_no_other_client(loader):
    connect(loader)
    elicit(loader)
    assert received(loader)["method"] == "elicitation/create"
    loader.connect(elicitation={})
    elicit(loader)
    assert [message["method"] for message in loader.posted()] == ["elicitation/create"]
    assert loader.sent == []


def test_cleanup_answers_its_calls_and_keeps_its_session(loader):
    loader.register("t")
    send(loader, "tools/call", name="t")
    loader.send("cleanup")
    assert received(loader)["result"]["content"][0]["text"] == STOPPED
    loader.initialize()
    send(loader, "tools/list")
    assert "tools" in received(loader)["result"]


def test_a_log_message_has_the_trace_id_of_its_call_if_that_has_one(loader):
    loader.register("t")
    connect(loader)
    for meta in [{"_meta": {"pywebmcp/traceId": "first"}}, {}]:
        send(loader, "tools/call", name="t", **meta)
        loader.send("log", callId=loader.invocation()["id"], json='{"level":"info","data":"hello"}')
        assert received(loader)["params"] == {"level": "info", "data": "hello", **meta}
