from pywebmcp.mcp.revisions import META_PREFIX
from support.endpoint import MODERN, Endpoint


def notifications(endpoint):
    """The methods that a change to the tools, the prompts and two resources sends."""
    endpoint.received.clear()
    for kind in ("tool", "prompt"):
        endpoint.session.subscriptions.list_changed(kind)
    for uri in ("a://b", "a://other"):
        endpoint.session.subscriptions.resource_updated(uri)
    return [message["method"].removeprefix("notifications/") for message in endpoint.received]


def test_a_legacy_client_is_notified_of_every_list_and_of_its_resources():
    endpoint = Endpoint("2025-11-25")
    endpoint.request("resources/subscribe", uri="a://b")
    assert notifications(endpoint) == ["tools/list_changed", "prompts/list_changed", "resources/updated"]
    endpoint.request("resources/unsubscribe", uri="a://b")
    assert notifications(endpoint) == ["tools/list_changed", "prompts/list_changed"]
    endpoint.session.close("Closed.")
    assert notifications(endpoint) == []


def test_a_modern_subscription_survives_an_interruption_and_ends_with_the_session():
    endpoint = Endpoint(MODERN)
    wanted = {"toolsListChanged": True, "resourceSubscriptions": ["a://b"]}
    endpoint.request("subscriptions/listen", notifications=wanted)
    endpoint.session.interrupt("Interrupted.")
    assert notifications(endpoint) == ["tools/list_changed", "resources/updated"]
    endpoint.session.close("Closed.")
    assert endpoint.received[-1]["result"]["_meta"][f"{META_PREFIX}subscriptionId"] == 1
    assert notifications(endpoint) == []
