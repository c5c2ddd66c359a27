"""A server goes on from the sessions of one that died."""

from pywebmcp.mcp.revisions import META_PREFIX

MODERN = {f"{META_PREFIX}protocolVersion": "2026-07-28", f"{META_PREFIX}clientCapabilities": {}}


def replace(loader, **options):
    return type(loader)().start(sessions=loader.sessions, **options)


def test_the_handshake_and_the_subscriptions_carry_over(loader):
    loader.connect(roots={})
    for uri in ("app://kept", "app://dropped"):
        loader.client_sends("resources/subscribe", uri=uri)
    loader.client_sends("resources/unsubscribe", uri="app://dropped")
    second = replace(loader, last_call_id=7)
    assert len(second.posted()) == 3
    for uri in ("app://kept", "app://dropped"):
        second.send("resource_updated", uri=uri)
    assert [payload["params"] for payload in second.posted()] == [{"uri": "app://kept"}]
    second.register("t")
    second.client_sends("tools/call", name="t")
    invocation = second.invocation()
    assert (invocation["id"], invocation["capabilities"]) == (8, {"roots": {}})


def test_a_listener_carries_over_until_it_is_cancelled(loader):
    listener = loader.client_sends(
        "subscriptions/listen", notifications={"toolsListChanged": True}, _meta=MODERN
    )
    second = replace(loader)
    assert [payload["params"]["_meta"] for payload in second.posted()] == [
        {f"{META_PREFIX}subscriptionId": listener}
    ]
    second.post({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": listener}})
    assert replace(second).posted() == []


def test_only_an_admitted_window_has_a_session(loader):
    loader.post("mcp-check-ready", "iframe", "https://other.test")
    loader.post("mcp-check-ready", "tab")
    assert list(loader.sessions) == ["tab"]
