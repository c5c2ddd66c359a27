"""What waits for the tools files and for `waitForToolsUntil`, and for how long."""

import pytest


@pytest.fixture
def wanted(loader):
    """The server's waits for the loader, which the test ends."""
    waits = []
    loader.routes["registrations_wanted"] = waits.append
    return waits


def test_a_list_waits_for_the_files_and_a_known_tool_does_not(loader, wanted):
    loader.register("early")
    loader.client_sends("tools/list")
    loader.client_sends("tools/call", name="early")
    assert (loader.invocation()["name"], loader.sent) == ("early", [])
    loader.register("late", source="python")
    loader.complete(*wanted)
    assert [tool["name"] for tool in loader.posted()[-1]["result"]["tools"]] == ["early", "late"]


UNKNOWN = [
    ("tools/call", "tool", "name", "late"),
    ("prompts/get", "prompt", "name", "late"),
    ("resources/read", "resource", "uri", "app://late"),
]


@pytest.mark.parametrize(("method", "kind", "field", "key"), UNKNOWN)
def test_an_unknown_name_waits_for_the_files(loader, wanted, method, kind, field, key):
    loader.client_sends(method, **{field: key})
    assert loader.sent == []
    late = loader.register(key, kind, "python")
    loader.complete(*wanted)
    assert loader.invocation()["registrationId"] == late["id"]


@pytest.mark.parametrize(("method", "kind", "field", "key"), UNKNOWN)
def test_the_caller_of_an_unknown_name_is_told_of_failed_files(loader, wanted, method, kind, field, key):
    loader.client_sends(method, **{field: key})
    loader.complete(*wanted, failure="A tools file failed.")
    if kind == "tool":
        loader.fail("NotFound", "Unknown tool: late")
    assert loader.response()["message"].endswith("late. A tools file failed.")


def test_the_handshake_waits_for_the_files_instructions_unless_the_tag_has_some(loader, wanted):
    loader.client_sends("initialize", protocolVersion="2025-11-25")
    assert loader.sent == []
    loader.send("instructions", texts=["Count first."])
    loader.complete(wanted.pop())
    assert loader.response()["instructions"] == "Count first."

    loader.send("cleanup")
    loader.send("initialize", serves=True, json='{"attributes": {"instructions": "Be brief."}}')
    loader.client_sends("initialize", protocolVersion="2025-11-25")
    assert (loader.response()["instructions"], wanted) == ("Be brief.", [])


def test_a_list_waits_for_every_promise(loader, caplog):
    loader.send("wait_started", waitId=1)
    loader.send("wait_started", waitId=2)
    loader.client_sends("tools/list")
    loader.send("wait_ended", waitId=1)
    assert loader.sent == []
    loader.register("late")
    loader.send("wait_ended", waitId=2)
    assert [tool["name"] for tool in loader.posted()[-1]["result"]["tools"]] == ["late"]
    loader.environment.advance(60)
    assert caplog.messages == []


def test_only_a_call_to_an_unknown_name_waits(loader):
    loader.register("early")
    loader.send("wait_started", waitId=1)
    loader.client_sends("tools/call", name="late")
    loader.client_sends("tools/call", name="early")
    assert loader.invocation()["name"] == "early"
    late = loader.register("late")
    loader.send("wait_ended", waitId=1)
    assert loader.invocation()["registrationId"] == late["id"]


def test_a_call_that_was_cancelled_while_it_waited_never_starts(loader):
    loader.send("wait_started", waitId=1)
    loader.send("cancel", id=loader.request("call_tool", name="late"))
    loader.register("late")
    loader.send("wait_ended", waitId=1)
    assert loader.sent == []


def test_the_wait_ends_for_good_five_seconds_after_the_first_list(loader, caplog):
    loader.send("wait_started", waitId=1)
    loader.environment.advance(60)
    loader.client_sends("tools/list")
    loader.environment.advance(4)
    loader.client_sends("prompts/list")
    assert loader.sent == []
    loader.environment.advance(1)
    assert [payload["result"] for payload in loader.posted()] == [{"tools": []}, {"prompts": []}]
    assert loader.listed_tools() == []
    assert caplog.messages == ["Gave up on waitForToolsUntil after 5 seconds."]
