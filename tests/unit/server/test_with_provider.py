"""A server and a provider, joined in memory: what a client and a Python callback see of each other."""

import json

import pytest

from pywebmcp.core.catalogue import Declaration
from pywebmcp.core.errors import ClientError, ResourceNotFound
from pywebmcp.mcp.jsonrpc import MISSING_CAPABILITY
from pywebmcp.mcp.revisions import META_PREFIX
from pywebmcp.protocol.provider import Provider


@pytest.fixture
def calls(loader):
    """The calls to a provider's tool "t" and resource "app://r". With one provider, no id needs changing."""

    def forward(message):
        if message["type"] == "register":
            descriptor = json.loads(message["json"])
            registration = loader.describe(
                descriptor.get("uri") or descriptor["name"], message["kind"], "python"
            )
            loader.change(added=[{**registration, "id": message["registrationId"]}])
        else:
            loader.server.receive(message)

    def start(arguments, call):
        started.append(call)

    started, provider = [], Provider(forward)
    loader.routes = dict.fromkeys(["invoke", "cancel", "result", "error"], provider.receive)
    provider.register(Declaration("tool", {"name": "t"}, {"execute": start}))
    provider.register(Declaration("resource", {"uri": "app://r"}, {"read": start}))
    return started


def test_progress_and_logs_reach_the_client_before_the_result(loader, calls):
    loader.client_sends("logging/setLevel", level="info")
    assert loader.response() == {}
    loader.client_sends("tools/call", name="t", _meta={"progressToken": "p"})
    calls[0].caller.progress(1, 2, "half")
    calls[0].caller.log("debug", "below the level")
    calls[0].caller.log("error", {"a": 1}, "db")
    calls[0].finish({"content": []})
    assert [payload.get("params") or payload["result"] for payload in loader.posted()] == [
        {"progressToken": "p", "progress": 1, "total": 2, "message": "half"},
        {"level": "error", "data": {"a": 1}, "logger": "db"},
        {"content": []},
    ]


def test_a_callback_gets_the_clients_answer(loader, calls):
    loader.connect(roots={})
    loader.client_sends("tools/call", name="t")
    outcomes = []
    calls[0].caller.send_request("roots/list", {}, outcomes.append)
    (request,) = loader.posted()
    loader.post({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": []}})
    assert (request["method"], outcomes) == ("roots/list", [{"roots": []}])


@pytest.mark.parametrize("who_cancels", ["client", "callback"])
def test_cancelling_withdraws_the_request_to_the_client(loader, calls, who_cancels):
    loader.connect(roots={})
    request_id, outcomes = loader.client_sends("tools/call", name="t"), []
    cancel = calls[0].caller.send_request("roots/list", {}, outcomes.append)
    (request,) = loader.posted()
    if who_cancels == "client":
        loader.post(
            {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}}
        )
    else:
        cancel()
    (notification,) = loader.posted()
    assert notification["method"] == "notifications/cancelled"
    assert notification["params"]["requestId"] == request["id"]
    assert [type(outcome) for outcome in outcomes] == [ClientError]
    assert calls[0].running is (who_cancels == "callback")


def test_a_missing_capability_keeps_its_type_to_the_callback_and_back(loader, calls):
    meta = {f"{META_PREFIX}protocolVersion": "2026-07-28", f"{META_PREFIX}clientCapabilities": {}}
    loader.client_sends("tools/call", name="t", _meta=meta)
    calls[0].caller.send_request("roots/list", {}, calls[0].finish)
    error = loader.response()
    assert (error["code"], error["data"]) == (MISSING_CAPABILITY, {"requiredCapabilities": {"roots": {}}})


def test_a_missing_resource_keeps_its_type(loader, calls):
    loader.connect()
    loader.client_sends("resources/read", uri="app://r")
    calls[0].finish(ResourceNotFound("app://r"))
    assert loader.response() == {
        "code": -32002,
        "message": "Unknown resource: app://r",
        "data": {"uri": "app://r"},
    }
