"""What waits for `waitForToolsUntil`, and for how long."""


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
