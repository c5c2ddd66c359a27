"""The server's life: initialising, serving, `pagehide` and cleanup."""

from pywebmcp.core.errors import AuthorError
from pywebmcp.server.page_server import NAVIGATED, STOPPED


def test_no_client_is_answered_before_serve(unstarted):
    unstarted.initialize()
    unstarted.client_sends("ping")
    assert unstarted.sent == []


def test_beside_another_runtime_it_serves_no_client_and_no_form(unstarted):
    unstarted.start(serves=False).client_sends("ping")
    assert (unstarted.sent, unstarted.environment.form_watchers) == ([], [])


def test_a_custom_transport_that_fails_is_reported_and_not_replaced(unstarted, caplog):
    def fail(server):
        raise AuthorError("It has no send method.")

    unstarted.environment.has_custom_transport = True
    unstarted.environment.open_custom_transport = fail
    unstarted.start().client_sends("ping")
    assert (unstarted.sent, caplog.messages) == ([], ["It has no send method."])


def test_pagehide_answers_and_stops_every_call_and_the_page_can_come_back(loader):
    loader.request("call_tool", loader.register("t"))
    loader.client_sends("tools/call", name="t")
    call_ids = {message["id"] for message in loader.take("invoke")}
    loader.send("pagehide")
    assert loader.response()["content"][0]["text"] == NAVIGATED
    assert loader.outcome() == f"ExecutionError: {NAVIGATED}"
    assert {message["id"] for message in loader.take("cancel")} == call_ids
    assert len(loader.listed_tools()) == 1


def test_cleanup_answers_clients_and_stops_serving(loader):
    loader.register("t")
    loader.client_sends("tools/call", name="t")
    call_id = loader.invocation()["id"]
    loader.send("cleanup")
    assert loader.response()["content"][0]["text"] == STOPPED
    loader.client_sends("ping")
    assert loader.sent == [{"type": "cancel", "id": call_id}]
    assert loader.environment.form_watchers == []
    loader.request("get_tool_calls")
    assert loader.outcome() == []


def test_initialising_again_serves_with_the_new_options(loader):
    loader.send("cleanup")
    loader.initialize(tabServer={"channelId": "second"})
    loader.client_sends("ping")
    assert '"channel": "second"' in loader.take("post")[0]["json"]
    assert len(loader.environment.form_watchers) == 1


def test_only_a_subscriber_hears_that_a_resource_was_updated(loader):
    loader.client_sends("resources/subscribe", uri="app://a")
    assert loader.response() == {}
    loader.send("resource_updated", uri="app://a")
    loader.send("resource_updated", uri="app://b")
    assert [payload["params"] for payload in loader.posted()] == [{"uri": "app://a"}]


def test_the_attributes_instructions_replace_those_of_the_files(loader):
    def instructions():
        loader.client_sends("initialize", protocolVersion="2025-11-25")
        return loader.response().get("instructions")

    assert instructions() is None
    loader.send("instructions", texts=["First.", "Second.", "First."])
    assert instructions() == "First.\n\nSecond."
    loader.send("cleanup")
    loader.send("initialize", serves=True, json='{"attributes": {"instructions": " Be brief. "}}')
    assert instructions() == "Be brief."
