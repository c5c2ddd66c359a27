"""Who may call on the tab and iframe transports."""

import json

import pytest

from support.site import TESTS

ORIGINS = json.loads((TESTS / "cases/origins.json").read_bytes())


def admits(loader, transport, origin):
    loader.post("mcp-check-ready", transport, origin)
    return loader.posted() == ["mcp-server-ready"]


@pytest.mark.parametrize("case", ORIGINS, ids=lambda case: f"{case['sender']} to {case['own']}")
def test_by_default_only_the_iframe_transport_requires_the_same_origin(unstarted, case):
    unstarted.environment.origin = case["own"]
    loader = unstarted.start()
    assert admits(loader, "iframe", case["sender"]) is case["admitted"]
    assert admits(loader, "tab", case["sender"])


@pytest.mark.parametrize("transport", ["tab", "iframe"])
def test_a_list_replaces_the_default_and_one_warning_names_it(unstarted, transport, caplog):
    loader = unstarted.start(**{f"{transport}Server": {"allowedOrigins": ["https://friend.test"]}})
    assert admits(loader, transport, "https://friend.test")
    assert not admits(loader, transport, "https://app.test")
    assert not admits(loader, transport, "https://other.test")
    setting = f"options.transport.{transport}Server.allowedOrigins"
    assert caplog.messages == [f"Refused a client at https://app.test. To let it in, name it in {setting}."]


@pytest.mark.parametrize(
    ("sender", "target"), [("https://friend.test", "https://friend.test"), ("null", "*")]
)
def test_a_reply_is_addressed_to_the_sender_on_its_channel(unstarted, sender, target):
    loader = unstarted.start(iframeServer={"allowedOrigins": ["*"], "channelId": 'a"}'})
    loader.post("mcp-check-ready", "iframe", sender)
    (post,) = loader.sent
    assert (post["transport"], post["targetOrigin"]) == ("iframe", target)
    assert json.loads(post["json"]) == {
        "channel": 'a"}',
        "type": "mcp",
        "direction": "server-to-client",
        "payload": "mcp-server-ready",
    }


def test_a_refused_sender_does_not_get_the_answer_to_anothers_call(loader):
    loader.register("t")
    loader.post({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "t"}}, "iframe")
    loader.post("mcp-check-ready", "iframe", "https://other.test")
    loader.finish(json="1")
    assert [post["targetOrigin"] for post in loader.sent] == ["https://app.test"]


def test_with_invalid_options_a_client_is_told_that_the_server_stopped(unstarted, caplog):
    loader = unstarted.start(iframeServer={"allowedOrigins": ["friend.test"]})
    loader.client_sends("tools/list")
    assert loader.posted() == ["mcp-server-stopped"]
    assert "No transport starts" in caplog.text
