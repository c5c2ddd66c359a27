"""What passes between the official Python client and a pywebmcp page, in a legacy and a modern revision."""

from contextlib import contextmanager

import mcp_types as types
import pytest
from mcp import MCPError

from support.bridge import NAVIGATION_TOOLS, TOOLS_CHANGED, bridge_to, html, page_script

pytestmark = pytest.mark.filterwarnings("ignore::mcp.shared.exceptions.MCPDeprecationWarning")


async def elicit(context, params):
    return types.ElicitResult(action="accept", content={"name": params.message.upper()})


async def sample(context, params):
    content = types.TextContent(text=f"Dear {params.messages[0].content.text}")
    return types.CreateMessageResult(role="assistant", content=content, model="any")


async def roots(context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///project")])


@pytest.fixture(scope="module", params=["legacy", "auto"])
def bridge(request, site):
    url = site.add(
        "/app",
        html(NAVIGATION_TOOLS + page_script("protocol.js"), '<script src="/webmcp/webmcp.js"></script>'),
    )
    callbacks = {"elicitation_callback": elicit, "sampling_callback": sample, "list_roots_callback": roots}
    with bridge_to(url, mode=request.param, log_level="info", **callbacks) as bridge:
        bridge.is_modern = request.param == "auto"
        assert bridge.client.protocol_version == ("2026-07-28" if bridge.is_modern else "2025-11-25")
        yield bridge


@contextmanager
def subscribed(bridge, uri):
    bridge.clear_notifications()
    if bridge.is_modern:
        with bridge.listening(tools_list_changed=True, resource_subscriptions=[uri]):
            yield
    else:
        bridge.subscribe_resource(uri)
        yield
        bridge.unsubscribe_resource(uri)


def test_an_argument_that_the_page_would_round_is_refused(bridge):
    result = bridge.call_tool("work", {"ids": [1, 2**53 + 1]})
    assert result.is_error
    assert "the integer 9007199254740993 at params.arguments.ids.1" in result.content[0].text


def test_progress_and_logs_come_before_the_result(bridge):
    steps = []

    async def progress(*step):
        steps.append(step)

    bridge.clear_notifications()
    assert bridge.call_tool("work", progress_callback=progress).content[0].text == "worked"
    assert steps == [(1, 2, "half"), (2, 2, None)]
    logged = bridge.wait_for("notifications/message").params
    assert (logged.level, logged.data, logged.logger) == ("warning", {"step": 1}, "worker")


def test_a_tool_that_asks_three_times_runs_once(bridge):
    assert bridge.call("interview") == "Dear WHO? in file:///project, run 1"


def test_cancelling_a_call_aborts_its_signal(bridge):
    async def cancel(*_):
        call.cancel()

    call = bridge.portal.start_task_soon(lambda: bridge.client.call_tool("hang", progress_callback=cancel))
    assert bridge.call("aborted") == "aborted"


def test_nulls_in_a_result_survive(bridge):
    assert bridge.call_tool("nothing").structured_content == {"value": None, "list": [None]}


def test_resources_prompts_and_completions_pass(bridge):
    assert bridge.list_resource_templates().resource_templates[0].uri_template == "note://{id}"
    assert bridge.read_resource("note://7").contents[0].text == "Note 7"
    assert bridge.list_prompts().prompts[0].arguments[0].name == "who"
    assert bridge.get_prompt("greet", {"who": "you"}).messages[0].content.text == "Hi you"
    completed = bridge.complete(types.PromptReference(name="greet"), {"name": "who", "value": "w"})
    assert completed.completion.values == ["world"]


def test_an_unknown_resource_has_the_code_of_the_revision(bridge):
    with pytest.raises(MCPError) as caught:
        bridge.read_resource("other://1")
    assert caught.value.code == (-32602 if bridge.is_modern else -32002)


def test_changes_are_announced_and_subscriptions_outlive_a_reload(bridge):
    with subscribed(bridge, "note://1"):
        bridge.call("grow")
        bridge.wait_for(TOOLS_CHANGED)
        assert "grown" in bridge.tools()
        bridge.clear_notifications()
        assert "navigated" in bridge.failure("leave")
        bridge.wait_for(TOOLS_CHANGED)
        assert "grown" not in bridge.tools()
        bridge.call("touch")
        assert bridge.wait_for("notifications/resources/updated").params.uri == "note://1"
