"""Resources, prompts, progress, logging and requests to the client, under the 2025 and 2026 revisions."""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


CLIENTS = pytest.mark.parametrize("kind", ["v1", "v2", "modern"])


def test_the_page_lists_and_reads_its_own_resources_and_prompts(app):
    assert app.call(scenarios.readFromThePage) == [
        ["notes", "prefixed"],
        [{"uriTemplate": "app://user/{id}", "name": "user"}],
        [{"name": "greet", "arguments": [{"name": "who", "description": "Whom", "required": True}]}],
        '{"id":"a b"}',
        "Hi Bo",
        [],
        "Error: Unknown resource: app://notes",
        [],
        [],
    ]


@CLIENTS
def test_a_client_lists_reads_completes_and_subscribes(awake, kind):
    seen = awake.call(scenarios.readFromAClient, kind)
    listed = [["notes", "prefixed"], "app://user/{id}"]
    assert seen == [*listed, "k_app://x", "Hi Ann", -32602, ["Ann"], ["41"], "app://notes"]


@CLIENTS
@pytest.mark.parametrize("api", ["client", "mc"])
def test_a_tool_sends_requests_to_any_client_and_runs_once(awake, kind, api):
    assert awake.call(scenarios.elicitAndSample, kind, api) == ["Hi Ann", 1]


def test_requests_to_the_client_reject_without_a_client_or_a_capability(app, state):
    assert app.call(scenarios.requestWithoutClientOrCapability) == [
        "Error: sampling/createMessage needs an MCP client, and none is connected.",
        "Error: elicitation/create needs an MCP client, and none is connected.",
        "asleep" if state == "asleep" else "serving",
        "Error: The client did not declare the sampling capability.",
        "Error: The client did not declare the elicitation capability.",
    ]


@pytest.mark.parametrize("modern", [False, True])
def test_progress_and_logs_come_before_the_result(awake, modern):
    notifications = awake.call(scenarios.reportProgressAndLog, modern)
    progress = {"progressToken": "p", "progress": 1, "total": 2, "message": "half"}
    assert notifications == [progress, {"level": "error", "data": {"code": 7}}]
